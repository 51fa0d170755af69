package org.collsim.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.collsim.Collsim;
import org.collsim.cli.console.Console;
import org.collsim.cli.console.Progress;
import org.collsim.cli.option.AssumeOption;
import org.collsim.cli.option.CallOptions;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.MachineOptions;
import org.collsim.cli.option.NumberList;
import org.collsim.cli.option.OutputOptions;
import org.collsim.io.InputException;
import org.collsim.io.files.AtomicFile;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.report.call.Caveats;
import org.collsim.report.time.GoalReport;
import org.collsim.report.time.Simulation;
import org.collsim.report.time.SimulationData;
import org.collsim.report.time.Timeline;
import org.collsim.select.Configuration;
import org.collsim.sim.Execution;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.engine.TransportLimits;
import org.collsim.sim.goal.GoalWriter;
import org.collsim.sim.machine.LogGops;
import org.collsim.sim.machine.LogGops.GoalResult;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.MachineFile;
import org.collsim.sim.time.Contenders;
import org.collsim.sim.time.Ranking;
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
        description = " Exits with 1 if the selected or given algorithm fails.",
        footer = {
            "",
            "Examples:",
            "  collsim simulate --collective allreduce --np 256 --bytes 64KiB",
            "  collsim simulate --collective bcast --ranks 16:1024 --sizes 8:1MiB --machine site.json",
            "  collsim simulate --collective reduce --np 16 --bytes 1MiB --algorithm binomial --timeline t.json",
            "  collsim simulate --goal ring.goal --loggops L=2500,o=1500,g=1000,G=6,O=0,S=65535"
        })
final class SimulateCommand implements Subcommand {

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

    @Option(
            names = "--exact",
            description = "Simulate every message, also in a long loop that has reached a steady state.")
    private boolean exact;

    @Mixin
    private MachineOptions machineOptions;

    @Mixin
    private AssumeOption assume;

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
        if (call.isUnmodelled()) {
            return ExplainCommand.nameComponent(call, configurationOptions, output, console);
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

        LogGops model = loggops == null ? LogGops.DEFAULT : LogGops.parse(loggops);
        GoalResult result = Collsim.runGoal(file, model);
        output.report(console, new GoalReport(result, model));
        return result.deadlocks() ? FAILS : FINE;
    }

    private int runCalls(Console console, Machine described) throws IOException {
        String format = output.format("text", "json", "csv");
        List<Call> calls = isSweep() ? sweep() : List.of(call.call());
        Configuration given = configurationOptions.configuration(console);
        Configuration configuration = given.layout().isListed() ? given : given.withLayout(described.layout());
        Machine machine = TransportLimits.apply(configuration.parameters(), described);
        if (machine.withinNode().eagerLimitBytes() != described.withinNode().eagerLimitBytes()
                || machine.betweenNodes().eagerLimitBytes()
                        != described.betweenNodes().eagerLimitBytes()) {
            console.note("the parameters set the eager limits: "
                    + machine.withinNode().eagerLimitBytes() + " bytes within a node, "
                    + machine.betweenNodes().eagerLimitBytes() + " between nodes");
        }
        Collsim site = Collsim.of(configuration);
        if (call.isUnmodelled(site.selector(), calls.getFirst())) {
            return ExplainCommand.nameComponent(call, site.selector(), output, console);
        }
        Caveats.of(configuration.release(), calls.getFirst(), call.other().isPresent())
                .ifPresent(words -> console.note("about the outcome: " + words));
        if (calls.getFirst().buffers() == BufferKind.GPU) {
            console.note("the times are those of host buffers, without copies to and from the GPU");
        }
        site.selector().startupFailure().ifPresent(fatal -> console.note(fatal.reason()));
        Contenders contenders = contenders();
        if (writesFiles()) {
            writeFiles(new Simulator(machine, site.selector()), calls.getFirst(), contenders);
        }
        List<Ranking> rankings;
        try (Progress progress = new Progress(console, "simulating")) {
            rankings = site.simulate(described, calls, contenders, progress);
        }
        if (rankings.stream()
                .flatMap(ranking -> ranking.candidates().stream())
                .allMatch(candidate -> candidate.prediction().isEmpty())) {
            throw new InputException(
                    "not simulated: " + rankings.getFirst().subject().whySkipped());
        }
        rankings.stream()
                .flatMap(ranking -> ranking.otherComponent().stream())
                .findFirst()
                .ifPresent(console::note);
        Simulation simulation = new Simulation(configuration, machine, rankings, isSweep(), assume.assumed());
        output.write(
                console,
                switch (format) {
                    case "json" -> simulation::json;
                    case "csv" -> new SimulationData(simulation)::writeCsv;
                    default -> simulation::text;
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
        return call.sweep(
                ranks == null ? List.of(call.commSize()) : NumberList.ranks(ranks),
                sizes == null ? List.of() : NumberList.sizes(sizes));
    }

    private Contenders contenders() {
        return new Contenders(
                algorithm,
                argument("--fanout", fanout),
                argument("--segment-size", segmentSize == null ? null : Sizes.parse(segmentSize)),
                argument("--max-requests", maxRequests),
                exact);
    }

    private static @Nullable Integer argument(String option, @Nullable Number value) {
        if (value != null && (value.longValue() < 0 || value.longValue() > Integer.MAX_VALUE)) {
            throw new InputException(option + " must be from 0 to 2^31-1, not " + value);
        }
        return value == null ? null : value.intValue();
    }

    private void writeFiles(Simulator simulator, Call asked, Contenders contenders) {
        Execution execution = contenders.includeSelection()
                ? simulator.execution(asked)
                : simulator.execution(
                        asked,
                        contenders
                                .forced(simulator.selector().configuration(), asked.collective())
                                .getFirst());
        if (timeline != null) {
            AtomicFile.write(timeline, out -> Timeline.write(out, simulator, execution));
        }
        if (goalExport != null) {
            AtomicFile.write(
                    goalExport,
                    out -> GoalWriter.write(out, execution, simulator.machine().compute()));
        }
    }

    private boolean isSweep() {
        return ranks != null || sizes != null;
    }

    private boolean writesFiles() {
        return timeline != null || goalExport != null;
    }

    @Override
    public String formats() {
        return "text (the default), json or csv.";
    }
}
