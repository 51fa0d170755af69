package org.collsim.catalogue;

import static org.collsim.catalogue.SubCall.Extent.SET_UP;
import static org.collsim.catalogue.SubCall.OnError.CRASHES;
import static org.collsim.catalogue.SubCall.OnError.HAN_LEAVES;
import static org.collsim.catalogue.SubCall.OnError.HARMLESS;
import static org.collsim.catalogue.SubCall.OnError.MISLEADS;
import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;

import java.util.List;
import java.util.stream.IntStream;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.catalogue.SubCall.OnError;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;

/** The collectives by which han splits a communicator and learns its layout, and what it makes of an error in each. */
final class HanSetUp {
    private static final int INT_BYTES = 4;

    private final Release release;
    private final HanChoice choice;
    private final Call call;
    private final Layout layout;
    private final int size;
    private final boolean checked;
    private final boolean extended;
    private final Split split;

    HanSetUp(Release release, HanChoice choice, Call call) {
        this.release = release;
        this.choice = choice;
        this.call = call;
        layout = call.layout();
        size = call.commSize();
        checked = !choice.usesOlderCommunicators() && release.has(HanTrait.SELECTS_AT_EACH_LEVEL);
        extended = release.has(HanTrait.EXTENDED);
        HanChoice first = new HanChoice(choice.collective(), choice.algorithm(), 0, 0, 0);
        split = new Split(
                Call.of(BARRIER, size, 0, 0).withLayout(layout), first.low(release), first.up(release), extended);
    }

    List<SubCall> calls() {
        // Without the fullest node's size, a rank that is alone on its node leaves han by itself.
        boolean someAlone = layout.nodes(size) < size && layout.up(1, size).size() < layout.nodes(size);
        whole(ALLREDUCE, 1, someAlone ? MISLEADS : HARMLESS, 1);
        if (layout.nodes(size) == size) {
            return split.calls;
        }
        int pairs = choice.usesOlderCommunicators() ? 2 : 1;
        whole(
                ALLREDUCE,
                release.has(HanTrait.SELECTS_AT_EACH_LEVEL) ? 6 : 4,
                CRASHES,
                extended ? 2 * pairs - 1 : pairs);
        whole(ALLGATHER, 2, CRASHES, pairs);
        whole(ALLGATHER, 1, call.collective().isRooted() && layout.isEven(size) ? MISLEADS : HARMLESS, 1);
        if (extended && choice.usesOlderCommunicators()) {
            whole(ALLREDUCE, 1, CRASHES, 1);
        }
        if (choice.needsEvenNodes()) {
            learnLayout();
        }
        return split.calls;
    }

    private void learnLayout() {
        boolean even = layout.isEven(size);
        boolean consecutive = layout.isConsecutive(size);
        // Without this one, each node goes by itself: it takes all for even, and for as consecutive as it is.
        boolean lucky = even
                ? consecutive || noNodeIsConsecutive()
                : consecutive && call.root() == 0 && !call.collective().hasTwoSides();
        split.up(
                ALLREDUCE,
                true,
                SET_UP,
                lucky ? HARMLESS : MISLEADS,
                1,
                (rank, own) -> ints(extended ? 4 : 3).withInPlace(true));
        if (even && !consecutive) {
            split.up(
                    ALLGATHER,
                    false,
                    SET_UP,
                    MISLEADS,
                    1,
                    (rank, own) -> ints(layout.low(0, size).size()));
        }
        // A rank that hears nothing takes the nodes for uneven, and needs the table only to reorder as a root.
        split.low(BCAST, SET_UP, even ? MISLEADS : HARMLESS, 1, (rank, own) -> ints(extended ? 3 : 2));
        if (even) {
            boolean reorders = !consecutive && call.collective().hasTwoSides() && layout.lowRank(call.root(), size) > 0;
            split.low(
                    BCAST,
                    SET_UP,
                    reorders ? MISLEADS : HARMLESS,
                    1,
                    (rank, own) -> ints((int) Math.min(Integer.MAX_VALUE, 2L * size)));
        }
    }

    private boolean noNodeIsConsecutive() {
        return IntStream.range(0, layout.isListed() ? layout.nodes(size) : 1)
                .mapToObj(node -> layout.low(node, size))
                .allMatch(low -> low.rankAt(low.size() - 1) - low.rankAt(0) >= low.size());
    }

    private void whole(Collective collective, int count, OnError unchecked, int times) {
        Call sub = Call.of(collective, size, count, INT_BYTES).withLayout(layout);
        split.calls.add(new SubCall(
                collective == ALLREDUCE ? sub.inPlace() : sub,
                Communicator.WITHOUT_HAN,
                SET_UP,
                checked ? HAN_LEAVES : extended ? OnError.REVOKES : unchecked,
                0,
                times));
    }

    private static Arguments ints(int count) {
        return Arguments.of(count, INT_BYTES);
    }
}
