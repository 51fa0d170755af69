package org.collsim;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.collsim.autotune.AutotuneOptions;
import org.collsim.autotune.AutotuneResult;
import org.collsim.autotune.Autotuner;
import org.collsim.batch.TraceBatch;
import org.collsim.batch.table.DecideBatch;
import org.collsim.batch.table.LayerBatches;
import org.collsim.calibrate.Calibrator;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.check.Fix;
import org.collsim.check.compare.Conversion;
import org.collsim.check.compare.Converter;
import org.collsim.check.compare.Diff;
import org.collsim.check.launch.LaunchCheck;
import org.collsim.check.map.DecisionMap;
import org.collsim.check.map.Scope;
import org.collsim.check.search.Checker;
import org.collsim.check.search.Fixer;
import org.collsim.check.walk.Mapper;
import org.collsim.datatype.Datatype;
import org.collsim.deploy.Deployment;
import org.collsim.estimate.ProfileScorer;
import org.collsim.estimate.Scorer;
import org.collsim.io.InputException;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.plan.Plan;
import org.collsim.plan.PlanOptions;
import org.collsim.proof.Proof;
import org.collsim.report.html.Contents;
import org.collsim.report.html.HtmlReport;
import org.collsim.score.ProfileScore;
import org.collsim.score.Score;
import org.collsim.score.Score.DefaultCost;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.engine.Ranker;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.engine.TransportLimits;
import org.collsim.sim.goal.GoalWriter;
import org.collsim.sim.goal.LogGopsRun;
import org.collsim.sim.goal.Schedule;
import org.collsim.sim.machine.Calibration;
import org.collsim.sim.machine.LogGops;
import org.collsim.sim.machine.LogGops.GoalResult;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Contenders;
import org.collsim.sim.time.Ranking;
import org.collsim.sim.verify.EagerLimits;
import org.collsim.sim.verify.Trace;
import org.collsim.sim.verify.Verdict;
import org.collsim.sim.verify.Verifier;
import org.collsim.sim.verify.Verifier.Trials;
import org.collsim.timings.Measurements;
import org.collsim.transport.Site;
import org.collsim.transport.Transports;
import org.collsim.transport.provider.Answer;
import org.collsim.transport.provider.Hints.MtlOfi;
import org.collsim.transport.provider.Listing;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.collsim.tune.search.Tuner;

/**
 * What Open MPI does under one configuration. Immutable and thread-safe; it neither prints nor exits, and unusable
 * input is an {@link org.collsim.io.InputException} whose message is meant for people.
 */
public final class Collsim {
    private final Selector selector;

    private Collsim(Configuration configuration) {
        selector = Selector.of(configuration);
    }

    public static Collsim of(Configuration configuration) {
        return new Collsim(configuration);
    }

    /** What the root selects. This is the fast question: it allocates nothing. */
    public Selection select(Call call) {
        return selector.select(call);
    }

    /** Which algorithm a call gets, why, and how it ends. Where ranks differ, a call of modest size is executed. */
    public Explanation explain(Call call) {
        Explanation explanation = Explanation.of(selector, call);
        Verdict verdict = Trials.settle(selector, explanation.tree()).orElse(null);
        return verdict == null
                ? explanation
                : explanation.withExecution(
                        verdict.possible(),
                        "the ranks differ, so the call was executed"
                                + verdict.problems().stream()
                                        .findFirst()
                                        .map(problem -> "; " + problem)
                                        .orElse(""));
    }

    /** Every place where the configuration fails, for all ranks and sizes. */
    public CheckResult check() {
        return check(CheckOptions.EVERYTHING);
    }

    public CheckResult check(CheckOptions options) {
        return Checker.check(selector.configuration(), options);
    }

    /**
     * Checks each launch of job scripts, modules and parameter files on this release. They are read, and not run. This
     * configuration's parameters count as {@code --mca} options, and its rule files stand in for those that the files name.
     *
     * @param environment the variables that the job inherits
     */
    public List<CheckResult> checkLaunches(List<Path> files, Map<String, String> environment, CheckOptions options) {
        return LaunchCheck.check(selector.configuration(), files, environment, options);
    }

    /** Corrects what has one clear meaning in tuned's rule file, or else in han's. Nothing is written. */
    public Fix fix(Scope scope) {
        return Fixer.fix(
                selector.configuration(), selector.configuration().rules().isEmpty(), false, scope);
    }

    /** The same for tuned's file, whose thresholds were meant for one rank's block and become the totals that tuned looks up. */
    public Fix fixPerRankSizes(Scope scope) {
        return Fixer.fix(selector.configuration(), false, true, scope);
    }

    /** The whole decision of each collective in a scope, for commutative operations and the usual datatypes. */
    public List<DecisionMap> map(Scope scope) {
        return map(scope, true, OptionalLong.empty());
    }

    public List<DecisionMap> map(Scope scope, boolean commutative, OptionalLong typeBytes) {
        return new Mapper(selector.configuration(), commutative, typeBytes).maps(scope);
    }

    /** Exactly the calls for which another configuration selects differently. */
    public Diff diff(Configuration other, Scope scope) {
        return Diff.between(selector.configuration(), other, scope);
    }

    /** Tuned's rule file, rewritten for the converter's release, as in {@code convert(Converter.to(release))}. */
    public Conversion convert(Converter converter) {
        return converter.convert(selector.configuration()
                .rules()
                .orElseThrow(() -> new InputException("the configuration has no rule file to convert")));
    }

    /** Answers a tab-separated table of calls, as the {@code decide} command does. */
    public void decide(InputStream calls, Writer answers) throws IOException {
        DecideBatch.write(selector, calls, answers);
    }

    /** Runs every message of a call, and proves its result right or wrong. */
    public Verdict verify(Call call) {
        return Verifier.verify(selector, call);
    }

    /** As {@link #verify}, and keeps the messages. */
    public Trace trace(Call call) {
        return trace(call, EagerLimits.of(selector.configuration()), Trace.Kept.EVERYTHING);
    }

    public Trace trace(Call call, EagerLimits eagerLimits, Trace.Kept kept) {
        return Trace.of(Execution.of(selector, call), eagerLimits, kept);
    }

    /**
     * Reads the table of {@code trace --batch}; the result writes the traces.
     *
     * @param files the folder of the rule files that rows name
     * @param notes is told why a row's settings have no effect
     */
    public TraceBatch traceAll(InputStream calls, Path files, Consumer<String> notes) throws IOException {
        return new TraceBatch(selector.configuration(), calls, files, notes);
    }

    /**
     * The predicted time of a call's selected algorithm and of all its others, on a machine. The layout is the call's,
     * or else the configuration's, or else the machine's. Parameters that set an eager limit override the machine's.
     */
    public Ranking simulate(Machine machine, Call call) {
        return simulate(machine, List.of(call), Contenders.ALL, fraction -> {}).getFirst();
    }

    /**
     * A sweep over calls of one collective, on all cores.
     *
     * @param progress is told the fraction that is done, from any thread
     */
    public List<Ranking> simulate(Machine machine, List<Call> calls, Contenders contenders, ProgressListener progress) {
        if (calls.stream().map(Call::collective).distinct().count() != 1) {
            throw new InputException("a sweep takes calls of one collective");
        }
        Configuration configuration = selector.configuration();
        return new Ranker(new Simulator(
                        TransportLimits.apply(configuration.parameters(), machine), selector, contenders.exact()))
                .rank(
                        calls,
                        contenders.includeSelection(),
                        contenders.forced(configuration, calls.getFirst().collective()),
                        progress);
    }

    /** The benchmark runs that {@link #tune} needs. */
    public Plan plan(PlanOptions options) {
        return Plan.of(selector.configuration(), options);
    }

    /** Fits a machine to timings; it keeps those costs of {@code start} that they do not show. */
    public Calibration calibrate(Measurements timings, Machine start, ProgressListener progress) {
        return Calibrator.calibrate(selector.configuration(), timings, start, progress);
    }

    /** A short, safe rule file from timings. */
    public Tuning tune(Measurements timings) {
        return Tuner.tune(selector.configuration(), timings, TuneOptions.SAFE);
    }

    public Tuning tune(Measurements timings, TuneOptions options, ProgressListener progress) {
        return Tuner.tune(selector.configuration(), timings, options, progress);
    }

    /** The configuration's own rule file, edited where the timings show a gain over it. */
    public Tuning update(Measurements timings, TuneOptions options, ProgressListener progress) {
        return Tuner.update(selector.configuration(), timings, options, progress);
    }

    /** What the configuration gains or loses on timings. */
    public Score score(Measurements timings) {
        return Scorer.score(selector.configuration(), timings);
    }

    public Score score(Measurements timings, DefaultCost defaultCost) {
        return Scorer.score(selector.configuration(), timings, defaultCost);
    }

    /** The same for an application's calls. The scope must have a profile. */
    public ProfileScore score(Measurements timings, Scope scope, DefaultCost defaultCost) {
        return ProfileScorer.of(selector.configuration(), timings, scope, defaultCost);
    }

    /** A datatype, such as {@code vector(4,1,2,double)}, with the bounds that this release gives it. */
    public Datatype datatype(String expression) {
        return Datatype.parse(expression, LayerBatches.resizing(selector.release()));
    }

    /** Which transport serves each peer, and why the others lose. */
    public Transports transports(Site site) {
        return Transports.of(selector.configuration().parameters(), site);
    }

    /** Which of libfabric's providers meet the hints of mtl/ofi. */
    public Answer providers(Listing listing) {
        return listing.query(MtlOfi.hints(selector.configuration().parameters()));
    }

    /** Writes a call's messages as a GOAL schedule, for LogGOPSim. */
    public void writeGoal(Machine machine, Call call, Writer out) throws IOException {
        GoalWriter.write(out, Execution.of(selector, call), machine.compute());
    }

    /** Times a GOAL schedule as LogGOPSim would. */
    public static GoalResult runGoal(Path schedule, LogGops model) {
        return LogGopsRun.run(Schedule.read(schedule), model);
    }

    /** Writes a job for the real library, and tells from its results whether the rule files are in force. */
    public Proof proof() {
        return Proof.of(selector.configuration());
    }

    /** The files that an administrator installs in that folder. Nothing is written until {@link Deployment#write} is called. */
    public Deployment deploy(Set<Assumption> assumed, Path installDir) {
        return Deployment.of(selector.configuration(), assumed, installDir, List.of());
    }

    /**
     * Tunes for a program by running it, or for the machine, and writes a deployment. This is the one method that starts jobs.
     * The configuration must be the one that the launch has today.
     *
     * @param notes is told each step
     */
    public AutotuneResult autotune(AutotuneOptions options, Consumer<String> notes) throws IOException {
        return new Autotuner(selector.configuration(), options, notes).run();
    }

    /** The HTML page, as in {@code report(page -> page.withScope(scope), progress).write(out)}. */
    public HtmlReport report(UnaryOperator<Contents> additions, ProgressListener progress) {
        return HtmlReport.of(additions.apply(Contents.of(selector.configuration())), progress);
    }

    /** For single ranks and whole regions. */
    public Selector selector() {
        return selector;
    }
}
