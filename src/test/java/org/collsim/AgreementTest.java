package org.collsim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.CheckResult;
import org.collsim.check.map.Axis;
import org.collsim.check.map.DecisionMap;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleFile.Rejection;
import org.collsim.score.Score;
import org.collsim.score.Score.CellScore;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation;
import org.collsim.select.Interval;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.MachineFile;
import org.collsim.sim.time.Contenders;
import org.collsim.sim.time.Prediction;
import org.collsim.sim.time.Ranking;
import org.collsim.sim.time.Ranking.Candidate;
import org.collsim.sim.verify.EagerLimits;
import org.collsim.sim.verify.Trace;
import org.collsim.sim.verify.Verdict;
import org.collsim.testkit.Any;
import org.collsim.testkit.CallArbitrary;
import org.collsim.testkit.Flaw;
import org.collsim.testkit.Job;
import org.collsim.timings.Conditions;
import org.collsim.timings.Measurements;
import org.collsim.timings.Metric;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;
import org.collsim.timings.Times;
import org.junit.jupiter.api.Test;

/** Every job that says how a call ends says what {@code explain} does, on one node and on several. */
@PropertyDefaults(tries = 1000)
@StatisticsReport(onFailureOnly = true)
class AgreementTest {
    private static final Machine MACHINE = MachineFile.standard();
    private static final CallArbitrary CALLS =
            Any.call().ranks(2, 24).maxBytes(1 << 16).orAcrossNodes();

    /** Half are releases with han. A call without a layout is put on one node, since the jobs assume different ones. */
    private static Arbitrary<Job> jobs(CallArbitrary calls) {
        Arbitrary<Release> releases =
                Arbitraries.oneOf(Any.release(), Any.release().filter(release -> release.has(HanTrait.HAS_HAN)));
        return Arbitraries.oneOf(Any.job(releases, calls, Flaw.careless()), Any.job(releases, calls, Flaw.values()))
                .map(job -> new Job(
                        job.configuration()
                                .withLayout(job.call()
                                        .layout()
                                        .or(new Layout(job.call().commSize()))),
                        job.call().withLayout(Layout.UNKNOWN)));
    }

    @Provide
    Arbitrary<Job> anyCall() {
        return jobs(CALLS.orEmpty().orNonBlocking());
    }

    @Provide
    Arbitrary<Job> anyLargeCall() {
        return jobs(CALLS.orEmpty().orNonBlocking().ranks(2, 300).maxBytes(1L << 32));
    }

    /** A map and a benchmark have no place for other roots or unusual arguments, and a map none for overflows. */
    @Provide
    Arbitrary<Job> ordinaryCall() {
        return jobs(CALLS.ordinary().ranks(2, 500).maxBytes(1 << 22))
                .map(job -> new Job(job.configuration(), job.call().withRoot(0)));
    }

    /** Also holds the property to meeting enough calls of each kind. */
    private static Explanation explain(Job job) {
        Explanation explanation = Collsim.of(job.configuration()).explain(job.call());
        boolean acrossNodes = job.configuration().layout().spansNodes(job.call().commSize());
        Statistics.collect(acrossNodes, explanation.mayFail());
        Statistics.coverage(seen -> {
            seen.check(true, true).count(count -> count >= 5);
            seen.check(false, true).count(count -> count >= 5);
        });
        return explanation;
    }

    @Property(seed = "1")
    void trace(@ForAll("anyCall") Job job) {
        Verdict verdict = Collsim.of(job.configuration())
                .trace(job.call(), EagerLimits.of(job.configuration()), Trace.Kept.FIRST_MESSAGES)
                .verdict();
        assertEndsAs(explain(job), verdict.outcome());
    }

    @Property(seed = "2")
    void simulate(@ForAll("anyCall") Job job) {
        Ranking ranking = Collsim.of(job.configuration())
                .simulate(MACHINE, List.of(job.call()), Contenders.SELECTED, fraction -> {})
                .get(0);
        assertEndsAs(
                explain(job),
                ranking.subject().prediction().map(Prediction::outcome).orElse(Outcome.UNKNOWN));
    }

    /** One outcome stands for several only if it is a failure. */
    private static void assertEndsAs(Explanation explanation, Outcome outcome) {
        if (outcome == Outcome.UNKNOWN && explanation.tree().unmodelled().isPresent()) {
            assertThat(explanation.outcomes()).isNotEqualTo(Set.of(Outcome.OK));
            return;
        }
        assertThat(outcome).isIn(explanation.outcomes());
        assertThat(outcome.isFailure())
                .as("%s of %s", outcome, explanation.outcomes())
                .isEqualTo(explanation.mayFail());
    }

    /** A failure is a finding, unless it needs no tuning; then it is a known fault. */
    @Property(seed = "3", tries = 500)
    void check(@ForAll("anyLargeCall") Job job) {
        if (!explain(job).mayFail()) {
            return;
        }
        Collsim collsim = Collsim.of(job.configuration());
        CheckResult result = collsim.check();
        if (result.passes(/* strict= */ true)) {
            Configuration untuned = Configuration.of(job.configuration().release())
                    .withLayout(job.configuration().layout())
                    .with("coll_han_priority", collsim.selector().hanIsOn() ? "35" : "0");
            assertThat(Collsim.of(untuned).explain(job.call()).mayFail()).isTrue();
            assertThat(result.knownFaults()).isNotEmpty();
        }
        result.findings().stream()
                .flatMap(finding -> finding.witness().stream())
                .forEach(witness -> assertThat(collsim.explain(witness.call()).outcomes())
                        .as("%s", witness)
                        .contains(witness.outcome()));
    }

    @Property(seed = "4")
    void map(@ForAll("ordinaryCall") Job job) {
        Call call = job.call();
        Scope scope =
                Scope.ALL.withCollectives(List.of(call.collective())).withRanks(List.of(Interval.of(call.commSize())));
        DecisionMap map = Collsim.of(job.configuration())
                .map(
                        scope,
                        call.commutative(),
                        OptionalLong.of(Math.max(1, call.common().recvTypeBytes())))
                .get(0);
        DecisionMap.Span span = map.rows().get(0).spans().stream()
                .filter(each -> each.bytes().contains(map.axis().measure().of(call)))
                .findFirst()
                .orElseThrow();
        Explanation explanation = explain(job);
        assertThat(span.selection()).isEqualTo(Collsim.of(job.configuration()).select(call));
        Set<Outcome> mapped = span.failure().map(DecisionMap.Failure::outcomes).orElse(Set.of(Outcome.OK));
        assertThat(mapped).containsAnyElementsOf(explanation.outcomes());
        // A dropped file that may corrupt the heap is check's to report.
        if (explanation.mayFail()
                && job.configuration()
                        .rules()
                        .flatMap(RuleFile::rejection)
                        .filter(why -> why.crash() == Rejection.Crash.POSSIBLY)
                        .isEmpty()) {
            assertThat(mapped).anyMatch(Outcome::isFailure);
        }
    }

    @Property(seed = "5")
    void score(@ForAll("ordinaryCall") Job job) {
        Assume.that(job.call().collective().isTunable());
        Call call = job.call().withCommutative(true);
        SortedMap<TimedChoice, Times> times = new TreeMap<>(Map.of(TimedChoice.DEFAULT, Times.of(2)));
        times.put(
                new TimedChoice(Choice.of(
                        TunedAlgorithm.of(Release.of("5.0"), call.collective()).get(0))),
                Times.of(1));
        TimedCell cell = new TimedCell(
                call.collective(),
                call.commSize(),
                Axis.usual(call.collective(), 1).measure().of(call),
                call.common().recvTypeBytes(),
                Conditions.UNKNOWN,
                Metric.MEAN,
                times);
        Score score = Collsim.of(job.configuration()).score(new Measurements(List.of(cell), List.of(), 2, List.of()));
        assertThat(score.count(CellScore.Status.FAILS) > 0)
                .isEqualTo(explain(new Job(job.configuration(), call)).mayFail());
    }

    @Test
    void simulateTakesTheLayoutOfTheCallThenOfTheConfigurationThenOfTheMachine() {
        Call call = Call.of(Collective.ALLREDUCE, 8, 1024, 4);
        Configuration anywhere = Configuration.of("5.0");
        Configuration pairs = anywhere.withLayout(new Layout(2));
        Machine wide = MACHINE.withLayout(8, Machine.Mapping.CORE);

        Candidate onOneNode = Collsim.of(anywhere).simulate(wide, call).subject();
        Candidate inPairs = Collsim.of(pairs).simulate(wide, call).subject();

        assertThat(onOneNode.selection().component()).isEqualTo("tuned");
        assertThat(inPairs.selection().component()).isEqualTo("han");
        assertThat(inPairs.prediction())
                .isNotEqualTo(onOneNode.prediction())
                .isEqualTo(Collsim.of(anywhere)
                        .simulate(MACHINE.withLayout(2, Machine.Mapping.CORE), call)
                        .subject()
                        .prediction());
        assertThat(Collsim.of(pairs)
                        .simulate(wide, call.withLayout(new Layout(8)))
                        .subject()
                        .prediction())
                .isEqualTo(onOneNode.prediction());
    }
}
