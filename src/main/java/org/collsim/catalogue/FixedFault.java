package org.collsim.catalogue;

import static org.collsim.catalogue.TunedAlgorithm.ALLGATHERV_BRUCK;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHERV_TWO_PROC;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHER_BRUCK;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHER_DIRECT_MESSAGING;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHER_TWO_PROC;
import static org.collsim.catalogue.TunedAlgorithm.ALLTOALLV_BASIC_LINEAR;
import static org.collsim.catalogue.TunedAlgorithm.ALLTOALLV_PAIRWISE;
import static org.collsim.catalogue.TunedAlgorithm.ALLTOALL_LINEAR_SYNC;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_SCATTER_ALLGATHER;
import static org.collsim.catalogue.TunedAlgorithm.GATHER_BINOMIAL;
import static org.collsim.catalogue.TunedAlgorithm.GATHER_LINEAR_SYNC;
import static org.collsim.catalogue.TunedAlgorithm.SCATTER_BINOMIAL;
import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.mpi.Outcome.HANG;
import static org.collsim.mpi.Outcome.MPI_ERR_OTHER;
import static org.collsim.mpi.Outcome.MPI_ERR_TRUNCATE;
import static org.collsim.mpi.Outcome.OK;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.Trait;
import org.collsim.release.Versions;
import org.collsim.release.trait.MessageTrait;

/**
 * Wrong results, hangs and crashes that come and go with releases. The last two rows are not fixed yet. Where two rows
 * hit one call, the first counts.
 */
@SuppressWarnings("ImmutableEnumChecker") // the sets are unmodifiable
public enum FixedFault implements TunedFault {
    ALLGATHER_IN_PLACE_NULL_TYPE(
            EnumSet.range(ALLGATHER_BRUCK, ALLGATHER_TWO_PROC),
            Versions.of("-3.1"),
            EnumSet.of(OK, CRASH),
            "#5474",
            FixedFault.UNUSED_EXTENT),
    ALLGATHERV_IN_PLACE_NULL_TYPE(
            EnumSet.range(ALLGATHERV_BRUCK, ALLGATHERV_TWO_PROC),
            Versions.of("-4.0"),
            EnumSet.of(OK, CRASH),
            "#7808",
            FixedFault.UNUSED_EXTENT),
    GATHER_IN_PLACE_NULL_TYPE(
            EnumSet.of(GATHER_BINOMIAL),
            Versions.of("-3.1"),
            EnumSet.of(CRASH),
            "#5388",
            "it reads the root's send type, which MPI_IN_PLACE tells it to ignore, through a null pointer"),
    SCATTER_IN_PLACE_NULL_TYPE(
            EnumSet.of(SCATTER_BINOMIAL),
            Versions.of("-3.1"),
            EnumSet.of(CRASH),
            "@22fa5a8a6",
            "it reads the root's receive type, which MPI_IN_PLACE tells it to ignore, through a null pointer"),
    SCATTER_EMPTY_TYPE(
            EnumSet.of(SCATTER_BINOMIAL),
            MessageTrait.SCATTER_DIVIDES_BY_TYPE_SIZE,
            EnumSet.of(CRASH),
            "#8618",
            "it divides what it has received by the datatype's size, which is 0"),
    ALLTOALL_RECEIVES_NOT_AWAITED(
            EnumSet.of(ALLTOALL_LINEAR_SYNC),
            MessageTrait.LINEAR_SYNC_SHIFTS_REQUESTS,
            EnumSet.of(WRONG, HANG),
            "#6750",
            "it posts its receives last with max requests 1, and does not wait for them: it hangs unless the blocks are sent eagerly"),
    ALLTOALL_SEND_NOT_AWAITED(
            EnumSet.of(ALLTOALL_LINEAR_SYNC),
            MessageTrait.LINEAR_SYNC_SHIFTS_REQUESTS,
            EnumSet.of(OK, WRONG, CRASH),
            "#6750",
            "it writes outside its array of requests and never waits for one send, so a peer may get what the program puts in the send buffer next"),
    BCAST_NEGATIVE_COUNT(
            EnumSet.of(BCAST_SCATTER_ALLGATHER),
            MessageTrait.BCAST_RELAY_POSTS_REMAINDER,
            EnumSet.of(OK, MPI_ERR_OTHER),
            "#7410",
            "it posts a receive with a negative count, which shared memory lets pass and PSM2 refuses"),
    ALLTOALLV_IN_PLACE_UNEVEN(
            EnumSet.of(ALLTOALLV_BASIC_LINEAR, ALLTOALLV_PAIRWISE),
            MessageTrait.IN_PLACE_SPARE_IS_OWN_BLOCK,
            EnumSet.of(WRONG, HANG),
            "#10066",
            "it sizes its spare block by a rank's own count, and returns success at the first block that does not fit"),
    ALLTOALLV_EMPTY_RECEIVE(
            EnumSet.of(ALLTOALLV_BASIC_LINEAR),
            Versions.of(FixedFault.SKIPS_BY_COUNT),
            EnumSet.of(HANG),
            "#12347",
            "it sends nothing for a count of 0, but the peer waits for its elements of a datatype of size 0"),
    ALLTOALLV_EMPTY_SEND(
            EnumSet.of(ALLTOALLV_BASIC_LINEAR),
            Versions.of(FixedFault.SKIPS_BY_COUNT),
            EnumSet.of(OK, WRONG),
            "#12347",
            "it sends elements of a datatype of size 0 to a peer whose count is 0, and the next alltoallv takes that message for its data"),
    GATHER_TRUNCATION_LOST(
            EnumSet.of(GATHER_LINEAR_SYNC),
            Versions.of("5.0.10-"),
            EnumSet.of(WRONG, MPI_ERR_TRUNCATE),
            "",
            "it cuts a longer first segment on the root than on a sender, so the second is truncated, and this release mostly loses that error"),
    ALLGATHER_TRUNCATION_LOST(
            EnumSet.of(ALLGATHER_DIRECT_MESSAGING),
            Versions.of("6.0-"),
            EnumSet.of(OK, MPI_ERR_TRUNCATE),
            "",
            "it sends too much by the send count and type, which MPI_IN_PLACE tells it to ignore, and this release may lose that error");

    private static final String UNUSED_EXTENT =
            "it reads the send type, which MPI_IN_PLACE tells it to ignore, through a null pointer, unless the compiler has removed that unused read";
    private static final String SKIPS_BY_COUNT = "-3.0, 4.1.6-4.1, 5.0.0-5.0.2";

    private final Set<TunedAlgorithm> algorithms;

    private final BugFacts facts;

    FixedFault(Set<TunedAlgorithm> algorithms, Trait releases, Set<Outcome> outcomes, String fix, String why) {
        this.algorithms = Collections.unmodifiableSet(algorithms);
        facts = BugFacts.of(releases, fix, true, why, outcomes.toArray(Outcome[]::new));
    }

    @Override
    public boolean hits(Release release, Choice executed, Call call) {
        Arguments root = call.rootArguments();
        return switch (this) {
            case ALLGATHER_IN_PLACE_NULL_TYPE, ALLGATHERV_IN_PLACE_NULL_TYPE, ALLGATHER_TRUNCATION_LOST ->
                anyRankMisleads(call);
            case GATHER_IN_PLACE_NULL_TYPE -> root.inPlace() && root.sendTypeBytes() == Arguments.NULL_POINTER;
            case SCATTER_IN_PLACE_NULL_TYPE -> root.inPlace() && root.recvTypeBytes() == Arguments.NULL_POINTER;
            case SCATTER_EMPTY_TYPE -> call.commSize() > 2 && call.blockBytes() == 0;
            case ALLTOALL_RECEIVES_NOT_AWAITED -> !root.inPlace() && executed.maxRequests() == 1 && call.commSize() > 2;
            case ALLTOALL_SEND_NOT_AWAITED -> !root.inPlace() && call.blockBytes() > 0;
            case BCAST_NEGATIVE_COUNT ->
                root.recvTypeBytes() > 0 && relaysPastTheEnd(call.commSize(), root.recvCount());
            case ALLTOALLV_IN_PLACE_UNEVEN -> root.inPlace() && outgrowsOwnBlock(call);
            case ALLTOALLV_EMPTY_RECEIVE -> !root.inPlace() && onlyOneSidePosts(call, false);
            case ALLTOALLV_EMPTY_SEND -> !root.inPlace() && onlyOneSidePosts(call, true);
            case GATHER_TRUNCATION_LOST -> Segmenting.gatherMismatch(executed, call) < 0;
        };
    }

    /** Whether a rank in place passes ignored send arguments that mislead this row's algorithms. */
    private boolean anyRankMisleads(Call call) {
        for (int rank : call.distinctRanks()) {
            Arguments own = call.arguments(rank);
            if (own.inPlace()
                    && (this == ALLGATHER_TRUNCATION_LOST
                            ? own.recvTypeBytes() > 0 && own.sendBytes() > own.recvBytes()
                            : own.sendTypeBytes() == Arguments.NULL_POINTER)) {
                return true;
            }
        }
        return false;
    }

    /** The last relay is for the smallest power of two in the ranks, whose blocks may begin after the message ends. */
    private static boolean relaysPastTheEnd(int size, int count) {
        return (long) (size - Integer.lowestOneBit(size)) * ((count - 1) / size + 1) > count;
    }

    /** A rank sets aside the blocks for the half of the ring above it, and does nothing at all if its own is empty. */
    private static boolean outgrowsOwnBlock(Call call) {
        int size = Math.min(call.commSize(), 4 * call.counts().size()); // more ranks pair no other counts
        for (int rank = 0; rank < size; rank++) {
            long ownBytes = call.blockBytes(rank, rank);
            for (int distance = ownBytes == 0 ? size - 1 : size / 2; distance > 0; distance--) {
                if (call.blockBytes(rank, (rank + distance) % size) > ownBytes) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether two ranks describe an empty block differently: one by count 0, the other by a datatype of size 0. */
    private static boolean onlyOneSidePosts(Call call, boolean senderPosts) {
        if (!call.hasEvenBlocks() || call.blockBytes() > 0) {
            return false;
        }
        boolean twoPassCommon = call.commSize() - call.byRank().size() > 1;
        List<Integer> ranks = call.distinctRanks();
        for (int from : ranks) {
            for (int to : ranks) {
                if ((from != to || (twoPassCommon && !call.byRank().containsKey(from)))
                        && (call.arguments(from).sendCount() > 0) == senderPosts
                        && (call.arguments(to).recvCount() > 0) != senderPosts) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public Hazard hazard() {
        return switch (this) {
            case SCATTER_EMPTY_TYPE -> Hazard.EMPTY_TYPE_DIVIDES;
            case ALLTOALL_RECEIVES_NOT_AWAITED -> Hazard.RECEIVES_NOT_AWAITED;
            case ALLGATHER_TRUNCATION_LOST -> Hazard.SEND_COUNT_MISUSED;
            default -> Hazard.RELEASE_BUG;
        };
    }

    @Override
    public Set<TunedAlgorithm> algorithms() {
        return algorithms;
    }

    @Override
    public BugFacts facts() {
        return facts;
    }

    @Override
    public boolean wasRun() {
        return switch (this) {
            case ALLGATHER_IN_PLACE_NULL_TYPE, ALLGATHERV_IN_PLACE_NULL_TYPE, ALLGATHER_TRUNCATION_LOST -> false;
            default -> true;
        };
    }
}
