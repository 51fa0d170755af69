package org.collsim.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.AtomicFile;
import org.collsim.io.InputException;
import org.collsim.io.Sizes;
import org.collsim.io.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.report.time.GoalReport;
import org.collsim.report.time.Simulation;
import org.collsim.report.time.SimulationData;
import org.collsim.report.time.SimulationText;
import org.collsim.report.time.Timeline;
import org.collsim.select.Configuration;
import org.collsim.sim.Execution;
import org.collsim.sim.goal.GoalResult;
import org.collsim.sim.goal.GoalWriter;
import org.collsim.sim.goal.LogGops;
import org.collsim.sim.goal.LogGopsRun;
import org.collsim.sim.goal.Schedule;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.MachineFile;
import org.collsim.sim.machine.TransportLimits;
import org.collsim.sim.time.Candidate;
import org.collsim.sim.time.Ranker;
import org.collsim.sim.time.Ranking;
import org.collsim.sim.time.Simulator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "simulate",
        header = "Predict how long a call takes, and rank all its algorithms.",
        description = "--format may also be csv. Exits with 1 if the selected or given algorithm fails.",
        footer = {
            "",
            "Examples:",
            "  collsim simulate --collective allreduce --np 256 --bytes 64KiB",
            "  collsim simulate --collective bcast --ranks 16:1024 --sizes 8:1MiB --machine site.json",
            "  collsim simulate --collective reduce --np 16 --bytes 1MiB --algorithm binomial --timeline t.json",
            "  collsim simulate --goal ring.goal --loggops L=2500,o=1500,g=1000,G=6,O=0,S=65535"
        })
final class SimulateCommand implements Subcommand {
    private static final String SELECTED = "selected";

    @Spec
    private CommandSpec spec;

    @Mixin
    private CallOptions call;

    @Option(
            names = "--algorithm",
            paramLabel = "A",
            description = "Time only this one, whatever would be selected: an id, a name, or 'selected'.")
    private @Nullable String algorithm;

    @Option(names = "--segment-size", paramLabel = "SIZE", description = "For the algorithms that take one.")
    private @Nullable String segmentSize;

    @Option(names = "--fanout", paramLabel = "N", description = "Likewise; also the radix of a k-nomial tree.")
    private @Nullable Integer fanout;

    @Option(names = "--max-requests", paramLabel = "N", description = "Likewise.")
    private @Nullable Integer maxRequests;

    @Option(
            names = "--ranks",
            paramLabel = "LIST",
            description = "Sweep these rank counts instead of --np, such as 6,48 or 2:512 (doubling).")
    private @Nullable String ranks;

    @Option(
            names = "--sizes",
            paramLabel = "LIST",
            description = "Sweep these sizes instead of --bytes, such as 8:1MiB.")
    private @Nullable String sizes;

    @Mixin
    private MachineOptions machineOptions;

    @Option(names = "--print-machine", description = "Print the machine as a file to edit, and stop.")
    private boolean printMachine;

    @Option(names = "--timeline", paramLabel = "FILE", description = "Also write a Chrome trace, for Perfetto.")
    private @Nullable Path timeline;

    @Option(names = "--export-goal", paramLabel = "FILE", description = "Also write the steps as a GOAL schedule.")
    private @Nullable Path goalExport;

    @Option(
            names = "--goal",
            paramLabel = "FILE",
            description = "Instead of a call, time this schedule as LogGOPSim does.")
    private @Nullable Path goal;

    @Option(
            names = "--loggops",
            paramLabel = "LIST",
            description = "Its parameters (default: L=2500,o=1500,g=1000,G=6,O=0,S=65535).")
    private @Nullable String loggops;

    @Mixin
    private ConfigurationOptions configurationOptions;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        if (goal != null) {
            return runGoal(console, goal);
        }
        if (loggops != null) {
            throw new InputException("--loggops goes with --goal; a call is timed on a --machine");
        }
        Machine machine = machineOptions.machine(configurationOptions.layoutOptions());
        if (printMachine) {
            output.write(console, out -> MachineFile.write(machine, out));
            return FINE;
        }
        return runCalls(console, machine);
    }

    private int runGoal(Console console, Path file) throws IOException {
        for (OptionSpec option : spec.commandLine().getParseResult().matchedOptions()) {
            if (!List.of("--goal", "--loggops", "--format", "--output", "--ompi")
                    .contains(option.longestName())) {
                throw new InputException(option.longestName() + " has no meaning with --goal");
            }
        }
        boolean json = output.json();
        LogGops model = loggops == null ? LogGops.DEFAULT : LogGops.parse(loggops);
        GoalResult result = LogGopsRun.run(Schedule.read(file), model);
        output.write(console, out -> {
            if (json) {
                GoalReport.writeJson(out, result, model);
            } else {
                out.write(GoalReport.text(result, model));
            }
        });
        return result.deadlocks() ? FAILS : FINE;
    }

    private int runCalls(Console console, Machine described) throws IOException {
        String format = output.format("text", "json", "csv");
        List<Call> calls = isSweep() ? sweep() : List.of(call.call());
        Configuration given = configurationOptions.configuration(console);
        Configuration configuration =
                given.layout().listedRanks().isPresent() ? given : given.withLayout(described.layout());
        Machine machine = TransportLimits.apply(configuration.parameters(), described);
        if (machine.withinNode().eagerLimitBytes() != described.withinNode().eagerLimitBytes()
                || machine.betweenNodes().eagerLimitBytes()
                        != described.betweenNodes().eagerLimitBytes()) {
            console.note("the parameters set the eager limits: "
                    + machine.withinNode().eagerLimitBytes() + " bytes within a node, "
                    + machine.betweenNodes().eagerLimitBytes() + " between nodes");
        }
        Ranker ranker = new Ranker(machine, configuration);
        ranker.simulator()
                .selector()
                .startupFailure()
                .ifPresent(fatal -> console.note(Words.printable(fatal.reason())));
        List<Choice> choices = choices(ranker, configuration);
        if (writesFiles()) {
            writeFiles(ranker.simulator(), calls.get(0), choices);
        }
        List<Ranking> rankings;
        try (Progress progress = new Progress(console, "simulating")) {
            rankings = ranker.rank(calls, !namesAlgorithm(), choices, progress);
        }
        requireSomeResult(rankings);
        for (Ranking ranking : rankings) {
            if (ranking.otherComponent().isPresent()) {
                console.note(Words.printable(ranking.otherComponent().get()));
                break;
            }
        }

        Simulation simulation = new Simulation(configuration, machine, rankings, isSweep());
        output.write(console, out -> {
            switch (format) {
                case "json" -> SimulationData.writeJson(out, simulation);
                case "csv" -> SimulationData.writeCsv(out, simulation);
                default -> out.write(SimulationText.of(simulation));
            }
        });
        return simulation.fails() ? FAILS : FINE;
    }

    private List<Call> sweep() {
        if (writesFiles()) {
            throw new InputException("--timeline and --export-goal take one call, not a sweep");
        }
        if (ranks != null && spec.commandLine().getParseResult().hasMatchedOption("--np")) {
            throw new InputException("--ranks stands instead of --np");
        }
        if (sizes != null && call.hasSize()) {
            throw new InputException("--sizes stands instead of --bytes, --count and --counts");
        }
        List<Call> calls = new ArrayList<>();
        for (int commSize : ranks == null ? List.of(call.commSize()) : NumberList.ranks("--ranks", ranks)) {
            if (sizes == null || call.collective() == Collective.BARRIER) {
                calls.add(call.call(commSize));
            } else {
                for (long bytes : NumberList.sizes("--sizes", sizes)) {
                    calls.add(call.call(commSize, bytes));
                }
            }
        }
        return calls;
    }

    private List<Choice> choices(Ranker ranker, Configuration configuration) {
        Release release = configuration.release();
        List<Choice> forced;
        if (algorithm == null) {
            forced = ranker.choices(call.collective());
        } else if (namesAlgorithm()) {
            forced = List.of(
                    configuration.tuned().forcedChoice(TunedAlgorithm.parse(release, call.collective(), algorithm)));
        } else {
            forced = List.of();
        }
        List<Choice> choices = new ArrayList<>();
        for (Choice choice : forced) {
            choices.add(Choice.of(
                    release,
                    choice.algorithm(),
                    fanout == null ? choice.fanout() : argument("--fanout", fanout),
                    segmentSize == null ? choice.segmentBytes() : argument("--segment-size", Sizes.parse(segmentSize)),
                    maxRequests == null ? choice.maxRequests() : argument("--max-requests", maxRequests)));
        }
        return choices;
    }

    private static int argument(String option, long value) {
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw new InputException(option + " must be from 0 to 2^31-1, not " + value);
        }
        return (int) value;
    }

    private void writeFiles(Simulator simulator, Call asked, List<Choice> choices) {
        Execution execution =
                namesAlgorithm() ? simulator.execution(asked, choices.get(0)) : simulator.execution(asked);
        if (timeline != null) {
            AtomicFile.write(timeline, out -> Timeline.write(out, simulator, execution));
        }
        if (goalExport != null) {
            AtomicFile.write(
                    goalExport,
                    out -> GoalWriter.write(out, execution, simulator.machine().compute()));
        }
    }

    private static void requireSomeResult(List<Ranking> rankings) {
        for (Ranking ranking : rankings) {
            for (Candidate candidate : ranking.candidates()) {
                if (candidate.prediction().isPresent()) {
                    return;
                }
            }
        }
        throw new InputException("not simulated: " + rankings.get(0).subject().whySkipped());
    }

    private boolean namesAlgorithm() {
        return algorithm != null && !algorithm.equalsIgnoreCase(SELECTED);
    }

    private boolean isSweep() {
        return ranks != null || sizes != null;
    }

    private boolean writesFiles() {
        return timeline != null || goalExport != null;
    }
}
