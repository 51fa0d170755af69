package org.collsim.cli;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.collsim.Collsim;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.mca.HanParameters;
import org.collsim.mca.NbcBasicParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;
import org.collsim.release.trait.NbcTrait;
import org.collsim.select.Configuration;
import org.collsim.testkit.Any;
import org.collsim.testkit.CallArbitrary;

/** Calls in derived datatypes, drawn from a seed, that share a layout. Each forces algorithms of its own. */
public final class TypedJob {
    private static final List<String> ACROSS_NODES = List.of(
            "aabb", "aabb", "abab", "aaabbb", "aabbcc", "abcabc", "ababab", "aaabb", "aabbccdd", "aabbccddee", "abc");
    private static final List<Collective> NON_BLOCKING = List.of(
            Collective.ALLGATHER,
            Collective.ALLREDUCE,
            Collective.BCAST,
            Collective.EXSCAN,
            Collective.REDUCE,
            Collective.SCAN);
    private static final List<Collective> SIZED = Stream.of(Collective.values())
            .filter(each -> each != Collective.BARRIER)
            .toList();

    private final Release release;
    private final Random random;
    private final boolean acrossNodes;
    private final Layout layout;
    private final int ranks;

    /** Even seeds give jobs across nodes. */
    TypedJob(Release release, long seed) {
        this.release = release;
        random = new Random(new SplittableRandom(seed).nextLong());
        acrossNodes = seed % 2 == 0 && release.has(HanTrait.HAS_HAN);
        String letters = acrossNodes ? pick(ACROSS_NODES) : "a".repeat(pick(List.of(2, 3, 4, 4, 5, 6, 7, 8, 9)));
        layout = Layout.parse(letters);
        ranks = letters.length();
    }

    /** Prints the probe's input. Arguments: the release, the first seed, the number of jobs, and the calls of each. */
    public static void main(String[] args) {
        System.out.print(table(
                Release.of(args[0]), Long.parseLong(args[1]), Integer.parseInt(args[2]), Integer.parseInt(args[3])));
    }

    static String table(Release release, long firstSeed, int jobs, int calls) {
        return LongStream.range(firstSeed, firstSeed + jobs)
                .mapToObj(seed -> new TypedJob(release, seed))
                .flatMap(job -> Stream.generate(job::row).flatMap(Optional::stream).limit(calls).toList().stream())
                .collect(Collectors.joining("", DrawnJob.HEADER, ""));
    }

    /** Empty for a call that has only contiguous types, or that fails in those too. */
    private Optional<String> row() {
        boolean blocking = acrossNodes || random.nextInt(5) > 0;
        Collective collective =
                pick(!blocking ? NON_BLOCKING : acrossNodes && random.nextInt(6) > 0 ? DrawnJob.OF_HAN : SIZED);
        List<CallKind> kinds = new ArrayList<>(List.of(
                CallKind.PLAIN,
                CallKind.PLAIN,
                CallKind.PLAIN,
                CallKind.IN_PLACE,
                CallKind.NON_COMMUTATIVE,
                CallKind.IN_PLACE_NON_COMMUTATIVE,
                CallKind.IN_PLACE_REPEATED,
                CallKind.IGNORED_ZERO,
                CallKind.UNEVEN_COUNTS));
        kinds.removeIf(kind -> !kind.appliesTo(collective));
        CallArbitrary calls = Any.call()
                .of(collective)
                .kinds(pick(kinds))
                .ranks(ranks, ranks)
                .derivedTypes()
                .maxBytes(random.nextInt(4) > 0 ? 1 << 11 : collective.hasBlockPerRank() ? 1 << 15 : 1 << 17);
        Call call = Stream.generate(
                        () -> Any.samples(calls, 1, random.nextLong()).get(0))
                .limit(2)
                .max(Comparator.comparingLong(Call::blockBytes))
                .orElseThrow()
                .withLayout(layout);
        call = blocking ? call : call.nonBlocking();
        Map<String, String> mca = parameters(call);
        boolean usable = !call.isContiguous()
                && spansLittle(call)
                && Collsim.of(Configuration.of(release).with(mca))
                        .explain(contiguous(call))
                        .outcomes()
                        .equals(Set.of(Outcome.OK));
        return usable ? Optional.of(NodeTraces.row(call, mca, "-", "-")) : Optional.empty();
    }

    private static Call contiguous(Call call) {
        return call.withGaps(Call.Gaps.NONE);
    }

    private static boolean spansLittle(Call call) {
        return call.distinctRanks().stream()
                .map(call::arguments)
                .flatMap(own -> Stream.of(own.sendShape(), own.recvShape()))
                .flatMap(shape -> shape.derived().stream())
                .allMatch(type -> type.trueExtentBytes() < 1 << 20);
    }

    /** Only parameters that the probe can change in a running job, but for the switch. */
    private Map<String, String> parameters(Call call) {
        Map<String, String> mca = new TreeMap<>(Map.of(TunedParameters.USE_DYNAMIC_RULES, "1"));
        Collective collective = call.collective();
        if (acrossNodes) {
            mca.put("coll_han_priority", "100");
            if (DrawnJob.OF_HAN.contains(collective) && collective != Collective.BARRIER) {
                mca.put(HanParameters.simpleName(collective), "" + random.nextInt(2));
            }
            if (HanChoice.isSegmented(collective, HanAlgorithm.INTRA) && random.nextBoolean()) {
                mca.put(HanParameters.segmentName(collective), segmentBytes(call));
            }
        } else if (random.nextInt(8) == 0) {
            mca.put("coll_tuned_priority", "1");
            mca.put("coll_basic_crossover", pick(List.of("0", "100")));
        }
        // The algorithms that a call's own algorithm calls in turn are forced now and then.
        for (Collective each : SIZED) {
            boolean own = each == collective;
            boolean called = DrawnJob.OF_HAN.contains(each) && random.nextInt(4) == 0;
            if (call.blocking()
                    && !TunedAlgorithm.of(release, each).isEmpty()
                    && (own ? random.nextInt(acrossNodes ? 2 : 8) > 0 : called)) {
                TunedAlgorithm algorithm = pick(TunedAlgorithm.of(release, each));
                mca.put(TunedParameters.algorithmName(each), "" + algorithm.id());
                if (algorithm.takes(Knob.SEGMENT_SIZE, release) && random.nextInt(3) > 0) {
                    mca.put(TunedParameters.algorithmName(each) + "_segmentsize", segmentBytes(call));
                }
            }
            if (NON_BLOCKING.contains(each)
                    && release.has(NbcTrait.HAS_ALGORITHM_PARAMETERS)
                    && (call.blocking() ? acrossNodes && called : own)) {
                mca.put(
                        NbcBasicParameters.algorithmName(each),
                        ""
                                + random.nextInt(NbcBasicParameters.enumerators(release, each)
                                        .size()));
            }
        }
        return mca;
    }

    private String segmentBytes(Call call) {
        return "" + call.blockBytes() * random.nextInt(5, 70) / 100;
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }
}
