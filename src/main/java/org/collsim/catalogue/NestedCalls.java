package org.collsim.catalogue;

import static org.collsim.catalogue.SubCall.Extent.ALL_BLOCKS;
import static org.collsim.catalogue.SubCall.Extent.BLOCK;
import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.mpi.Collective.GATHERV;
import static org.collsim.mpi.Collective.REDUCE;
import static org.collsim.mpi.Collective.SCATTER;
import static org.collsim.mpi.Collective.SCATTERV;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.collsim.catalogue.SubCall.OnError;
import org.collsim.datatype.TypeShape;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;

/** The collectives that tuned's algorithms call. All that have a root use rank 0. */
final class NestedCalls {
    private NestedCalls() {}

    /** The calls in the order they are made. */
    static List<SubCall> of(Choice executed, Call call) {
        int size = call.commSize();
        return switch (executed.algorithm()) {
            case ALLGATHER_LINEAR ->
                List.of(
                        SubCall.of(derive(call, GATHER, own -> own, NestedCalls::sendsOwnBlock), BLOCK),
                        SubCall.of(derive(call, BCAST, own -> allBlocks(own, size)), ALL_BLOCKS));
            case ALLGATHERV_DEFAULT -> {
                Arguments whole = asOneElement(call.sumOfRecvCounts(0), call.arguments(0));
                yield List.of(
                        uneven(call, derive(call, GATHERV, own -> own, NestedCalls::sendsOwnBlock)),
                        SubCall.of(derive(call, BCAST, own -> whole), ALL_BLOCKS, OnError.IGNORED));
            }
            case ALLREDUCE_NONOVERLAPPING ->
                List.of(
                        SubCall.of(derive(call, REDUCE, own -> own, NestedCalls::apart), BLOCK),
                        ofOneBlock(call, BCAST));
            case ALLREDUCE_ALLGATHER_REDUCE -> List.of(ofOneBlock(call, ALLGATHER));
            case REDUCE_SCATTER_NON_OVERLAPPING -> {
                Arguments vector = vector(call.sumOfRecvCounts(0), call.arguments(0));
                yield List.of(
                        SubCall.of(
                                derive(call, REDUCE, own -> vector.withInPlace(own.inPlace()), own -> vector),
                                ALL_BLOCKS),
                        uneven(
                                call,
                                derive(
                                        call,
                                        SCATTERV,
                                        own -> own.inPlace() ? own.inPlaceFor(SCATTERV) : own,
                                        NestedCalls::apart)));
            }
            case REDUCE_SCATTER_BLOCK_BASIC_LINEAR ->
                reducesBlockByBlock(call)
                        ? List.of(ofOneBlock(call, REDUCE))
                        : List.of(
                                SubCall.of(
                                        derive(call, REDUCE, own -> vector((long) own.recvCount() * size, own)),
                                        ALL_BLOCKS),
                                ofOneBlock(call, SCATTER));
            default -> List.of();
        };
    }

    private static SubCall ofOneBlock(Call outer, Collective inner) {
        return SubCall.of(derive(outer, inner, NestedCalls::apart), BLOCK);
    }

    /** A gatherv or scatterv with its caller's blocks. */
    private static SubCall uneven(Call outer, Call inner) {
        return SubCall.of(inner.withCounts(outer.counts()).withCountsOf(outer.countUnitBytes()), BLOCK);
    }

    /** Whether linear reduce_scatter_block, with too many elements for one reduce, calls one for each block instead. */
    public static boolean reducesBlockByBlock(Call call) {
        return call.sumOfRecvCounts(0) > Integer.MAX_VALUE;
    }

    private static Arguments apart(Arguments own) {
        return own.withInPlace(false);
    }

    private static Arguments sendsOwnBlock(Arguments own) {
        return own.inPlace() ? own.ofRecvType(own.recvCount()) : own;
    }

    /** A count that would not fit in 32 bits is kept, and the datatype grows instead. */
    private static Arguments allBlocks(Arguments own, int size) {
        long count = (long) own.recvCount() * size;
        return count < Integer.MAX_VALUE
                ? capped(count, own.recvTypeBytes(), own.recvShape())
                : capped(own.recvCount(), bytes(size, own.recvTypeBytes()), own.recvShape());
    }

    /** A call has 32-bit counts, so a longer vector stands as one element of its whole size. */
    private static Arguments vector(long count, Arguments own) {
        return count <= Integer.MAX_VALUE
                ? capped(count, own.recvTypeBytes(), own.recvShape())
                : asOneElement(count, own);
    }

    /** The element's own layout is left out. No bug of the algorithms that get it depends on that. */
    private static Arguments asOneElement(long count, Arguments own) {
        return Arguments.of(1, bytes(count, own.recvTypeBytes()));
    }

    /** Bytes past 2^63-1 cannot exist, and select as that many do. */
    private static long bytes(long count, long typeBytes) {
        return typeBytes > 0 && count > Long.MAX_VALUE / typeBytes ? Long.MAX_VALUE : count * Math.max(0, typeBytes);
    }

    private static Arguments capped(long count, long typeBytes, TypeShape shape) {
        return Arguments.of((int) count, Math.min(typeBytes, Long.MAX_VALUE / Math.max(1, count)), shape);
    }

    private static Call derive(Call outer, Collective inner, UnaryOperator<Arguments> onEveryRank) {
        return derive(outer, inner, onEveryRank, onEveryRank);
    }

    private static Call derive(
            Call outer, Collective inner, UnaryOperator<Arguments> onRoot, UnaryOperator<Arguments> onOthers) {
        Arguments common = onOthers.apply(outer.common());
        Map<Integer, Arguments> byRank = new HashMap<>(outer.byRank());
        byRank.replaceAll((rank, own) -> onOthers.apply(own));
        byRank.put(0, onRoot.apply(outer.arguments(0)));
        byRank.values().removeIf(common::equals);
        return new Call(
                inner,
                outer.commSize(),
                0,
                outer.commutative() || !inner.isReduction(),
                common,
                byRank,
                List.of(),
                outer.layout(),
                true,
                outer.buffers());
    }
}
