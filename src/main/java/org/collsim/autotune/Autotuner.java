package org.collsim.autotune;

import static java.util.stream.Collectors.toSet;
import static org.collsim.profile.Profile.ProfiledCalls.sumMicros;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.collsim.check.compare.Diff;
import org.collsim.check.map.Scope;
import org.collsim.check.upgrade.Upgrade;
import org.collsim.deploy.Deployment;
import org.collsim.estimate.RankCounts;
import org.collsim.estimate.Scorer;
import org.collsim.io.InputException;
import org.collsim.io.ProgressListener;
import org.collsim.io.files.AtomicFile;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Layout;
import org.collsim.plan.Budget;
import org.collsim.plan.CProgram;
import org.collsim.plan.CampaignRound;
import org.collsim.plan.Plan;
import org.collsim.plan.PlanOptions;
import org.collsim.plan.Script;
import org.collsim.plan.Suite;
import org.collsim.profile.Profile;
import org.collsim.proof.Proof;
import org.collsim.proof.Proof.ProofResult;
import org.collsim.proof.Proof.ProofResult.Standing;
import org.collsim.release.Release;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.timings.Measurements;
import org.collsim.timings.ReadOptions;
import org.collsim.timings.TimedCell;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.collsim.tune.search.NbcRouter;
import org.collsim.tune.search.Tuner;

/** Profiles a program, times the candidates for its calls, tunes, checks, and measures the program with and without the result. */
public final class Autotuner {
    /** Pairs of runs. With fewer than the least, an interval says too little. */
    private static final int MOST_PAIRS = 10;

    private static final int LEAST_PAIRS = 3;
    private static final int REPETITIONS = 3;
    private static final long MOST_BYTES = 64 << 20;
    private static final Pattern LAYOUT = Pattern.compile("layout (\\d+) (\\d+) (\\w+) (\\S+)");

    private final AutotuneOptions options;
    private final Consumer<String> notes;
    private final Jobs jobs;
    private final List<String> evidence = new ArrayList<>();
    private Configuration site;
    private Scope scope;
    private int ranks;
    private Optional<MeasuredGain> gain = Optional.empty();

    public Autotuner(Configuration site, AutotuneOptions options, Consumer<String> notes) throws IOException {
        Deployment.requireFree(options.folder());
        this.site = site;
        this.options = options;
        this.notes = notes;
        jobs = new Jobs(options);
        scope = Scope.ALL.assuming(options.assumed());
    }

    public AutotuneResult run() throws IOException {
        boolean hasProgram = !options.program().isEmpty();
        notes.accept(
                hasProgram
                        ? "this runs the program at most " + (1 + 2 * MOST_PAIRS)
                                + " times: once to profile it, and then in turn with and without the tuning"
                        : "this tunes the machine, and runs no program of yours");
        prepare();
        double seconds = hasProgram ? profile() : 0;
        if (hasProgram && scope.profile().isEmpty()) {
            return keep("the program makes no collective call that Open MPI can be tuned for");
        }
        // The runs of the program get at most two thirds of the time.
        Measurements timings =
                benchmark(0.9 * jobs.secondsLeft() - Math.min(2.2 * MOST_PAIRS * seconds, 0.6 * jobs.secondsLeft()));
        Configuration tuned = tune(timings);
        if (tuned.rules().isEmpty()
                && site.rules().isEmpty()
                && Upgrade.changes(site, tuned, Scope.ALL).isEmpty()
                && tuned.parameters().chosen().stream()
                        .filter(each -> each.name().matches("coll_(libnbc|ucc|hcoll)_.*"))
                        .allMatch(each -> site.parameters().text(each.name()).equals(each.value()))) {
            return keep("no algorithm is clearly faster than those that run today");
        }
        Path trial = jobs.work.resolve("trial");
        Deployment deployment = Deployment.of(tuned, scope.assumed(), trial, options.launcher());
        if (!deployment.check().passes(false)) {
            return keep("the check finds that "
                    + deployment.check().findings().getFirst().message());
        }
        deployment.write(trial);
        if (!prove(Configuration.of(tuned.parameters())
                .with(deployment.parameters())
                .withNamedFiles()
                .withLayout(site.layout()))) {
            return keep("the real library does not follow the new rules");
        }
        if (!hasProgram) {
            double ratio = Scorer.score(site, timings).slowDown()
                    / Scorer.score(tuned, timings).slowDown();
            return ratio < 1.01
                    ? keep("the benchmark shows no clear gain")
                    : finish(
                            tuned,
                            true,
                            String.format(
                                    Locale.ROOT,
                                    "Use the tuning: the benchmark's calls get %.2f times as fast, as a geometric mean.",
                                    ratio));
        }
        Optional<String> objection = compare(deployment, seconds);
        return objection.isPresent()
                ? keep(objection.get())
                : finish(tuned, true, "Use the tuning: it saves " + gain.orElseThrow() + ".");
    }

    /** Compiles the C programs, and asks a real launch where its ranks are. */
    private void prepare() throws IOException {
        notes.accept("step 1 of 5: compiling the benchmark and the profiler with mpicc");
        jobs.script(
                        "compile",
                        "eval \"launcher=($LAUNCH)\"\n" + CProgram.BENCHMARK.shellFunction() + "build "
                                + Words.shellQuote(jobs.work + "/benchmark") + "\n"
                                + CProgram.COUNT_CALLS.shellFunction() + "build "
                                + Words.shellQuote(jobs.work + "/count_calls.so"),
                        jobs.secondsLeft())
                .require("compiling");
        Matcher found = LAYOUT.matcher(String.join(
                "\n",
                jobs.launch("layout", Map.of(), List.of(jobs.work + "/benchmark"), jobs.secondsLeft() / 3)
                        .require("a test launch of " + Words.shellWords(options.launcher()))
                        .lines()));
        ranks = found.find() ? Integer.parseInt(found.group(1)) : 0;
        if (ranks < 2) {
            throw new InputException(
                    "the launch has fewer than 2 ranks, or mpicc belongs to another MPI than the launcher; srun may need --mpi=pmix");
        }
        int perNode = Integer.parseInt(found.group(2));
        site = site.withRelease(Release.of(found.group(4)))
                .withLayout(found.group(3).equals("node") ? Layout.byNode(perNode) : new Layout(perNode));
        String identity = Words.shellWords(options.launcher()) + " " + Words.shellWords(options.program()) + "\n"
                + found.group() + "\n" + site.parameters().chosen()
                + site.rules().map(file -> file.text().latin1().hashCode());
        Path file = jobs.work.resolve("identity");
        if (Files.exists(file)
                && !Files.readString(file).equals(identity)
                && (Files.exists(jobs.work.resolve("seconds")) || Files.exists(jobs.work.resolve("results")))) {
            throw new InputException(
                    jobs.work
                            + " holds the results of another command, layout or configuration; remove it, or choose another folder");
        }
        Files.writeString(file, identity);
        evidence.add("The job has " + ranks + " ranks of Open MPI " + site.release() + " on "
                + Words.count(site.layout().nodes(ranks), "node") + ".");
    }

    /** Narrows the scope to the program's calls, and returns how long it ran. */
    private double profile() throws IOException {
        Path table = jobs.work.resolve("calls.tsv");
        Path seconds = jobs.work.resolve("seconds");
        notes.accept(
                "step 2 of 5: " + (Files.exists(seconds) ? "keeping the earlier profile" : "profiling the program"));
        if (!Files.exists(seconds)) {
            Files.deleteIfExists(table);
            Jobs.Finished run = jobs.launch(
                            "profile",
                            Map.of("COLLSIM_PRELOAD", "count_calls.so", "COLLSIM_CALLS", table.toString()),
                            options.program(),
                            jobs.secondsLeft() / 2)
                    .require("the program");
            if (!Files.exists(table)) {
                throw new InputException(
                        "the program left no profile: it must be linked dynamically to this Open MPI, and call MPI_Finalize. See "
                                + run.log());
            }
            AtomicFile.write(seconds, out -> out.write("" + run.seconds()));
        }
        double elapsed = Double.parseDouble(Files.readString(seconds));
        try {
            Profile profile = Profile.read(table);
            scope = Scope.ALL
                    .assuming(
                            profile.evidence().stream().filter(profile::permits).collect(toSet()))
                    .withProfile(profile);
            double tunable = sumMicros(profile.rows()) + sumMicros(profile.nonBlocking());
            evidence.add(String.format(
                    Locale.ROOT,
                    "The profiled run took %.1f s, and %.1f%% of it was spent in collective calls that can be tuned.",
                    elapsed,
                    tunable / 1e4 / elapsed));
        } catch (InputException e) {
            evidence.add(e.getMessage() + ".");
        }
        return elapsed;
    }

    private Measurements benchmark(double limitSeconds) throws IOException {
        PlanOptions wanted = scope.profile().isPresent()
                ? PlanOptions.on(List.of()).withMaxBytes(MOST_BYTES)
                : PlanOptions.on(RankCounts.upTo(ranks, site.layout().ranksPerNode()));
        CampaignRound round = Plan.of(site, wanted.withScope(scope).withSuite(Suite.BUILTIN))
                .full(REPETITIONS, Budget.UNLIMITED, ProgressListener.SILENT);
        Path results = jobs.work.resolve("results");
        notes.accept("step 3 of 5: timing " + Words.count(round.launches().size() / REPETITIONS, "candidate") + " "
                + REPETITIONS + " times, for at most " + (long) limitSeconds + " s; " + jobs.work
                + "/campaign.log shows the launches");
        Jobs.Finished campaign = jobs.script(
                "campaign", new Script(round, false, results.toString(), "", List.of()).text(), limitSeconds);
        try {
            Measurements timings = Measurements.read(List.of(results), ReadOptions.of(site.release()));
            if (!campaign.failure().isEmpty()) {
                evidence.add("Not all candidates were timed " + REPETITIONS
                        + " times, because some failed or the time ran out; see " + campaign.log() + ".");
            }
            return timings;
        } catch (InputException e) {
            campaign.require("the benchmark");
            throw e;
        }
    }

    /** The new settings replace the site's rule files and forced algorithms. Of its other settings, only those of collectives are repeated. */
    private Configuration tune(Measurements timings) {
        notes.accept("step 4 of 5: choosing rules, and checking them");
        Configuration base = Configuration.of(Parameters.of(
                        site.release(),
                        site.withoutRules().parameters().settings().stream()
                                .filter(each -> (each.name().startsWith("coll")
                                                || each.source().compareTo(Setting.Source.SYSTEM_FILE) <= 0)
                                        && !each.name().matches("coll_.*_rules(_filename)?"))
                                .map(each ->
                                        each.name().matches("coll_tuned_.*_algorithm") ? each.withValue("0") : each)
                                .toList()))
                .withLayout(site.layout())
                .with(site.hanRules().isEmpty() ? Map.of() : Map.of(HanParameters.USE_FILE, "0"));
        TuneOptions wanted = TuneOptions.SAFE.withScope(scope);
        if (timings.cells().stream().noneMatch(TimedCell::hasRivals)) {
            return base.with(new NbcRouter(base, timings, wanted).parameters())
                    .with(TunedParameters.USE_DYNAMIC_RULES, "0");
        }
        Tuning tuning = Tuner.tune(base, timings, wanted);
        tuning.profile()
                .filter(score -> score.savedShare() > 0)
                .ifPresent(score -> evidence.add(String.format(
                        Locale.ROOT,
                        "The benchmark predicts that the tuning saves %.1f%% of the time in collective calls, against Open MPI's defaults.",
                        100 * score.savedShare())));
        Configuration tuned = tuning.configuration();
        return tuning.rules() > 0
                ? tuned
                : new Configuration(tuned.parameters(), Optional.empty(), tuned.hanRules(), tuned.layout())
                        .with(TunedParameters.USE_DYNAMIC_RULES, "0");
    }

    /** False if a real run shows that a rule file is not in force. */
    private boolean prove(Configuration installed) throws IOException {
        if (installed.rules().isEmpty() && installed.hanRules().isEmpty()) {
            return true;
        }
        if (!Proof.of(installed).canTell(ranks)) {
            evidence.add(
                    "On " + ranks
                            + " ranks the new rules send much the same messages as the default, so this run did not show that they are in force.");
            return true;
        }
        Path folder = jobs.work.resolve("proof");
        Jobs.Finished run = jobs.script(
                "prove", Proof.of(installed).job(ranks, Suite.BUILTIN, folder.toString(), ""), jobs.secondsLeft() / 5);
        List<ProofResult> results =
                run.failure().isEmpty() ? Proof.of(installed).read(List.of(folder)) : List.of();
        evidence.add(
                ProofResult.proves(results)
                        ? "The messages of a real run show that the rules are in force."
                        : "The messages of a real run do not show that the rules are in force; see " + run.log() + ".");
        return results.stream().noneMatch(each -> each.standing() == Standing.NOT_IN_FORCE);
    }

    /** Runs the program in pairs, in alternating order so that a drift favours neither side. Returns why the tuning is not to be used. */
    private Optional<String> compare(Deployment deployment, double seconds) throws IOException {
        Map<String, String> variables = new TreeMap<>();
        deployment.parameters().forEach((name, value) -> variables.put(Parameters.ENVIRONMENT_PREFIX + name, value));
        String name = "runs-%08x/"
                .formatted(deployment.files().values().stream()
                        .map(RuleText::latin1)
                        .toList()
                        .hashCode());
        Files.createDirectories(jobs.work.resolve(name));
        List<List<Double>> times = List.of(new ArrayList<>(), new ArrayList<>());
        List<Map<String, Integer>> printed = List.of(new HashMap<>(), new HashMap<>());
        int pairs = 0;
        for (double longest = seconds; pairs < MOST_PAIRS; pairs++) {
            if (!Files.exists(jobs.work.resolve(name + pairs + "-with.seconds"))
                    && jobs.secondsLeft() < 2.2 * longest) {
                break;
            }
            notes.accept("step 5 of 5: running the program without and with the tuning, pair " + (pairs + 1)
                    + " of at most " + MOST_PAIRS);
            for (int side : new int[] {pairs % 2, 1 - pairs % 2}) {
                String own = name + pairs + (side == 0 ? "-without" : "-with");
                Path kept = jobs.work.resolve(own + ".seconds");
                if (!Files.exists(kept)) {
                    Jobs.Finished run =
                            jobs.launch(own, side == 0 ? Map.of() : variables, options.program(), 10 * longest + 30);
                    if (!run.failure().isEmpty() && jobs.secondsLeft() < 2) {
                        return Optional.of(
                                "the time ran out during a run of the program; run the same command again to go on");
                    } else if (side == 1 && !run.failure().isEmpty()) {
                        return Optional.of(
                                "with the tuning, the program " + run.failure() + " (see " + run.log() + ")");
                    }
                    run.require("the program");
                    AtomicFile.write(kept, out -> out.write("" + run.seconds()));
                }
                times.get(side).add(Double.valueOf(Files.readString(kept)));
                longest = Math.max(longest, times.get(side).get(pairs));
                new Jobs.Finished(0, "", jobs.work.resolve(own + ".log"))
                        .lines().stream()
                                .distinct()
                                .forEach(line -> printed.get(side).merge(line, 1, Integer::sum));
            }
        }
        if (pairs < LEAST_PAIRS) {
            return Optional.of("the time did not allow " + LEAST_PAIRS
                    + " pairs of runs, so the gain is unknown; run the same command again to go on");
        }
        printed.getFirst().values().retainAll(Set.of(pairs));
        int stable = printed.getFirst().size();
        printed.getFirst().entrySet().removeAll(printed.get(1).entrySet());
        evidence.add("Of the " + Words.count(stable, "line") + " that every run printed without the tuning, "
                + printed.getFirst().keySet().stream()
                        .sorted()
                        .findFirst()
                        .map(line -> printed.getFirst().size() + " changed with it, such as '"
                                + StringUtils.abbreviate(line.strip(), 80)
                                + "'. A timing, another order of additions or ranks that print at once can do that; compare the logs in "
                                + jobs.work + ".")
                        .orElse("none changed with it."));
        MeasuredGain measured = MeasuredGain.of(times.getFirst(), times.get(1));
        gain = Optional.of(measured);
        evidence.add(String.format(
                Locale.ROOT,
                "In %s pairs of runs, the program took %.2f s without the tuning and %.2f s with it, on average.",
                pairs,
                mean(times.getFirst()),
                mean(times.get(1))));
        return measured.isClear() ? Optional.empty() : Optional.of("the gain is not clear, at " + measured);
    }

    private static double mean(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    }

    private AutotuneResult keep(String why) throws IOException {
        return finish(Diff.baseline(site), false, "Keep the defaults: " + why + ".");
    }

    private AutotuneResult finish(Configuration result, boolean adopted, String verdict) throws IOException {
        Deployment deployment =
                Deployment.of(result, adopted ? scope.assumed() : Set.of(), options.folder(), options.launcher());
        deployment.write(options.folder());
        return new AutotuneResult(adopted, verdict, scope.assumed(), gain, List.copyOf(evidence), deployment);
    }
}
