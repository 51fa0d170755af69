package org.collsim.algorithm;

import static org.collsim.algorithm.Slice.Buffer.RECEIVE;
import static org.collsim.algorithm.Slice.Buffer.SEND;

import java.util.List;
import org.collsim.algorithm.Rank.Dispatch;
import org.collsim.algorithm.Rank.Tag;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.release.Trait;
import org.collsim.release.trait.MessageTrait;

/** An algorithm with the arguments that it is given. All ranks that pass the same arguments share one. */
public final class Invocation {
    private final Algorithm algorithm;
    private final Release release;
    private final SelectedAlgorithm selected;
    private final Call call;
    private final Arguments arguments;
    private final List<? extends Dispatch> nested;
    private final Blocks blocks;
    private final Blocks sendBlocks;
    private final Blocks segments;

    /** {@code nested} holds the catalogue's nested calls of this algorithm, in order. */
    public Invocation(
            Algorithm algorithm,
            Release release,
            SelectedAlgorithm selected,
            Call call,
            Arguments arguments,
            List<? extends Dispatch> nested) {
        this.selected = selected;
        this.release = release;
        this.algorithm = algorithm;
        this.call = call;
        this.arguments = arguments;
        this.nested = nested;
        segments = Blocks.atMost(selected.elementsPerSegment(count(), typeBytes()), count(), typeBytes());
        if (call.counts().isEmpty()) {
            blocks = Blocks.even(call.commSize(), arguments.recvCount(), typeBytes());
            sendBlocks = Blocks.even(call.commSize(), arguments.sendCount(), Math.max(0, arguments.sendTypeBytes()));
        } else {
            blocks = Blocks.repeating(call.commSize(), call.counts(), call.countUnitBytes());
            sendBlocks = blocks;
        }
    }

    void run(Rank rank) {
        run(rank, call.blocking() ? Tag.of(call.collective()) : Tag.NON_BLOCKING);
    }

    void run(Rank rank, int tag) {
        rank.useTag(tag);
        algorithm.run(rank, this);
    }

    public long estimatedMessages() {
        return algorithm.messages(this);
    }

    public Release release() {
        return release;
    }

    public boolean has(Trait trait) {
        return release.has(trait);
    }

    public SelectedAlgorithm selected() {
        return selected;
    }

    /** The same, if it is one of tuned's. */
    public Choice choice() {
        return (Choice) selected;
    }

    public Call call() {
        return call;
    }

    public Arguments arguments() {
        return arguments;
    }

    public Dispatch nested(int index) {
        return nested.get(index);
    }

    public List<? extends Dispatch> nested() {
        return nested;
    }

    /** The messages of the nested calls. */
    public long nestedMessages() {
        long messages = 0;
        for (Dispatch inner : nested) {
            messages = (long)
                    Math.min(Long.MAX_VALUE, messages + (double) inner.madeAs().times() * inner.estimatedMessages());
        }
        return messages;
    }

    public int size() {
        return call.commSize();
    }

    public int root() {
        return call.root();
    }

    public boolean commutative() {
        return call.commutative();
    }

    public boolean inPlace() {
        return arguments.inPlace();
    }

    /** The count of a bcast or a reduction, or else the receive count. */
    public int count() {
        return arguments.recvCount();
    }

    public long typeBytes() {
        return Math.max(0, arguments.recvTypeBytes());
    }

    /** One block for each rank, by the receive arguments. */
    public Blocks blocks() {
        return blocks;
    }

    /** One block for each rank, by the send arguments. */
    public Blocks sendBlocks() {
        return sendBlocks;
    }

    /** The vector cut by the choice's segment size. */
    public Blocks segments() {
        return segments;
    }

    /** The buffer that holds a reduction's operand. */
    public Buffer inputBuffer() {
        return inPlace() ? RECEIVE : SEND;
    }

    /** The operand of a reduction whose result is as long. */
    public Slice input() {
        return inputBuffer().first(arguments.recvBytes());
    }

    /** The vector of a bcast, the result of a reduction, or a rank's share of a scatter. */
    public Slice output() {
        return RECEIVE.first(arguments.recvBytes());
    }

    /** A rank's place in the receive buffer of a gather or an allgather. */
    public Slice block(int rank) {
        return blocks.slice(RECEIVE, rank);
    }

    /** What a rank gives to a gather or an allgather. */
    public Slice contribution(int rank) {
        return inPlace() ? block(rank) : SEND.first(sendBlocks.bytes(rank));
    }

    /** Where a rank's block of a reduce_scatter ends up. */
    public Slice share(int rank) {
        return RECEIVE.first(blocks.bytes(rank));
    }

    /** Whether basic's gatherv and scatterv post a message for a block. */
    public boolean basicMoves(Blocks of, int rank) {
        return (has(MessageTrait.BASIC_SKIPS_EMPTY_TYPES) ? of.bytes(rank) : of.elements(rank)) > 0;
    }

    /** Copies unless the rank passed {@code MPI_IN_PLACE}, which says that the data is there already. */
    public void place(Rank rank, Slice from, Slice to) {
        if (!inPlace()) {
            rank.copy(from, to);
        }
    }
}
