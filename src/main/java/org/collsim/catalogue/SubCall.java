package org.collsim.catalogue;

import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.mpi.Outcome.HANG;
import static org.collsim.mpi.Outcome.OK;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.List;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;

/**
 * A collective that an algorithm calls, and that is selected afresh.
 *
 * @param node for a call within a node, one on which it is made; it also stands for the other nodes of that size that
 *     have no sub-call of their own
 * @param times at most how often it is made, on all nodes together
 */
public record SubCall(Call call, Communicator on, Extent extent, OnError onError, int node, long times) {
    /** How its size follows from its caller's. */
    public enum Extent {
        /** It has the caller's count. */
        BLOCK,
        /** Its vector is all of the caller's blocks. */
        ALL_BLOCKS,
        /** Its block is those of one node. */
        NODE_BLOCKS,
        /** A full segment, or the caller's vector if that is shorter. */
        SEGMENT,
        /** What is left after the full segments. */
        LAST_SEGMENT,
        /** It does not: han makes it once for each communicator. */
        SET_UP,
        /** It does not: han exchanges sizes or addresses in it. */
        FIXED,
        /** The allreduce in which han decides whether to keep an alltoallv. */
        DECISION,
        /** The caller's own call, made again if one that is {@link OnError#RETRIED} has failed. */
        RETRY,
        /** The barrier that coll/sync adds before every call. */
        SYNC_BEFORE,
        /** The barrier that coll/sync adds after every call. */
        SYNC_AFTER,
        /** The barrier that coll/sync adds to every Nth call. It is judged, but not traced or timed. */
        SYNC_SOMETIMES;

        /** Whether it is made before or after its caller's algorithm, and not by it. */
        public boolean isOutside() {
            return isSync() || this == DECISION;
        }

        public boolean isSync() {
            return this == SYNC_BEFORE || this == SYNC_AFTER || this == SYNC_SOMETIMES;
        }
    }

    /** What the caller does if it returns an error. */
    public enum OnError {
        PASSED_ON(""),
        RETRIED(""),
        HAN_LEAVES(""),
        HARMLESS("", OK),
        IGNORED(", and the error is dropped", WRONG),
        RACES(", and han goes on without waiting for the node", OK, WRONG),
        REVOKES(", and han revokes the communicator", HANG),
        CRASHES(", and han goes on with a communicator that was never made", CRASH),
        MISLEADS(", and han goes on with a false picture of the nodes", WRONG, HANG, CRASH);

        private final String sequel;
        private final List<Outcome> outcomes;

        OnError(String sequel, Outcome... outcomes) {
            this.sequel = sequel;
            this.outcomes = List.of(outcomes);
        }

        /** Words to follow the error's cause. */
        public String sequel() {
            return sequel;
        }

        /** How the caller then ends; none if the error stays an error. */
        public List<Outcome> outcomes() {
            return outcomes;
        }
    }

    /** One call on the caller's own communicator. */
    public static SubCall of(Call call, Extent extent, OnError onError) {
        return new SubCall(call, Communicator.SAME, extent, onError, 0, 1);
    }

    /** The same, whose error is passed on. */
    public static SubCall of(Call call, Extent extent) {
        return of(call, extent, OnError.PASSED_ON);
    }

    public boolean isWithinNode() {
        return on.isLow();
    }

    public boolean isAcrossNodes() {
        return on.isUp();
    }

    /** Whether it has all the ranks of its caller, and not only those of one of han's levels. */
    public boolean isOnAllRanks() {
        return !on.isLow() && !on.isUp();
    }

    /** Such as {@code the bcast that it calls} or {@code the allreduce of han's set-up across nodes}. */
    public String describe() {
        if (extent.isSync()) {
            return "the barrier that coll/sync adds "
                    + switch (extent) {
                        case SYNC_BEFORE -> "before it";
                        case SYNC_AFTER -> "after it";
                        default -> "to some calls";
                    };
        }
        String where = on.isLow() ? " within a node" : on.isUp() ? " across nodes" : "";
        return "the " + call.name()
                + (extent == Extent.SET_UP
                        ? " of han's set-up"
                        : where.isEmpty() ? " that it calls" : " that han calls")
                + where;
    }

    /** The kinds of communicator that calls are made on. Each orders the coll components in its own way. */
    public enum Communicator {
        /** The application's own; for a sub-call, whichever its caller is on. */
        SAME("all", ""),
        /** The same ranks, with tuned first and han left out. */
        TUNED_FIRST("all", "tuned"),
        /** The same ranks, once han has left them or while it sets them up. */
        WITHOUT_HAN("all", ""),
        /** The same ranks, with han passed over for one call but not for that call's own sub-calls. */
        BELOW_HAN("all", ""),
        /** The application's own, for a call that repeats the one before it with the same buffers. */
        AGAIN("all", ""),
        /** The same ranks, with only the components whose priority is below that of coll/sync. */
        BELOW_SYNC("all", ""),
        /** The newer pair of han's communicators, where its selector has the first word. */
        LOW("low", "han"),
        UP("up", "han"),
        /** That pair before 5.0. */
        LOW_BY_PRIORITY("low", ""),
        UP_BY_PRIORITY("up", ""),
        /** The older ones, of which {@code coll_han_*_low_module} and {@code _up_module} pick two. */
        LOW_TUNED("low", "tuned"),
        LOW_SM("low", "sm"),
        LOW_XHC("low", "xhc"),
        UP_LIBNBC("up", "libnbc"),
        UP_ADAPT("up", "adapt");

        private final String level;
        private final String preferred;

        Communicator(String level, String preferred) {
            this.level = level;
            this.preferred = preferred;
        }

        /** {@code all}, or han's {@code low} within a node and {@code up} across nodes. */
        public String level() {
            return level;
        }

        /** The component that goes before all others, whatever its priority; empty text if none does. */
        public String preferred() {
            return preferred;
        }

        public boolean isLow() {
            return level.equals("low");
        }

        public boolean isUp() {
            return level.equals("up");
        }

        public boolean admitsHan() {
            return this == SAME || this == AGAIN || this == BELOW_SYNC || this == LOW || this == UP;
        }
    }
}
