package org.collsim.algorithm;

import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.collsim.algorithm.Program.Data;
import org.collsim.catalogue.SubCall;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout.Members;
import org.collsim.mpi.Outcome;
import org.jspecify.annotations.Nullable;

/** One process in a collective call. Its methods record steps and never block, so no step depends on received data. */
public interface Rank {
    int id();

    int size();

    /** The rank that far up the ring; the distance is from 0 to the size. */
    default int ahead(int distance) {
        int rank = id() + distance;
        return rank >= size() ? rank - size() : rank;
    }

    /** The rank that far down the ring. With a root as the distance, this rank's number counted from that root. */
    default int behind(int distance) {
        int rank = id() - distance;
        return rank < 0 ? rank + size() : rank;
    }

    /** Gives later messages another {@link Tag} than that of the call's collective. */
    void useTag(int tag);

    void send(int dest, Data outgoing);

    /** A send that returns only once it is matched, however small it is. */
    void sendSynchronous(int dest, Data outgoing);

    void recv(int source, Data incoming);

    void isend(int dest, Data outgoing, Group group);

    void isendSynchronous(int dest, Data outgoing, Group group);

    void irecv(int source, Data incoming, Group group);

    /** Waits until at most so many of the group's requests are pending. */
    void awaitAllBut(int allowedPending, Group group);

    default void await(Group group) {
        awaitAllBut(0, group);
    }

    /** A wait whose result nobody looks at, so a truncated message goes unnoticed. */
    void awaitUnchecked(Group group);

    /** Models {@code ompi_coll_base_sendrecv}, which uses {@link Group#FIRST} here, and copies if the peer is itself. */
    default void sendRecv(int dest, Data outgoing, int source, Data incoming) {
        if (dest == id() && source == dest) {
            copy(outgoing, incoming);
        } else {
            irecv(source, incoming, Group.FIRST);
            send(dest, outgoing);
            await(Group.FIRST);
        }
    }

    default void exchange(int peer, Data outgoing, Data incoming) {
        sendRecv(peer, outgoing, peer, incoming);
    }

    /** Reads what a rank of the same node offers through mapped memory, and offers it something in turn. */
    default void swapMapped(int peer, Data offered, Data into) {
        copy(into, into);
    }

    /** A receive that is cancelled before any message meets it. */
    default void irecvCancelled(int source, long bytes) {}

    /** Copies locally; a target that is too small ends the call with {@code MPI_ERR_TRUNCATE}. */
    void copy(Data from, Data to);

    /** Builds an indexed datatype of so many blocks, and frees it after use. Only its time matters. */
    void buildDatatype(int blocks);

    /** {@code into = front op into}, as {@code ompi_op_reduce} computes it. */
    void reduce(Data front, Data into);

    /** Reduces so many operands in turn, each in front of the rest. Without data that is a single step. */
    void reduceEach(int operands, IntFunction<Slice> front, Slice into);

    /** {@code into = into op back}. Open MPI gets this by reducing the other way and swapping two pointers. */
    void reduceBehind(Data back, Data into);

    /** Puts what came from a peer on the side of the rank's partial result that keeps rank order. */
    default void reduceInRankOrder(int peer, Data incoming, Data into) {
        if (peer < id()) {
            reduce(incoming, into);
        } else {
            reduceBehind(incoming, into);
        }
    }

    /**
     * Rounds are expanded one at a time, when the rank reaches them, so a long schedule is never stored. Code after the
     * call may run before any round does, so a round must depend on its number alone.
     */
    void repeat(int rounds, IntConsumer round);

    /**
     * As {@link #repeat}, where all but the first and the last {@code edge} rounds take the same steps and differ only in
     * which bytes they touch. A program without data then records one of them for all.
     */
    default void repeatAlike(int rounds, int edge, IntConsumer round) {
        repeat(rounds, round);
    }

    /**
     * Keeps a window of requests open in each of the first two groups: posts that many of each, replaces whichever
     * completes until each has had its total, and waits for the rest.
     *
     * @param postFirst posts the request of that number in {@link Group#FIRST}; likewise {@code postSecond}
     */
    void waitAny(int window, int total, IntConsumer postFirst, IntConsumer postSecond);

    /** Runs another collective, whose send and receive buffers begin where the slices do. */
    void call(Dispatch nested, Slice send, Slice receive);

    /** As {@link #call}, for a non-blocking collective that goes on beside later steps. One reduction and one other may be under way. */
    void start(Dispatch nested, Slice send, Slice receive);

    /** Waits for all that were started. */
    void awaitStarted();

    /** Stops this rank with an error class, a crash, or a hang that stands for an endless loop. */
    void fail(Outcome outcome);

    /** A call whose selection has been made: what each rank runs. */
    public interface Dispatch {
        Invocation invocation(int rank);

        /** See {@link Algorithm#messages}. */
        long estimatedMessages();

        /** For a sub-call: the communicator on which one of the caller's ranks makes it; null for the caller's own. */
        @Nullable
        Members members(int rank);

        /** For a sub-call: whether it may return an error that its caller ignores. */
        boolean mayBeAbandoned();

        /** For a sub-call: how its caller makes it. */
        SubCall madeAs();

        /** Whether it returns an error on all its ranks. */
        boolean returnsError();
    }

    /** The kinds of step in a {@link Program}. */
    public enum StepKind {
        /** Posts a send and waits for it. */
        SEND,
        /** Posts a receive and waits for it. */
        RECV,
        /** Posts a send in a group. */
        ISEND,
        /** Posts a receive in a group. */
        IRECV,
        /** Blocks until a group has no more than the allowed number of requests pending. */
        WAIT,
        /** Blocks until {@link Program#wake} says true. */
        WAIT_ANY,
        COPY,
        REDUCE,
        /** A nested collective begins. Without data, only if it may be {@linkplain Program#abandon abandoned}. */
        ENTER,
        /** It ends. */
        LEAVE,
        /** {@link Program#started} goes on beside this program. Only in programs opened as overlapping. */
        START,
        /** Blocks until all that were started are done. Likewise. */
        WAIT_STARTED,
        /** Builds and frees a derived datatype, of as many blocks as {@link Program#bytes} says. Likewise. */
        DATATYPE,
        /** The rank stops here. */
        FAIL,
        DONE,
        /** A loop ends of which rounds were left out. Only in programs opened as overlapping, and never recorded. */
        CUT
    }

    /** Message tags. Each collective has its own, which keeps apart the messages of calls that follow one another. */
    public static final class Tag {
        /** A non-blocking call that is waited for at once; the next two are for those that go on beside other calls. */
        public static final int NON_BLOCKING = 20;

        public static final int STARTED = 21;

        /** A barrier receives from any source, and must not take a message of the one within its node. */
        static final int BARRIER_ACROSS_NODES = 23;

        /** Data that moves through mapped memory, which is no message in Open MPI. */
        public static final int MAPPED = 29;

        /** No message has it. */
        static final int CANCELLED = 30;

        /** Sparbit tags each block by its owner. Both sides post blocks in the same order, so one tag matches alike. */
        public static final int SPARBIT = 31;

        private Tag() {}

        @SuppressWarnings("EnumOrdinal") // a tag only has to differ from the others within one run
        public static int of(Collective collective) {
            return collective.ordinal();
        }
    }
}
