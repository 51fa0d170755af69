package org.collsim.algorithm;

import static java.util.Objects.requireNonNull;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.mpi.Outcome.MPI_ERR_TRUNCATE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import org.collsim.algorithm.Program.Data;
import org.collsim.algorithm.Rank.Dispatch;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.algorithm.Rank.Tag;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.mpi.Layout.Members;
import org.collsim.mpi.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * Records one rank's steps and plays them back. The array is a stack: the algorithm's own steps lie at the bottom, and
 * above them the current round of each loop that the rank is in. A step is one word, so that a million ranks fit in
 * memory:
 *
 * <pre>amount:27  peer+1:25  tag:5  group:2  flag:1  kind:4</pre>
 *
 * A larger amount follows in a word of its own.
 */
@SuppressWarnings("EnumOrdinal") // ordinals go into the words and straight back out
final class StepBuffer implements Rank, Program {
    private static final StepKind[] STEPS = StepKind.values();
    private static final Outcome[] OUTCOMES = Outcome.values();
    private static final int LOOP = 15;
    private static final int KIND_MASK = 15;
    private static final int FLAG = 1 << 4;
    private static final int GROUP_SHIFT = 5;
    private static final int TAG_SHIFT = 7;
    private static final int PEER_SHIFT = 12;
    private static final int AMOUNT_SHIFT = 37;
    private static final long LARGE = (1L << (Long.SIZE - AMOUNT_SHIFT)) - 1;
    private static final int INITIAL_WORDS = 8;

    /** Loops this short are cheaper to record than to defer. */
    private static final int UNROLLED_ROUNDS = 2;

    /** A round can be kept only if it defers nothing. */
    private static final int UNROLLED_TO_KEEP = 8;

    private final int wholeId;
    private final int wholeSize;

    /** The sub-communicator on which steps are being recorded, and this rank's place in it. */
    private @Nullable Members members;

    private int id;
    private int size;
    private long[] words = new long[INITIAL_WORDS];

    /** Source and target of the step at each word; null in a program without data. */
    private Data @Nullable [] operands;

    private int position;
    private int end;
    private long current;
    private int recordedTag;
    private boolean keeping;
    private @Nullable Loop running;

    /** The loops that the current round has recorded and not yet reached, from first to last. */
    private @Nullable Loop firstWaiting;

    private @Nullable Loop lastWaiting;

    /** The programs that {@link StepKind#START} steps will hand out; a step's amount is its place here. */
    private @Nullable List<@Nullable Program> starting;

    /** See {@link Program#overlapping}; null in any other program. */
    private final @Nullable IntUnaryOperator skipped;

    /** A non-blocking call on a sub-communicator, whose messages all have one tag. */
    private StepBuffer(StepBuffer caller, Dispatch nested, int tag) {
        wholeId = caller.wholeId;
        wholeSize = caller.wholeSize;
        skipped = null;
        recordOn(nested.members(wholeId));
        nested.invocation(id).run(this, tag);
    }

    StepBuffer(Invocation call, int id, boolean withData, @Nullable IntUnaryOperator skipped) {
        this.skipped = skipped;
        wholeId = id;
        wholeSize = call.size();
        recordOn(null);
        operands = withData ? new Data[2 * INITIAL_WORDS] : null;
        call.run(this);
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void useTag(int tag) {
        recordedTag = tag;
    }

    @Override
    public void send(int dest, Data outgoing) {
        post(StepKind.SEND.ordinal(), BLOCKING, dest, outgoing);
    }

    @Override
    public void sendSynchronous(int dest, Data outgoing) {
        post(StepKind.SEND.ordinal() | FLAG, BLOCKING, dest, outgoing);
    }

    @Override
    public void recv(int source, Data incoming) {
        post(StepKind.RECV.ordinal(), BLOCKING, source, incoming);
    }

    @Override
    public void isend(int dest, Data outgoing, Group group) {
        post(StepKind.ISEND.ordinal(), group.index, dest, outgoing);
    }

    @Override
    public void isendSynchronous(int dest, Data outgoing, Group group) {
        post(StepKind.ISEND.ordinal() | FLAG, group.index, dest, outgoing);
    }

    @Override
    public void irecv(int source, Data incoming, Group group) {
        post(StepKind.IRECV.ordinal(), group.index, source, incoming);
    }

    @Override
    public void swapMapped(int peer, Data offered, Data into) {
        if (operands == null) {
            copy(into, into);
            return;
        }
        int outer = recordedTag;
        recordedTag = Tag.MAPPED;
        isend(peer, offered, Group.THIRD);
        recv(peer, into);
        recordedTag = outer;
    }

    @Override
    public void irecvCancelled(int source, long bytes) {
        if (operands != null) {
            int outer = recordedTag;
            recordedTag = Tag.CANCELLED;
            irecv(source, Buffer.SPARE.first(bytes), Group.THIRD);
            recordedTag = outer;
        }
    }

    @Override
    public void awaitAllBut(int allowedPending, Group group) {
        append(StepKind.WAIT.ordinal() | group.index << GROUP_SHIFT, allowedPending);
    }

    @Override
    public void awaitUnchecked(Group group) {
        append(StepKind.WAIT.ordinal() | FLAG | group.index << GROUP_SHIFT, 0);
    }

    @Override
    public void copy(Data from, Data to) {
        if (from.bytes() > to.bytes()) {
            fail(MPI_ERR_TRUNCATE);
        } else {
            work(StepKind.COPY.ordinal(), from.bytes(), from, to);
        }
    }

    @Override
    public void buildDatatype(int blocks) {
        if (skipped != null) {
            append(StepKind.DATATYPE.ordinal(), blocks);
        }
    }

    @Override
    public void reduce(Data front, Data into) {
        work(StepKind.REDUCE.ordinal(), into.bytes(), front, into);
    }

    @Override
    public void reduceEach(int count, IntFunction<Slice> front, Slice into) {
        if (operands == null) {
            long total = into.bytes() > Long.MAX_VALUE / Math.max(1, count) ? Long.MAX_VALUE : count * into.bytes();
            work(StepKind.REDUCE.ordinal(), total, into, into);
        } else {
            repeat(count, index -> reduce(front.apply(index), into));
        }
    }

    @Override
    public void reduceBehind(Data back, Data into) {
        work(StepKind.REDUCE.ordinal() | FLAG, into.bytes(), back, into);
    }

    @Override
    public void repeat(int rounds, IntConsumer round) {
        repeatAlike(rounds, rounds, round);
    }

    @Override
    public void repeatAlike(int rounds, int edge, IntConsumer round) {
        if (rounds > (keeping ? UNROLLED_TO_KEEP : UNROLLED_ROUNDS)) {
            defer(rounds, edge, round);
            return;
        }
        for (int i = 0; i < rounds; i++) {
            round.accept(i);
        }
    }

    @Override
    public void waitAny(int window, int total, IntConsumer postFirst, IntConsumer postSecond) {
        repeat(window, postFirst);
        repeat(window, postSecond);
        if (window < total) {
            defer(2 * (total - window), Integer.MAX_VALUE, new Window(this, window, total, postFirst, postSecond));
        }
        await(Group.FIRST);
        await(Group.SECOND);
    }

    void awaitAny() {
        append(StepKind.WAIT_ANY.ordinal(), 0);
    }

    @Override
    public void call(Dispatch nested, Slice send, Slice receive) {
        int outerTag = recordedTag;
        Members outer = members;
        Members inner = nested.members(id);
        int guard = nested.mayBeAbandoned() ? FLAG : 0;
        if (operands != null || guard != 0) {
            append(StepKind.ENTER.ordinal() | guard, 0);
            keep(send, receive);
        }
        recordOn(inner == null ? outer : inner);
        if (nested.madeAs().on().isUp() && nested.madeAs().call().collective() == BARRIER) {
            nested.invocation(id).run(this, Tag.BARRIER_ACROSS_NODES);
        } else {
            nested.invocation(id).run(this);
        }
        recordOn(outer);
        if (operands != null || guard != 0) {
            append(StepKind.LEAVE.ordinal() | guard, 0);
        }
        recordedTag = outerTag;
    }

    @Override
    public void start(Dispatch nested, Slice send, Slice receive) {
        if (skipped == null) {
            call(nested, send, receive);
            return;
        }
        if (starting == null) {
            starting = new ArrayList<>();
        }
        if (!starting.contains(null)) {
            starting.add(null);
        }
        int place = starting.indexOf(null);
        int tag = Tag.STARTED + (nested.madeAs().call().collective().isReduction() ? 1 : 0);
        starting.set(place, new StepBuffer(this, nested, tag));
        append(StepKind.START.ordinal() | tag << TAG_SHIFT, place);
    }

    @Override
    public void awaitStarted() {
        if (skipped != null) {
            append(StepKind.WAIT_STARTED.ordinal(), 0);
        }
    }

    @Override
    public Program started() {
        return requireNonNull(requireNonNull(starting).set((int) bytes(), null));
    }

    private void recordOn(@Nullable Members communicator) {
        members = communicator;
        id = communicator == null ? wholeId : communicator.indexOf(wholeId);
        size = communicator == null ? wholeSize : communicator.size();
    }

    @Override
    public int abandon() {
        int left = 0;
        int entered = 0;
        for (StepKind step = next(); step != StepKind.DONE; step = next()) {
            if (step == StepKind.ENTER) {
                entered++;
            } else if (step == StepKind.LEAVE && entered > 0) {
                entered--;
            } else if (step == StepKind.LEAVE) {
                left++;
                if ((current & FLAG) != 0) {
                    return left;
                }
            }
        }
        return 0;
    }

    @Override
    public void fail(Outcome outcome) {
        append(StepKind.FAIL.ordinal(), outcome.ordinal());
    }

    private void post(int kind, int group, int peer, Data data) {
        if (peer >= size) {
            fail(CRASH); // nothing checks a peer inside the library
            return;
        }
        int whole = members == null || peer == ANY_SOURCE ? peer : members.rankAt(peer);
        append(kind | group << GROUP_SHIFT | recordedTag << TAG_SHIFT | (whole + 1L) << PEER_SHIFT, data.bytes());
        keep(data, data);
    }

    private void work(int kind, long bytes, Data source, Data target) {
        if (bytes > 0) {
            append(kind, bytes);
            keep(source, target);
        }
    }

    private void keep(Data source, Data target) {
        if (operands != null) {
            operands[2 * end - 2] = source;
            operands[2 * end - 1] = target;
        }
    }

    private void append(long header, long amount) {
        push(header | Math.min(amount, LARGE) << AMOUNT_SHIFT);
        if (amount >= LARGE) {
            push(amount);
        }
    }

    private void push(long word) {
        if (end == words.length) {
            grow();
        }
        words[end++] = word;
    }

    private void grow() {
        words = Arrays.copyOf(words, end + end / 2);
        if (operands != null) {
            operands = Arrays.copyOf(operands, 2 * words.length);
        }
    }

    private void defer(int rounds, int edge, IntConsumer round) {
        Loop loop = new Loop(rounds, edge, round, recordedTag, members);
        if (lastWaiting == null) {
            firstWaiting = loop;
        } else {
            lastWaiting.following = loop;
        }
        lastWaiting = loop;
        push(LOOP);
    }

    @Override
    public StepKind next() {
        while (true) {
            if (position < end) {
                long word = words[position++];
                int kind = (int) word & KIND_MASK;
                if (kind != LOOP) {
                    current = word;
                    if (word >>> AMOUNT_SHIFT == LARGE) {
                        position++;
                    }
                    return STEPS[kind];
                }
                enterLoop();
            } else if (running == null) {
                return StepKind.DONE;
            } else if (advance(running)) {
                return StepKind.CUT;
            }
        }
    }

    @Override
    public long touch() {
        return words[Math.min(position, words.length - 1)] + (running == null ? 0 : running.round);
    }

    @Override
    public Program cutAtLoop(int rounds, boolean before) {
        int at = 0;
        Loop loop = firstWaiting;
        for (; at < end; at += words[at] >>> AMOUNT_SHIFT == LARGE ? 2 : 1) {
            if (words[at] == LOOP && loop != null) {
                if (loop.rounds == rounds) {
                    break;
                }
                loop = loop.following;
            }
        }
        if (before) {
            end = at;
        } else {
            position = at;
            firstWaiting = loop;
        }
        return this;
    }

    private void enterLoop() {
        Loop loop = requireNonNull(firstWaiting);
        loop.outer = running;
        if (running != null && running.skipped != 0) {
            loop.skipped = Loop.WITHIN_CUT;
        } else if (skipped != null) {
            loop.skipped = skipped.applyAsInt(loop.rounds);
        }
        loop.resumeAt = position;
        loop.base = end;
        running = loop;
        firstWaiting = null;
        lastWaiting = null;
        position = end;
    }

    /** Records the next round, or leaves the loop; true if that ends one that was cut. */
    private boolean advance(Loop loop) {
        end = loop.base;
        if (loop.round < loop.rounds) {
            position = end;
            int round = loop.nextRound();
            boolean alike = round >= loop.edge && round < loop.rounds - loop.edge;
            if (alike && loop.keptEnd > 0) {
                end = loop.keptEnd;
            } else {
                record(loop, round, alike && operands == null);
            }
            return false;
        }
        position = loop.resumeAt;
        running = loop.outer;
        firstWaiting = loop.following;
        return loop.skipped > 0;
    }

    @SuppressWarnings("ReferenceEquality") // This only saves work, and runs for every round.
    private void record(Loop loop, int round, boolean toKeep) {
        recordedTag = loop.tag;
        if (members != loop.members) {
            recordOn(loop.members);
        }
        keeping = toKeep;
        loop.body.accept(round);
        keeping = false;
        loop.keptEnd = toKeep && firstWaiting == null && starting == null ? end : 0;
    }

    @Override
    public int peer() {
        return (int) (current >>> PEER_SHIFT & (1 << (AMOUNT_SHIFT - PEER_SHIFT)) - 1) - 1;
    }

    @Override
    public long bytes() {
        long amount = current >>> AMOUNT_SHIFT;
        return amount == LARGE ? words[position - 1] : amount;
    }

    @Override
    public int tag() {
        return (int) current >>> TAG_SHIFT & (1 << (PEER_SHIFT - TAG_SHIFT)) - 1;
    }

    @Override
    public int group() {
        return (int) current >>> GROUP_SHIFT & GROUPS - 1;
    }

    @Override
    public boolean synchronous() {
        return (current & FLAG) != 0;
    }

    @Override
    public boolean reducesBehind() {
        return synchronous();
    }

    @Override
    public boolean ignoresErrors() {
        return synchronous();
    }

    @Override
    public int allowedPending() {
        return (int) bytes();
    }

    @Override
    public boolean wake(int pendingFirst, int pendingSecond) {
        return ((Window) requireNonNull(running).body).refill(pendingFirst, pendingSecond);
    }

    @Override
    public Outcome failure() {
        return OUTCOMES[(int) bytes()];
    }

    @Override
    public Data source() {
        return requireNonNull(operands)[2 * position - 2];
    }

    @Override
    public Data target() {
        return requireNonNull(operands)[2 * position - 1];
    }
}
