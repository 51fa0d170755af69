package org.collsim.mpi;

import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.REDUCE_SCATTER_BLOCK;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.collsim.datatype.Datatype;
import org.collsim.datatype.TypeShape;
import org.collsim.io.InputException;

/**
 * One collective call on one communicator. Start with {@link #of} and refine it with the {@code with} methods.
 *
 * @param common what a rank passes unless {@code byRank} names it
 * @param counts for a collective with uneven blocks, such as allgatherv: a pattern of element counts that
 *     repeats over the ranks, in elements of {@link #countUnitBytes()}; empty for even blocks
 * @param layout where the ranks are; if it is not known, that of the configuration holds
 * @param blocking false for the {@code MPI_I...} form, waited for at once
 */
public record Call(
        Collective collective,
        int commSize,
        int root,
        boolean commutative,
        Arguments common,
        Map<Integer, Arguments> byRank,
        List<Integer> counts,
        Layout layout,
        boolean blocking,
        BufferKind buffers) {

    /** Whether a datatype has gaps, and if so whether all ranks and both sides pass that same one. */
    public enum Gaps {
        NONE,
        ALIKE,
        DIFFERENT
    }

    public Call {
        layout.requireServes(commSize);
        if (commSize < 1) {
            throw new InputException("a communicator has at least 1 rank, not " + commSize);
        }
        requireRank("the root", root, commSize);
        byRank = Map.copyOf(byRank);
        counts = List.copyOf(counts);
        if (!byRank.isEmpty()) {
            for (int rank : byRank.keySet()) {
                requireRank("a rank", rank, commSize);
            }
        }
        if (!counts.isEmpty()) {
            if (!collective.takesCounts()) {
                throw new InputException(collective + " takes one count, not a list of them");
            }
            for (int count : counts) {
                var _ = Arguments.of(count, common.recvTypeBytes()); // checks its range
            }
        }
    }

    /** A plain call: root 0, a commutative operation, and the same arguments on every rank. */
    public static Call of(Collective collective, int commSize, int count, long typeBytes) {
        if (typeBytes < 0) {
            throw new InputException("a type size cannot be negative");
        }
        return new Call(
                collective,
                commSize,
                0,
                true,
                Arguments.of(count, typeBytes),
                Map.of(),
                List.of(),
                Layout.UNKNOWN,
                true,
                BufferKind.HOST);
    }

    /**
     * A plain call of a size as OSU counts it: one rank's block, but the whole vector for the two reduce_scatters. The
     * elements are single bytes, or 4-byte floats for a reduction of a multiple of 4.
     */
    public static Call ofBytes(Collective collective, int commSize, long bytes) {
        long typeBytes = collective.isReduction() && bytes % 4 == 0 ? 4 : 1;
        while (bytes / typeBytes > Integer.MAX_VALUE && bytes % (2 * typeBytes) == 0) {
            typeBytes *= 2;
        }
        return ofBytes(collective, commSize, bytes, typeBytes);
    }

    /** As {@link #ofBytes(Collective, int, long)}, with elements of the given size. */
    public static Call ofBytes(Collective collective, int commSize, long bytes, long typeBytes) {
        if (typeBytes < 1 || bytes % typeBytes != 0 || bytes / typeBytes > Integer.MAX_VALUE) {
            throw new InputException(
                    bytes + " bytes are not a whole number, below 2^31, of elements of " + typeBytes + " bytes");
        }
        int elements = (int) (bytes / typeBytes);
        if (!collective.isReduceScatter()) {
            return of(collective, commSize, elements, typeBytes);
        }
        int share = elements / Math.max(1, commSize);
        int rest = elements % Math.max(1, commSize);
        if (rest == 0 || collective == REDUCE_SCATTER_BLOCK) {
            return of(collective, commSize, rest == 0 ? share : share + 1, typeBytes);
        }
        if (commSize > 1 << 24) {
            throw new InputException("uneven blocks are limited to 2^24 ranks; give a count instead of a size");
        }
        Integer[] shares = new Integer[commSize];
        Arrays.fill(shares, 0, rest, share + 1);
        Arrays.fill(shares, rest, commSize, share);
        return of(collective, commSize, share + 1, typeBytes).withCounts(List.of(shares));
    }

    /** As {@link #of}, for a name such as {@code bcast} or {@code ibcast}. */
    public static Call named(String name, int commSize, int count, long typeBytes) {
        Optional<Collective> started = Collective.findNonBlocking(name);
        return started.isPresent()
                ? of(started.get(), commSize, count, typeBytes).nonBlocking()
                : of(Collective.parse(name), commSize, count, typeBytes);
    }

    public Call withRoot(int newRoot) {
        return new Call(collective, commSize, newRoot, commutative, common, byRank, counts, layout, blocking, buffers);
    }

    public Call withCommutative(boolean commutes) {
        return new Call(collective, commSize, root, commutes, common, byRank, counts, layout, blocking, buffers);
    }

    public Call withCommon(Arguments arguments) {
        return new Call(collective, commSize, root, commutative, arguments, byRank, counts, layout, blocking, buffers);
    }

    /** The same call, but one rank passes other arguments. */
    public Call withArguments(int rank, Arguments arguments) {
        Map<Integer, Arguments> changed = new HashMap<>(byRank);
        changed.put(rank, arguments);
        changed.remove(rank, common);
        return new Call(collective, commSize, root, commutative, common, changed, counts, layout, blocking, buffers);
    }

    public Call withCounts(List<Integer> pattern) {
        return new Call(collective, commSize, root, commutative, common, byRank, pattern, layout, blocking, buffers);
    }

    /** Takes the counts as those of elements of that size, and converts them to {@link #countUnitBytes()}. */
    public Call withCountsOf(long unitBytes) {
        long own = countUnitBytes();
        return own == 0 || own == unitBytes
                ? this
                : withCounts(counts.stream()
                        .map(count -> (int) Math.min(Integer.MAX_VALUE, count * unitBytes / own))
                        .toList());
    }

    public Call withLayout(Layout other) {
        return other.equals(layout)
                ? this
                : new Call(collective, commSize, root, commutative, common, byRank, counts, other, blocking, buffers);
    }

    public Call withBuffers(BufferKind kind) {
        return kind == buffers
                ? this
                : new Call(collective, commSize, root, commutative, common, byRank, counts, layout, blocking, kind);
    }

    /** The same counts, in elements of that datatype on every rank and side. Use it before {@link #inPlace()}. */
    public Call withType(Datatype type) {
        TypeShape shape = TypeShape.of(type);
        return mapArguments(own -> own.withSend(own.sendCount(), type.sizeBytes(), shape)
                .withRecv(own.recvCount(), type.sizeBytes(), shape));
    }

    /** Says that the datatypes have gaps, but not where. The outcome is then unknown; {@link #withType} gives a real one. */
    public Call withGaps(Gaps gaps) {
        return withShape(gaps == Gaps.NONE ? TypeShape.CONTIGUOUS : TypeShape.UNDESCRIBED);
    }

    Call withShape(TypeShape shape) {
        return mapArguments(own -> own.withSend(own.sendCount(), own.sendTypeBytes(), shape)
                .withRecv(own.recvCount(), own.recvTypeBytes(), shape));
    }

    private Call mapArguments(UnaryOperator<Arguments> change) {
        Map<Integer, Arguments> changed = new HashMap<>(byRank);
        changed.replaceAll((rank, own) -> change.apply(own));
        return new Call(
                collective,
                commSize,
                root,
                commutative,
                change.apply(common),
                changed,
                counts,
                layout,
                blocking,
                buffers);
    }

    /** The same call, with that layout unless it has its own. */
    public Call placed(Layout usual) {
        return layout.isKnown() || !usual.isKnown() ? this : withLayout(usual);
    }

    /** The same call in its {@code MPI_I...} form. */
    public Call nonBlocking() {
        return new Call(collective, commSize, root, commutative, common, byRank, counts, layout, false, buffers);
    }

    /** Such as {@code bcast} or {@code ibcast}. */
    public String name() {
        return (blocking ? "" : "i") + collective;
    }

    /** The same call with {@code MPI_IN_PLACE}: at the root of a rooted collective (so set that first), else on all. */
    public Call inPlace() {
        if (!collective.allowsInPlace()) {
            throw new InputException(collective + " does not take MPI_IN_PLACE");
        }
        if (collective.isRooted()) {
            return withArguments(root, arguments(root).inPlaceFor(collective));
        }
        return mapArguments(own -> own.inPlaceFor(collective));
    }

    /** What a rank passes. Where blocks are uneven, their sizes come from {@link #blockBytes(int)} instead. */
    public Arguments arguments(int rank) {
        return byRank.isEmpty() ? common : byRank.getOrDefault(rank, common);
    }

    /** What the root passes. */
    public Arguments rootArguments() {
        return arguments(root);
    }

    /** The count of a plain call; in any other, the common receive count. */
    public int count() {
        return common.recvCount();
    }

    /** The type size of a plain call; in any other, that of the common receive type. */
    public long typeBytes() {
        return common.recvTypeBytes();
    }

    /** Whether the call's own layout puts its ranks on several nodes. */
    public boolean spansNodes() {
        return layout.spansNodes(commSize);
    }

    /** Whether the ranks of each node follow one another, under the call's own layout. */
    public boolean hasConsecutiveNodes() {
        return layout.isConsecutive(commSize);
    }

    /** How many ranks share the node of rank 0, under the call's own layout. */
    public int ranksOnFirstNode() {
        return layout.low(0, commSize).size();
    }

    /** What a rank passes, with a side that MPI ignores there replaced by the other. */
    public Arguments significant(int rank) {
        Arguments own = arguments(rank);
        boolean scatter = collective.scatters();
        boolean outsider = rank != root && (scatter || collective.gathers());
        if (!outsider && !own.inPlace()) {
            return own;
        }
        return outsider == scatter ? own.ofRecvType(own.recvCount()) : own.ofSendType(own.sendCount());
    }

    /** Whether every datatype that matters is contiguous. */
    public boolean isContiguous() {
        boolean all = common.isContiguous();
        for (Arguments own : byRank.values()) {
            all &= own.isContiguous();
        }
        return all
                || distinctRanks().stream().allMatch(rank -> significant(rank).isContiguous());
    }

    /** Whether every rank passes the same arguments. */
    public boolean isUniform() {
        return byRank.isEmpty();
    }

    /** Whether all blocks have one size, so that there are no {@link #counts()}. */
    public boolean hasEvenBlocks() {
        return counts.isEmpty();
    }

    /** One rank, in ascending order, for each role and set of arguments: every other rank selects as one of these. */
    public List<Integer> distinctRanks() {
        if (isUniform() && (!collective.isRooted() || root == 0)) {
            return collective.isRooted() && commSize > 1 ? List.of(0, 1) : List.of(0);
        }
        TreeSet<Integer> ranks = new TreeSet<>(byRank.keySet());
        if (collective.isRooted()) {
            ranks.add(root);
        }
        int ordinary = 0;
        while (ranks.contains(ordinary)) {
            ordinary++;
        }
        if (ordinary < commSize) {
            ranks.add(ordinary);
        }
        return List.copyOf(ranks);
    }

    /** The bytes of one even block, which are the same on all ranks of a legal call; the whole vector for a reduce. */
    public long blockBytes() {
        return collective.scatters()
                ? arguments(root).sendBytes()
                : arguments(root).recvBytes();
    }

    /** The size as OSU counts it, and {@link #ofBytes} takes it. */
    public long osuBytes() {
        return collective == BARRIER
                ? 0
                : collective.isReduceScatter()
                        ? sumOfRecvCounts(0) * arguments(0).recvTypeBytes()
                        : blockBytes();
    }

    /** The size of the elements that {@link #counts()} counts: the root's in gatherv and scatterv, else the common receive type. */
    public long countUnitBytes() {
        Arguments own = collective.isRooted() ? arguments(root) : common;
        return Math.max(0, collective.scatters() ? own.sendTypeBytes() : own.recvTypeBytes());
    }

    /** The elements in so many blocks from the first on. The pattern of counts goes on past the last rank. */
    public long elementsBefore(long blocks) {
        if (counts.isEmpty()) {
            return blocks
                    * (collective.scatters()
                            ? arguments(root).sendCount()
                            : arguments(root).recvCount());
        }
        long periods = blocks / counts.size();
        long rest = blocks % counts.size();
        long sum = 0;
        for (int i = 0; i < counts.size(); i++) {
            sum += counts.get(i) * (i < rest ? periods + 1 : periods);
        }
        return sum;
    }

    /** The bytes that belong to a rank, in allgatherv and reduce_scatter too. */
    public long blockBytes(int rank) {
        return counts.isEmpty() ? blockBytes() : counts.get(rank % counts.size()) * countUnitBytes();
    }

    /** The bytes that one rank sends to another in an alltoall(v): symmetric, so that it is legal in place too. */
    public long blockBytes(int from, int to) {
        return counts.isEmpty() ? blockBytes() : blockBytes((int) (((long) from + to) % counts.size()));
    }

    /** The sum of the array of receive counts as a rank passes it to allgatherv or reduce_scatter. */
    public long sumOfRecvCounts(int rank) {
        Arguments own = arguments(rank);
        if (counts.isEmpty()) {
            return (long) own.recvCount() * commSize;
        }
        long sum = elementsBefore(commSize);
        return own.recvTypeBytes() <= 0 || own.recvTypeBytes() == countUnitBytes()
                ? sum
                : sum * countUnitBytes() / own.recvTypeBytes();
    }

    private static void requireRank(String what, int rank, int commSize) {
        if (rank < 0 || rank >= commSize) {
            throw new InputException(what + " must be from 0 to " + (commSize - 1) + ", not " + rank);
        }
    }
}
