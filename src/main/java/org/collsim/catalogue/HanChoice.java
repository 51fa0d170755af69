package org.collsim.catalogue;

import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.REDUCE;
import static org.collsim.mpi.Outcome.CRASH;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.io.text.Words;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;

/**
 * One of han's algorithms, with the parameters that it reads; the others are 0.
 *
 * @param segmentBytes 0 for one segment
 * @param lowModule an index into the older communicators within a node: 0 tuned, 1 sm, 2 xhc
 * @param upModule likewise across nodes: 0 libnbc, 1 adapt
 */
public record HanChoice(
        Collective collective,
        HanAlgorithm algorithm,
        long segmentBytes,
        int lowModule,
        int upModule,
        Buffering buffering)
        implements SelectedAlgorithm {
    public static final long DEFAULT_SEGMENT_BYTES = 64 << 10;

    /**
     * What the simple allgather and the alltoalls of 6.0 read.
     *
     * @param fragmentBytes a node's share of one piece of a pipelined allgather
     * @param stages the most sends of an alltoall that are under way together
     * @param packBytes the size of alltoallv's messages
     * @param persistent whether han keeps what it learned in one call for the next
     * @param repeated whether it has done so
     */
    public record Buffering(long fragmentBytes, int stages, long packBytes, boolean persistent, boolean repeated) {
        public static final Buffering USUAL = new Buffering(64 << 10, 0, 128 << 10, true, false);
    }

    public HanChoice(Collective collective, HanAlgorithm algorithm, long segmentBytes, int lowModule, int upModule) {
        this(collective, algorithm, segmentBytes, lowModule, upModule, Buffering.USUAL);
    }

    public HanChoice {
        segmentBytes = isSegmented(collective, algorithm) ? segmentBytes : 0;
        lowModule = usesOlderCommunicators(collective, algorithm) ? lowModule : 0;
        upModule = usesOlderCommunicators(collective, algorithm) ? upModule : 0;
        buffering = collective == ALLGATHER || collective.exchanges() ? buffering : Buffering.USUAL;
    }

    /** Whether the algorithm reads {@code coll_han_*_segsize}. */
    public static boolean isSegmented(Collective collective, HanAlgorithm algorithm) {
        return algorithm == HanAlgorithm.INTRA && (collective == BCAST || collective.isReduction());
    }

    private static boolean usesOlderCommunicators(Collective collective, HanAlgorithm algorithm) {
        return collective == REDUCE || (algorithm == HanAlgorithm.INTRA && collective != ALLGATHER);
    }

    boolean usesOlderCommunicators() {
        return usesOlderCommunicators(collective, algorithm);
    }

    public boolean isSimple() {
        return algorithm == HanAlgorithm.SIMPLE;
    }

    /** Barrier and allreduce never look at the layout, and so serve uneven nodes too. */
    public boolean needsEvenNodes() {
        return collective != BARRIER && collective != Collective.ALLREDUCE;
    }

    public HanChoice withSegmentBytes(long bytes) {
        return new HanChoice(collective, algorithm, bytes, lowModule, upModule, buffering);
    }

    Communicator low(Release release) {
        if (release.has(HanTrait.LOW_LOSES_HINTS)) {
            return Communicator.LOW_BY_PRIORITY;
        }
        if (usesOlderCommunicators()) {
            return lowModule == 0
                    ? Communicator.LOW_TUNED
                    : lowModule == 2 ? Communicator.LOW_XHC : Communicator.LOW_SM;
        }
        return release.has(HanTrait.SELECTS_AT_EACH_LEVEL) ? Communicator.LOW : Communicator.LOW_BY_PRIORITY;
    }

    Communicator up(Release release) {
        if (usesOlderCommunicators()) {
            return upModule == 0 ? Communicator.UP_LIBNBC : Communicator.UP_ADAPT;
        }
        return release.has(HanTrait.SELECTS_AT_EACH_LEVEL) ? Communicator.UP : Communicator.UP_BY_PRIORITY;
    }

    /** The calls by which han sets a communicator up, within the first call that enters this algorithm. */
    public List<SubCall> setUp(Release release, Call call) {
        return new HanSetUp(release, this, call).calls();
    }

    @Override
    public String nameIn(Release release) {
        return algorithm.toString();
    }

    @Override
    public String describe(Release release) {
        StringJoiner arguments = new StringJoiner(", ", " (", ")").setEmptyValue("");
        if (segmentBytes != 0) {
            arguments.add("segment size " + segmentBytes);
        }
        if (lowModule != 0 || upModule != 0) {
            arguments.add("low module " + lowModule + ", up module " + upModule);
        }
        return nameIn(release) + arguments;
    }

    @Override
    public int elementsPerSegment(int count, long typeBytes) {
        return Segmenting.elementsPerSegment(segmentBytes, count, typeBytes);
    }

    @Override
    public boolean needsEqualCounts(Release release) {
        return segmentBytes != 0 && collective == BCAST;
    }

    @Override
    public Optional<String> unmodelled(Release release, Call call) {
        if (algorithm == HanAlgorithm.SMSC && call.buffers() == BufferKind.GPU) {
            return Optional.of("han passes GPU buffers on to another component");
        }
        return release.has(HanTrait.EXTENDED) && !call.isContiguous()
                ? TypeCoverage.untested(call, "this release's han")
                : TypeCoverage.gap(release, call);
    }

    /** Whether this is a simple allgather that 6.0 treats as large. */
    public boolean isLargeAllgather(Release release, Call call) {
        return collective == ALLGATHER
                && isSimple()
                && release.has(HanTrait.EXTENDED)
                && buffering.fragmentBytes > 0
                && call.blockBytes() > 4 * buffering.fragmentBytes / call.ranksOnFirstNode();
    }

    /** The elements of each piece in which a rank's block of an allgather travels; all of them unless it is pipelined. */
    public int elementsPerPiece(Release release, Call call, Arguments own) {
        return !isLargeAllgather(release, call) || call.hasConsecutiveNodes()
                ? own.recvCount()
                : (int) Math.min(
                        own.recvCount(),
                        Math.max(
                                1,
                                buffering.fragmentBytes / call.ranksOnFirstNode() / Math.max(1, own.recvTypeBytes())));
    }

    @Override
    public Optional<AlgorithmFailure> failure(Release release, Call call) {
        int lowModules = release.has(HanTrait.EXTENDED) ? 3 : 2;
        if (Integer.compareUnsigned(lowModule, lowModules) >= 0 || Integer.compareUnsigned(upModule, 2) >= 0) {
            return Optional.of(
                    new AlgorithmFailure(
                            Hazard.NO_SUCH_MODULE,
                            EnumSet.of(CRASH),
                            "its low or up module is an index into two communicators, and a component's name counts as 2 to 6 there"));
        }
        return HanFault.strike(release, this, call);
    }

    @Override
    public List<SubCall> subCalls(Release release, Call call) {
        return new HanCalls(release, this, call).calls();
    }

    /** What 4.1 runs when its selector gives allreduce to another component. */
    public enum Misrouted implements SelectedAlgorithm {
        ALLREDUCE;

        @Override
        public String nameIn(Release release) {
            return HanAlgorithm.INTRA.toString();
        }

        @Override
        public Optional<AlgorithmFailure> failure(Release release, Call call) {
            return Optional.of(HanFault.ALLREDUCE_HANDED_ON.failure());
        }
    }

    /** The ways in which han serves a call. {@link #toString()} is Open MPI's spelling. */
    public enum HanAlgorithm {
        /** Pipelines bcast, reduce and allreduce in segments. */
        INTRA,
        /** One blocking call for each level. */
        SIMPLE,
        /** Gives the whole call to tuned, or else to basic. */
        REPRODUCIBLE,
        /** Reads the send buffers of the other ranks of its node, and exchanges whole nodes' blocks. It needs XPMEM. */
        SMSC;

        /** A collective's algorithms, by id from 1; none if han does not split it in that release. */
        public static List<HanAlgorithm> of(Release release, Collective collective) {
            boolean later = release.has(HanTrait.HAS_BARRIER);
            return !release.has(HanTrait.HAS_HAN)
                    ? List.of()
                    : switch (collective) {
                        case BARRIER -> later ? List.of(SIMPLE) : List.of();
                        case SCATTER -> later ? List.of(INTRA, SIMPLE) : List.of(INTRA);
                        case ALLGATHER, BCAST, GATHER -> List.of(INTRA, SIMPLE);
                        case ALLREDUCE, REDUCE -> List.of(INTRA, SIMPLE, REPRODUCIBLE);
                        case GATHERV, SCATTERV -> release.has(HanTrait.EXTENDED) ? List.of(INTRA) : List.of();
                        case ALLTOALL, ALLTOALLV -> release.has(HanTrait.EXTENDED) ? List.of(SMSC) : List.of();
                        default -> List.of();
                    };
        }

        /** The names that a parameter or an {@code @} may give for a collective, by id. */
        public static List<String> enumerators(Release release, String collective) {
            List<String> names = new ArrayList<>(List.of("default"));
            Collective.find(collective)
                    .ifPresent(known -> of(release, known).forEach(each -> names.add(each.toString())));

            return names;
        }

        @Override
        public String toString() {
            return Words.lowerCase(this);
        }
    }
}
