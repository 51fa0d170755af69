package org.collsim.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.collsim.Collsim;
import org.collsim.check.map.Scope;
import org.collsim.cli.console.Console;
import org.collsim.cli.console.Progress;
import org.collsim.cli.option.AssumeOption;
import org.collsim.cli.option.CollectiveOption;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.MachineOptions;
import org.collsim.cli.option.NumberList;
import org.collsim.cli.option.OutputOptions;
import org.collsim.cli.option.ProfileOption;
import org.collsim.cli.option.TimingOptions;
import org.collsim.estimate.RankCounts;
import org.collsim.io.InputException;
import org.collsim.io.text.Json;
import org.collsim.io.text.Prose;
import org.collsim.io.text.Sizes;
import org.collsim.plan.Budget;
import org.collsim.plan.CampaignRound;
import org.collsim.plan.Plan;
import org.collsim.plan.PlanOptions;
import org.collsim.plan.Script;
import org.collsim.report.CampaignData;
import org.collsim.select.Configuration;
import org.collsim.timings.Measurements;
import org.collsim.timings.Metric;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "plan",
        header = "Write the benchmark campaign that tune needs.",
        description = {
            "The script times what is cheap and telling, then in up to three more rounds what could still change a rule.",
            "Give it the --assume and --metric that tune will get. "
        },
        footer = {"", "Example:", "  collsim plan --ompi 5.0 --np 256 --ppn 32 --programs ~/osu -o campaign.sh"})
final class PlanCommand implements Subcommand {
    private static final List<String> KEPT = List.of(
            "--np --ranks --collective --benchmark --max-bytes --variants --machine --assume --metric --profile --format"
                    .split(" "));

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

    @Mixin
    private BenchmarkOptions benchmark;

    @Option(names = "--results", paramLabel = "FOLDER", description = "Where the logs go (default: results).")
    private String folder = "results";

    @Option(
            names = "--max-bytes",
            paramLabel = "SIZE",
            description = "The largest size (default: 1MiB, or the profile's).")
    private @Nullable String maxBytes;

    @Option(
            names = "--variants",
            paramLabel = "WHICH",
            description = "all (the default), or none for the default segment sizes and fan-outs only.")
    private Breadth variants = Breadth.ALL;

    @Option(
            names = "--after",
            paramLabel = "TIMINGS",
            arity = "1..*",
            description = "All results so far: plan the next round. It has no launches when the campaign is done.")
    private List<Path> results = new ArrayList<>();

    @Option(
            names = "--repetitions",
            paramLabel = "N",
            description = "No rounds: time every candidate at every size, this often.")
    private @Nullable Integer repetitions;

    @Option(
            names = "--budget",
            paramLabel = "LIMIT",
            description = "No rounds: time everything 3 times, less what --machine rules out, within so many launches,"
                    + " as in 500, or a time, as in 2h.")
    private @Nullable String budget;

    @Option(
            names = "--machine",
            paramLabel = "FILE",
            description = "What to expect of the cluster until it is measured.")
    private @Nullable String machine;

    @Mixin
    private AssumeOption assume;

    @Mixin
    private ProfileOption profile;

    @Mixin
    private TimingOptions timings;

    @Mixin
    private ConfigurationOptions settings;

    @Mixin
    private OutputOptions output;

    @Spec
    private CommandSpec spec;

    enum Breadth {
        ALL,
        NONE
    }

    @Override
    public int run(Console console) throws IOException {
        String format = output.format("shell", "slurm", "json");
        if (settings.rules() != null || settings.hanRules() != null) {
            throw new InputException("a campaign runs without a rule file; leave --rules and --han-rules out");
        }
        Configuration site = settings.withoutRuleFile(console);
        CampaignRound round = round(Collsim.of(site).plan(options(site, console)), site, console);
        if (format.equals("json")) {
            output.write(console, out -> Json.write(out, CampaignData.of(round)));
        } else {
            output.writeScript(
                    console, new Script(round, format.equals("slurm"), folder, benchmark.programs, words(site)).text());
        }
        console.err().print(Prose.paragraph(Prose.sentence(round.summary())));
        if (round.laterNodeSeconds() > 0) {
            console.note("later rounds may add " + CampaignRound.hours(round.laterNodeSeconds()) + " node-hours");
        }
        round.notes().stream().distinct().forEach(console::note);
        if (!site.layout().isKnown() && round.number() == 1) {
            console.note("if the campaign will span nodes, add --ppn so that the results say so");
        }
        return FINE;
    }

    private PlanOptions options(Configuration site, Console console) {
        Scope scope =
                profile.narrow(CollectiveOption.narrow(Scope.ALL.assuming(assume.assumed()), collectives), console);
        boolean profiled = scope.profile().isPresent();
        if (mostRanks == null ? ranks.isEmpty() && !profiled : !ranks.isEmpty()) {
            throw new InputException("give either the most ranks, as in --np 256, or a list, as in --ranks 4,6,8");
        }
        return new PlanOptions(
                scope,
                mostRanks != null
                        ? RankCounts.upTo(mostRanks, site.layout().ranksPerNode())
                        : ranks.isEmpty() ? List.of() : NumberList.ranks(String.join(",", ranks)),
                Sizes.parse(maxBytes != null ? maxBytes : profiled ? "1GiB" : "1MiB"),
                benchmark.suite,
                variants == Breadth.ALL,
                requireNonNullElse(timings.options(site).metric(), Metric.SLOWEST),
                MachineOptions.find(machine));
    }

    private CampaignRound round(Plan plan, Configuration site, Console console) {
        boolean full = repetitions != null || budget != null;
        if (full && !results.isEmpty()) {
            throw new InputException(
                    "--repetitions and --budget ask for a campaign without rounds; leave them or --after out");
        }
        if (budget != null && machine == null) {
            throw new InputException("--budget and --machine go together: the machine decides what is dropped");
        }
        Measurements measured = results.isEmpty() ? Measurements.NONE : timings.read(results, site, console);
        try (Progress bar = new Progress(console)) {
            return full
                    ? plan.full(
                            requireNonNullElse(repetitions, 3),
                            budget == null ? Budget.UNLIMITED : Budget.parse(budget),
                            bar)
                    : plan.after(measured, bar);
        }
    }

    /** The options that plan the next round, from any folder, and without the files and the shell that gave parameters. */
    private List<String> words(Configuration site) {
        List<String> words = new ArrayList<>(List.of("--ompi", site.release().toString()));
        words.addAll(site.layout().options());
        site.parameters().chosen().forEach(setting -> words.addAll(List.of("--mca", setting.name(), setting.value())));
        for (String name : KEPT) {
            for (String value : spec.findOption(name).originalStringValues()) {
                boolean file = name.equals("--profile") || (name.equals("--machine") && new File(value).exists());
                words.addAll(List.of(name, file ? new File(value).getAbsolutePath() : value));
            }
        }
        return words;
    }

    @Override
    public String formats() {
        return "shell (the default), slurm or json.";
    }
}
