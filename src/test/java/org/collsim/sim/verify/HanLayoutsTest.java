package org.collsim.sim.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.HanFault;
import org.collsim.catalogue.KnownFault;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.CallTree;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.testkit.Any;
import org.collsim.testkit.Flaw;
import org.collsim.testkit.Job;

/** The catalogue's word on han, against running its messages with nothing foreseen. */
@StatisticsReport(onFailureOnly = true)
class HanLayoutsTest {
    @Provide
    Arbitrary<Job> jobs() {
        Collective[] served = Stream.of(Collective.values())
                .filter(collective ->
                        !HanAlgorithm.of(Release.of("5.0"), collective).isEmpty())
                .toArray(Collective[]::new);
        return Any.job(
                Arbitraries.of("5.0.11", "5.0.2", "4.1.6", "4.1.1", "6.0").map(Release::of),
                Any.call().of(served).ranks(2, 64).maxBytes(2048).acrossNodes(),
                Flaw.UNKNOWN_ALGORITHM);
    }

    @Property(seed = "1", tries = 3000)
    void hanIsRightExactlyWhereTheModelSaysSo(@ForAll("jobs") Job job) {
        CallTree tree = CallTree.of(Selector.of(job.configuration()), job.call());
        // A crash in the set-up leaves no messages to run.
        // Executing a call shows neither a datatype's layout nor a corrupt heap.
        Assume.that(job.call().isContiguous());
        Assume.that(tree.unmodelled().isEmpty()
                && tree.failure()
                        .filter(CallTree.CallFailure::endsBeforeAnyMessage)
                        .isEmpty());
        Verdict run = Verifier.verify(
                Execution.of(job.configuration().release(), tree.unjudged()), EagerLimits.of(job.configuration()));
        boolean right = run.outcomes().equals(Set.of(Outcome.OK));
        Set<Outcome> said = tree.outcomes();
        if (right) {
            assertThat(said).contains(Outcome.OK);
        } else {
            assertThat(said).as("%s", run.problems()).anyMatch(Outcome::isFailure);
        }
        Statistics.collect(
                right
                        ? "right"
                        : tree.failure()
                                .flatMap(CallTree.CallFailure::fault)
                                .map(KnownFault::label)
                                .orElse("a rule"));
        Statistics.coverage(seen -> Stream.of(
                        "right", "a rule", HanFault.NODES_SWAPPED.label(), HanFault.GATHER_NOT_REORDERED.label())
                .forEach(kind -> seen.check(kind).count(count -> count > 0)));
    }
}
