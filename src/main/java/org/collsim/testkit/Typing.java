package org.collsim.testkit;

import static org.collsim.mpi.Collective.BCAST;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import org.collsim.datatype.Datatype;
import org.collsim.datatype.TypeShape;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;

/** How a drawn call describes its data: the datatypes of both sides, on the root and on the other ranks. */
record Typing(List<SideType> sides, Spread spread) {
    /** @param grouping the number of the call's elements that one element of this side's type holds */
    record SideType(DerivedType family, int spacing, int grouping) {}

    /** Which of the sides are used. */
    enum Spread {
        ONE_TYPE,
        SEND_AND_RECEIVE,
        EACH_ITS_OWN
    }

    static Arbitrary<Typing> any() {
        Arbitrary<SideType> sides = Combinators.combine(
                        Arbitraries.of(DerivedType.class),
                        Arbitraries.of(1, 2, 3, 4, 5),
                        Arbitraries.of(1, 1, 1, 2, Integer.MAX_VALUE))
                .as(SideType::new);
        return Combinators.combine(sides.list().ofSize(4), Arbitraries.of(Spread.class))
                .as(Typing::new);
    }

    /** The same legal call in derived types. One whose types do not consist of ints stays as it is. */
    Call apply(Call call) {
        Collective collective = call.collective();

        if (!call.isContiguous()
                || call.distinctRanks().stream()
                        .map(call::significant)
                        .anyMatch(own -> !isOfInts(own.sendTypeBytes()) || !isOfInts(own.recvTypeBytes()))) {
            return call;
        }
        boolean differs = !collective.isReduction() && spread != Spread.ONE_TYPE;
        int receiving = differs && collective.hasTwoSides() ? 1 : 0;
        int onRoot = differs && (spread == Spread.EACH_ITS_OWN || collective == BCAST) ? 2 : 0;
        Call typed = call.withCommon(typed(call, call.common(), 0, receiving));
        for (int rank : call.byRank().keySet()) {
            typed = typed.withArguments(rank, typed(call, call.arguments(rank), 0, receiving));
        }
        return typed.withArguments(call.root(), typed(call, call.arguments(call.root()), onRoot, receiving));
    }

    private static boolean isOfInts(long typeBytes) {
        return typeBytes > 0 && typeBytes % 4 == 0 && typeBytes <= 1 << 16;
    }

    private Arguments typed(Call call, Arguments own, int first, int receiving) {
        Collective collective = call.collective();
        // A buffer holds one block or all; a type that both sides or all ranks use must fit the larger.
        boolean shared = receiving == 0;

        boolean all = collective.hasBlockPerRank();
        boolean scatter = collective.scatters();
        Arguments sent = side(
                call, own.ofSendType(own.sendCount()), first, all && (shared || collective.exchanges() || scatter));
        Arguments received =
                side(call, own.ofRecvType(own.recvCount()), first + receiving, all && (shared || !scatter));
        return own.withSend(sent.sendCount(), sent.sendTypeBytes(), sent.sendShape())
                .withRecv(received.recvCount(), received.recvTypeBytes(), received.recvShape());
    }

    private Arguments side(Call call, Arguments plain, int index, boolean allBlocks) {
        int count = plain.recvCount();
        if (!isOfInts(plain.recvTypeBytes()) || count == 0) {
            return plain;
        }
        SideType side = sides.get(index);
        int grouping = Math.min(count, side.grouping);
        if (spread == Spread.ONE_TYPE
                || call.collective().isReduction()
                || !call.counts().isEmpty()
                || count % grouping != 0
                || !isOfInts(grouping * plain.recvTypeBytes())) {
            grouping = 1;
        }
        int elements = count / grouping;
        Datatype type = side.family.of(
                (int) (grouping * plain.recvTypeBytes() / 4),
                side.spacing,
                (long) elements * (allBlocks ? call.commSize() : 1));
        return Arguments.of(elements, type.sizeBytes(), TypeShape.of(type));
    }
}
