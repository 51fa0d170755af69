package org.collsim.sim.verify;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.Configuration;

/** A call under a configuration that forces some algorithms. */
record Scenario(Configuration configuration, Call call) {
    private static final List<Release> RELEASES = Stream.of(
                    "1.3.3", "3.1.4", "4.0.5", "4.1.0", "4.1.6", "5.0.2", "5.0.11", "6.0")
            .map(Release::of)
            .toList();
    private static final List<Collective> NESTED =
            List.of(Collective.BCAST, Collective.REDUCE, Collective.GATHER, Collective.SCATTER, Collective.ALLGATHER);

    /** Any release that has the algorithm, any parameters, and half the time any algorithm for what it calls. */
    static Scenario random(TunedAlgorithm algorithm, int ranks, Random random) {
        List<Release> releases = RELEASES.stream().filter(algorithm::existsIn).toList();
        Release release = pick(random, releases);
        Call call = randomCall(algorithm.collective(), ranks, random);
        Configuration configuration = Configuration.of(release).with(TunedParameters.USE_DYNAMIC_RULES, "1");
        configuration = force(configuration, algorithm, call, random);
        for (Collective nested : NESTED) {
            if (nested != algorithm.collective() && random.nextBoolean()) {
                configuration = force(configuration, pick(random, TunedAlgorithm.of(release, nested)), call, random);
            }
        }
        return new Scenario(configuration, call);
    }

    private static Call randomCall(Collective collective, int ranks, Random random) {
        int count = Math.max(
                0,
                pick(random, List.of(1, 2, ranks, Integer.highestOneBit(ranks), random.nextInt(8 * ranks), 100_000))
                        + random.nextInt(3)
                        - 1);
        Call call = Call.of(collective, ranks, count, pick(random, List.of(1, 4, 4, 8, 24, 1 << 20, 0)))
                .withRoot(collective.isRooted() ? pick(random, List.of(0, ranks - 1, random.nextInt(ranks))) : 0)
                .withCommutative(!collective.isReduction() || random.nextBoolean());
        if (collective.takesCounts() && random.nextBoolean()) {
            call = call.withCounts(random.ints(1 + random.nextInt(ranks + 1), -2, 5)
                    .map(each -> Math.max(0, each))
                    .boxed()
                    .toList());
        }
        return collective.allowsInPlace() && random.nextInt(3) == 0 ? call.inPlace() : call;
    }

    private static Configuration force(
            Configuration configuration, TunedAlgorithm algorithm, Call call, Random random) {
        String name = TunedParameters.algorithmName(algorithm.collective());
        long whole = call.blockBytes() * (algorithm.collective() == call.collective() ? 1 : call.commSize());
        long segments = algorithm == TunedAlgorithm.ALLREDUCE_SEGMENTED_RING ? 3L * call.commSize() : 20;
        long segmentBytes =
                random.nextInt(3) == 0 ? 0 : Math.min(Integer.MAX_VALUE, whole / (1 + random.nextLong(segments)));
        Configuration forced = configuration
                .with(name, "" + algorithm.id())
                .with(name + "_segmentsize", "" + segmentBytes)
                .with(name + "_max_requests", "" + random.nextInt(6));
        for (String fanout : List.of("_chain_fanout", "_tree_fanout", "_knomial_radix")) {
            forced = forced.with(name + fanout, "" + pick(random, List.of(random.nextInt(8), 2 + random.nextInt(40))));
        }
        return forced;
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Override
    public String toString() {
        return configuration.release() + " " + call + " "
                + configuration.parameters().settings().stream()
                        .map(setting -> setting.name().replace(TunedParameters.PREFIX, "") + "=" + setting.value())
                        .toList();
    }
}
