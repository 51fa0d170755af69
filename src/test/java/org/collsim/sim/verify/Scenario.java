package org.collsim.sim.verify;

import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.testkit.Any;
import org.collsim.testkit.Job;

/** Calls under configurations that force some algorithms. */
final class Scenario {
    private static final List<Release> RELEASES = Stream.of(
                    "1.3.3", "3.1.4", "4.0.5", "4.1.0", "4.1.6", "5.0.2", "5.0.11", "6.0")
            .map(Release::of)
            .toList();
    private static final List<Collective> NESTED =
            List.of(Collective.BCAST, Collective.REDUCE, Collective.GATHER, Collective.SCATTER, Collective.ALLGATHER);

    /** @param segments 0 for none */
    private record Knobs(int segments, int maxRequests, int fanout) {}

    private record Forced(TunedAlgorithm algorithm, Knobs knobs) {}

    private Scenario() {}

    /** Any release that has the algorithm, any parameters, and often any algorithm for what it calls. */
    static Arbitrary<Job> of(TunedAlgorithm algorithm, int minRanks, int maxRanks) {
        Arbitrary<Knobs> knobs = Combinators.combine(
                        Arbitraries.integers()
                                .between(-10, 20)
                                .withDistribution(RandomDistribution.uniform())
                                .map(segments -> Math.max(0, segments)),
                        Arbitraries.integers().between(0, 5),
                        Arbitraries.integers().between(0, 41))
                .as(Knobs::new);
        Arbitrary<TunedAlgorithm> inner = Arbitraries.of(Stream.of(TunedAlgorithm.values())
                .filter(other -> NESTED.contains(other.collective()) && other.collective() != algorithm.collective())
                .toList());
        return Combinators.combine(
                        Arbitraries.of(
                                RELEASES.stream().filter(algorithm::existsIn).toList()),
                        calls(algorithm.collective(), minRanks, maxRanks),
                        knobs,
                        Combinators.combine(inner, knobs).as(Forced::new).list().ofMaxSize(8))
                .as((release, call, own, others) -> {
                    Configuration configuration =
                            Configuration.of(release).with(TunedParameters.USE_DYNAMIC_RULES, "1");
                    for (Forced other : others) {
                        configuration =
                                other.algorithm.existsIn(release) ? force(configuration, other, call) : configuration;
                    }
                    return new Job(force(configuration, new Forced(algorithm, own), call), call);
                })
                .withoutEdgeCases();
    }

    /** The counts lie around those at which algorithms fall back. */
    private static Arbitrary<Call> calls(Collective collective, int minRanks, int maxRanks) {
        Arbitrary<Boolean> either = Arbitraries.of(false, true);
        return Combinators.combine(
                        Any.call()
                                .of(collective)
                                .kinds(CallKind.PLAIN)
                                .ranks(minRanks, maxRanks)
                                .maxBytes(100_000)
                                .typeBytes(1),
                        Arbitraries.<IntUnaryOperator>of(
                                ranks -> 1,
                                ranks -> 2,
                                ranks -> ranks,
                                Integer::highestOneBit,
                                ranks -> -1,
                                ranks -> -1),
                        Arbitraries.of(0, -1, 1),
                        Arbitraries.of(1, 4, 4, 8, 24, 1 << 20, 0),
                        either,
                        Arbitraries.of(0, 0, 0, 1, 2, 3, 4).list().ofMaxSize(9),
                        either,
                        Arbitraries.of(false, false, true))
                .as((drawn, byRanks, nudge, typeBytes, commutes, counts, uneven, inPlace) -> {
                    int count = byRanks.applyAsInt(drawn.commSize());
                    Call call = drawn.withCommon(
                                    Arguments.of(count < 0 ? drawn.common().recvCount() : count + nudge, typeBytes))
                            .withCommutative(commutes || !collective.isReduction())
                            .withCounts(uneven && collective.takesCounts() ? counts : List.of());
                    return inPlace && collective.allowsInPlace() ? call.inPlace() : call;
                });
    }

    private static Configuration force(Configuration configuration, Forced forced, Call call) {
        TunedAlgorithm algorithm = forced.algorithm;
        String name = TunedParameters.algorithmName(algorithm.collective());
        long whole = call.blockBytes() * (algorithm.collective() == call.collective() ? 1 : call.commSize());
        long segments = algorithm == TunedAlgorithm.ALLREDUCE_SEGMENTED_RING
                ? (forced.knobs.segments * 3L * call.commSize() + 19) / 20
                : forced.knobs.segments;
        return configuration.with(Map.of(
                name,
                "" + algorithm.id(),
                name + "_segmentsize",
                "" + (segments == 0 ? 0 : Math.min(Integer.MAX_VALUE, whole / segments)),
                name + "_max_requests",
                "" + forced.knobs.maxRequests,
                name + "_chain_fanout",
                "" + forced.knobs.fanout,
                name + "_tree_fanout",
                "" + forced.knobs.fanout,
                name + "_knomial_radix",
                "" + forced.knobs.fanout));
    }
}
