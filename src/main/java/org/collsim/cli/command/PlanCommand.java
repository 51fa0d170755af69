package org.collsim.cli.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.collsim.Collsim;
import org.collsim.cli.console.Console;
import org.collsim.cli.console.Progress;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.NumberList;
import org.collsim.cli.option.OutputOptions;
import org.collsim.io.InputException;
import org.collsim.io.Sizes;
import org.collsim.io.Words;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.sim.machine.MachineFile;
import org.collsim.tune.RankCounts;
import org.collsim.tune.plan.Budget;
import org.collsim.tune.plan.Plan;
import org.collsim.tune.plan.Pruning;
import org.collsim.tune.plan.Script;
import org.collsim.tune.plan.Suite;
import org.collsim.tune.timings.Metric;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        header = "Write the benchmark campaign that tune needs.",
        description = {
            "The script times the untouched default and every algorithm, and can be started again after an",
            "interruption. --format is shell (the default) or slurm. Parameters from --mca go to every run."
        },
        footer = {"", "Example:", "  collsim plan --ompi 5.0 --np 256 --ppn 32 --programs ~/osu -o campaign.sh"})
final class PlanCommand implements Subcommand {
    @Option(
            names = {"--np", "-np"},
            paramLabel = "N",
            description = "The most ranks: powers of two, the counts half-way between, and whole nodes are timed.")
    private @Nullable Integer mostRanks;

    @Option(
            names = "--ranks",
            paramLabel = "LIST",
            description = "The rank counts, such as 6,48,64:512, instead of --np.")
    private List<String> ranks = new ArrayList<>();

    @Option(names = "--collective", paramLabel = "NAME", split = ",", description = "Time only these (default: all).")
    private List<String> collectives = new ArrayList<>();

    @Option(names = "--benchmark", paramLabel = "SUITE", description = "osu (the default) or imb.")
    private Suite suite = Suite.OSU;

    @Option(names = "--programs", paramLabel = "FOLDER", description = "Where the benchmark is (default: the PATH).")
    private String programs = "";

    @Option(names = "--results", paramLabel = "FOLDER", description = "Where the logs go (default: results).")
    private String results = "results";

    @Option(names = "--max-bytes", paramLabel = "SIZE", description = "The largest size (default: 1MiB).")
    private String maxBytes = "1MiB";

    @Option(names = "--repetitions", paramLabel = "N", description = "How often each run is made (default: 3).")
    private int repetitions = 3;

    @Option(
            names = "--budget",
            paramLabel = "LIMIT",
            description = "Launches, as in 500, or time, as in 2h. Candidates that --machine rules out are dropped.")
    private @Nullable String budget;

    @Option(names = "--machine", paramLabel = "FILE", description = "The model for --budget.")
    private @Nullable String machine;

    @Option(
            names = "--metric",
            paramLabel = "WHOSE",
            description = "slowest (the default) or mean: whose time --budget goes by. The campaign records both.")
    private Metric metric = Metric.SLOWEST;

    @Mixin
    private ConfigurationOptions settings = new ConfigurationOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Override
    public int run(Console console) throws IOException {
        boolean slurm = output.format("shell", "slurm").equals("slurm");
        if ((mostRanks == null) == ranks.isEmpty()) {
            throw new InputException("give either the most ranks, as in --np 256, or a list, as in --ranks 4,6,8");
        }
        if ((budget == null) != (machine == null)) {
            throw new InputException("--budget and --machine go together: the machine decides what is dropped");
        }
        if (settings.rules() != null) {
            throw new InputException("a campaign runs without a rule file; leave --rules out");
        }
        Configuration configuration = settings.withoutRuleFile(settings.parameters(console));
        Plan plan = Collsim.of(configuration)
                .plan(
                        suite,
                        collectives.stream().map(Collective::parse).toList(),
                        mostRanks == null
                                ? NumberList.ranks("--ranks", String.join(",", ranks))
                                : RankCounts.upTo(
                                        mostRanks, configuration.layout().ranksPerNode()),
                        Sizes.parse(maxBytes),
                        repetitions);
        if (budget != null && machine != null) {
            Pruning pruning;
            try (Progress bar = new Progress(console)) {
                pruning = Pruning.of(plan, MachineFile.find(machine), Budget.parse(budget), metric, bar);
            }
            console.note(pruning.summary());
            plan = pruning.plan();
        }
        String script = new Script(plan, slurm, results, programs).text();
        output.write(console, out -> out.write(script));
        Path file = output.file();
        if (file != null && Files.isRegularFile(file)) {
            file.toFile().setExecutable(true);
        }
        console.note("the campaign starts mpirun " + Words.count(plan.launches(), "time")
                + (configuration.layout().isKnown()
                        ? ""
                        : "; if it will span nodes, add --ppn so that the results say so"));
        if (metric == Metric.MEAN) {
            console.note("the logs will hold the slowest rank's time too, so give tune --metric mean as well");
        }
        return FINE;
    }
}
