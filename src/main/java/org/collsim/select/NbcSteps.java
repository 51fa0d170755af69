package org.collsim.select;

import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TYPE_BYTES;
import static org.collsim.select.Thresholds.below;

import java.util.Optional;
import org.collsim.catalogue.NbcChoice;
import org.collsim.catalogue.NbcChoice.NbcAlgorithm;
import org.collsim.mca.NbcBasicParameters;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.NbcTrait;
import org.collsim.select.Condition.PowerOfTwo;
import org.collsim.select.Origin.Forced;
import org.collsim.select.Selection.OtherComponent;

/** Which algorithm libnbc runs for a non-blocking call. */
record NbcSteps(Release release, NbcBasicParameters parameters, OtherComponent libnbc) {
    private static final int KIB = 1024;
    private static final int LARGE_BYTES = 64 * KIB;
    private static final NbcChoice IREDUCE_CHAIN = new NbcChoice(NbcAlgorithm.IREDUCE_CHAIN, 0, 8 * KIB);

    static Decision compile(Configuration configuration, Collective collective, OtherComponent libnbc) {
        NbcSteps steps =
                new NbcSteps(configuration.release(), new NbcBasicParameters(configuration.parameters()), libnbc);
        Optional<NbcAlgorithm> forced = steps.parameters.forced(collective);
        if (forced.isEmpty()) {
            return steps.unforced(collective);
        }
        String name = NbcBasicParameters.algorithmName(collective);
        return steps.forced(
                forced.get(), new Forced(configuration.parameters().find(name).orElseThrow()));
    }

    /** An algorithm whose condition fails gives way to its collective's first, not to the default. */
    private Decision forced(NbcAlgorithm algorithm, Origin origin) {
        Decision named = run(NbcChoice.of(algorithm), origin);
        return switch (algorithm) {
            case IALLGATHER_RECURSIVE_DOUBLING ->
                new Decision.Fork(new PowerOfTwo(true), named, forced(NbcAlgorithm.IALLGATHER_LINEAR, origin));
            case IALLREDUCE_RABENSEIFNER -> halvable(2, named, forced(NbcAlgorithm.IALLREDUCE_RING, origin));
            case IBCAST_CHAIN -> run(new NbcChoice(algorithm, 0, 16 * KIB), origin);
            case IBCAST_KNOMIAL ->
                parameters.knomialRadix() < 2
                        ? forced(NbcAlgorithm.IBCAST_LINEAR, origin)
                        : run(new NbcChoice(algorithm, parameters.knomialRadix(), 0), origin);
            case IREDUCE_CHAIN -> run(IREDUCE_CHAIN, origin);
            case IREDUCE_RABENSEIFNER -> halvable(3, named, run(IREDUCE_CHAIN, origin));
            default -> named;
        };
    }

    private Decision unforced(Collective collective) {
        return switch (collective) {
            case ALLGATHER, EXSCAN, SCAN -> fixed(NbcAlgorithm.of(collective).getFirst(), "any call");
            case ALLREDUCE -> iallreduce();
            case BCAST -> below(RANKS, 5, fixed(NbcAlgorithm.IBCAST_LINEAR, "up to 4 ranks"), wideIbcast());
            case REDUCE -> ireduce();
            default -> new Decision.Leaf(libnbc);
        };
    }

    private Decision wideIbcast() {
        if (parameters.skipsDatatypeDecision()) {
            return fixed(NbcAlgorithm.IBCAST_BINOMIAL, "from 5 ranks");
        }
        Decision medium = run(
                new NbcChoice(NbcAlgorithm.IBCAST_CHAIN, 0, 8 * KIB),
                new Origin.Fixed("from 5 ranks, from 64 KiB and under 512 KiB"));
        Decision large = run(
                new NbcChoice(NbcAlgorithm.IBCAST_CHAIN, 0, 32 * KIB), new Origin.Fixed("from 5 ranks, from 512 KiB"));
        return below(
                BLOCK_BYTES,
                LARGE_BYTES,
                fixed(NbcAlgorithm.IBCAST_BINOMIAL, "from 5 ranks, under 64 KiB"),
                below(BLOCK_BYTES, 512 * KIB, medium, large));
    }

    private Decision ireduce() {
        Decision binomial = fixed(NbcAlgorithm.IREDUCE_BINOMIAL, "from 5 ranks, under 64 KiB or not commutative");
        Decision chain = run(IREDUCE_CHAIN, new Origin.Fixed("up to 4 ranks, from 64 KiB, commutative"));
        Decision whole = new Decision.Fork(
                Condition.NON_COMMUTATIVE,
                binomial,
                below(RANKS, 5, below(BLOCK_BYTES, LARGE_BYTES, binomial, chain), binomial));
        return rabenseifnerOr(NbcAlgorithm.IREDUCE_RABENSEIFNER, "from 3 ranks", whole);
    }

    private Decision iallreduce() {
        String large = "from 4 ranks, from 64 KiB, not in place";
        Decision binomial =
                fixed(NbcAlgorithm.IALLREDUCE_BINOMIAL, "up to 3 ranks, under 64 KiB, not commutative or in place");
        Decision inBlocks = rabenseifnerOr(
                NbcAlgorithm.IALLREDUCE_RABENSEIFNER,
                large,
                fixed(NbcAlgorithm.IALLREDUCE_RING, large + ", commutative"));
        return Thresholds.unless(
                (call, rank) -> call.arguments(rank).inPlace(),
                binomial,
                below(RANKS, 4, binomial, below(BLOCK_BYTES, LARGE_BYTES, binomial, inBlocks)));
    }

    private Decision rabenseifnerOr(NbcAlgorithm rabenseifner, String row, Decision otherwise) {
        String enough = ", commutative, count at least the ranks rounded down to a power of two";
        return release.has(NbcTrait.HAS_ALGORITHM_PARAMETERS)
                ? halvable(3, fixed(rabenseifner, row + enough), otherwise)
                : otherwise;
    }

    /** Whether there are so many ranks, the operation commutes, and halving leaves every rank an element. */
    private static Decision halvable(int fewestRanks, Decision halving, Decision unhalved) {
        Decision byCount = below(COUNT, 1 << 30, unhalved, halving);
        for (long members = 1 << 29; members > 1; members /= 2) {
            byCount = below(RANKS, 2 * members, below(COUNT, members, unhalved, halving), byCount);
        }
        return new Decision.Fork(Condition.NON_COMMUTATIVE, unhalved, below(RANKS, fewestRanks, unhalved, byCount));
    }

    private Decision fixed(NbcAlgorithm algorithm, String row) {
        return run(NbcChoice.of(algorithm), new Origin.Fixed(row));
    }

    /** What follows when an offset or a count wraps at 32 bits is not modelled. */
    private Decision run(NbcChoice choice, Origin origin) {
        Decision known = new Decision.Leaf(libnbc.running(choice, origin));
        Decision unknown = new Decision.Leaf(libnbc);
        boolean wide = release.has(NbcTrait.OFFSETS_ARE_WIDE);
        return switch (choice.algorithm()) {
            case IALLGATHER_LINEAR -> wide ? known : Thresholds.totalCountFits(known, unknown);
            case IALLGATHER_RECURSIVE_DOUBLING -> Thresholds.totalCountFits(known, unknown);
            case IALLREDUCE_RING -> below(wide ? TYPE_BYTES : BLOCK_BYTES, Thresholds.PAST_INT, known, unknown);
            case IREDUCE_CHAIN -> wide ? known : below(BLOCK_BYTES, Thresholds.PAST_INT, known, unknown);
            default -> known;
        };
    }
}
