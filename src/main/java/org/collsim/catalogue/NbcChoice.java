package org.collsim.catalogue;

import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.EXSCAN;
import static org.collsim.mpi.Collective.REDUCE;
import static org.collsim.mpi.Collective.SCAN;
import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.NbcTrait;

/**
 * One of libnbc's algorithms with its arguments.
 *
 * @param radix that of a k-nomial tree; else 0
 * @param segmentBytes a chain has one segment for so many bytes; else 0
 */
public record NbcChoice(NbcAlgorithm algorithm, int radix, int segmentBytes) implements SelectedAlgorithm {
    /** An algorithm that takes no arguments. */
    public static NbcChoice of(NbcAlgorithm algorithm) {
        return new NbcChoice(algorithm, 0, 0);
    }

    @Override
    public String nameIn(Release release) {
        return algorithm.label();
    }

    @Override
    public String describe(Release release) {
        return algorithm.label()
                + (radix > 0 ? " (radix " + radix + ")" : "")
                + (segmentBytes > 0 ? " (segment size " + segmentBytes + ")" : "");
    }

    /** A chain's segments. All have the count divided by this number, which may give 0, and the last has the rest too. */
    public int segments(long bytes) {
        return bytes == 0 ? 0 : (int) Math.min(Integer.MAX_VALUE, (bytes - 1) / segmentBytes + 1);
    }

    /** Whether a rank with these arguments crashes before it posts anything. */
    public boolean dividesByZero(Arguments own) {
        return segmentBytes > 0 && own.recvCount() > 0 && own.recvBytes() == 0;
    }

    @Override
    public Optional<AlgorithmFailure> failure(Release release, Call call) {
        Arguments atRoot = call.rootArguments();
        if (atRoot.recvBytes() == 0) {
            return AlgorithmFailure.when(
                    dividesByZero(atRoot),
                    Hazard.EMPTY_TYPE_DIVIDES,
                    CRASH,
                    "a datatype of size 0 gives it no segments, and it divides the count by their number");
        }
        if (algorithm == NbcAlgorithm.IALLREDUCE_RING
                && atRoot.inPlace()
                && !release.has(NbcTrait.RING_TAKES_IN_PLACE)) {
            return AlgorithmFailure.when(
                    true, Hazard.IN_PLACE_UNSUPPORTED, WRONG, "with MPI_IN_PLACE it receives over its own operand");
        }
        Optional<AlgorithmFailure> ofType = switch (algorithm) {
            case IREDUCE_CHAIN, IREDUCE_RABENSEIFNER -> DatatypeFault.IREDUCE_LOWER_BOUND.strike(release, call);
            case IALLREDUCE_RING -> DatatypeFault.IALLREDUCE_RING_LOWER_BOUND.strike(release, call);
            default -> Optional.empty();
        };
        return ofType.isPresent()
                ? ofType
                : AlgorithmFailure.when(
                        !call.commutative() && !keepsRankOrder(call, atRoot),
                        Hazard.NON_COMMUTATIVE_UNSAFE,
                        WRONG,
                        "it combines contributions out of rank order, and the operation is not commutative");
    }

    /** In both, a rank puts its operand in front of what it receives, or behind that if it is in place. */
    private boolean keepsRankOrder(Call call, Arguments atRoot) {
        boolean pair = call.commSize() == 2;
        return switch (algorithm) {
            case IALLREDUCE_RING -> pair && atRoot.recvCount() == 1 && !atRoot.inPlace();
            case IREDUCE_CHAIN -> atRoot.inPlace() ? pair && call.root() == 1 : call.root() == 0;
            default -> true;
        };
    }

    /** The algorithms among which libnbc chooses, each collective's in the order of their ids, which start at 1. */
    public enum NbcAlgorithm {
        IALLGATHER_LINEAR(ALLGATHER),
        IALLGATHER_RECURSIVE_DOUBLING(ALLGATHER),
        IALLREDUCE_RING(ALLREDUCE),
        IALLREDUCE_BINOMIAL(ALLREDUCE),
        IALLREDUCE_RABENSEIFNER(ALLREDUCE),
        IALLREDUCE_RECURSIVE_DOUBLING(ALLREDUCE),
        IBCAST_LINEAR(BCAST),
        IBCAST_BINOMIAL(BCAST),
        IBCAST_CHAIN(BCAST),
        IBCAST_KNOMIAL(BCAST),
        IEXSCAN_LINEAR(EXSCAN),
        IEXSCAN_RECURSIVE_DOUBLING(EXSCAN),
        IREDUCE_CHAIN(REDUCE),
        IREDUCE_BINOMIAL(REDUCE),
        IREDUCE_RABENSEIFNER(REDUCE),
        ISCAN_LINEAR(SCAN),
        ISCAN_RECURSIVE_DOUBLING(SCAN);

        private final Collective collective;

        NbcAlgorithm(Collective collective) {
            this.collective = collective;
        }

        /** Empty for a collective whose non-blocking form is not modelled. */
        public static List<NbcAlgorithm> of(Collective collective) {
            return Stream.of(values())
                    .filter(each -> each.collective == collective)
                    .toList();
        }

        public Collective collective() {
            return collective;
        }

        /** The name as its parameter spells it. */
        public String label() {
            return name().substring(name().indexOf('_') + 1).toLowerCase(Locale.ROOT);
        }
    }
}
