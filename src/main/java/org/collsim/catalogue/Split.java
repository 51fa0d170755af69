package org.collsim.catalogue;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.catalogue.SubCall.OnError;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Layout.Members;

/** Makes the sub-calls on han's two levels from what each rank would pass to them. */
final class Split {
    /** What one rank of the whole communicator passes to a sub-call. */
    interface Passing {
        Arguments of(int rank, Arguments own);
    }

    final List<SubCall> calls = new ArrayList<>();

    private final Call call;
    private final Layout layout;
    private final int size;
    private final int leaderLowRank;
    private final Communicator low;
    private final Communicator up;
    private final boolean upInNodeOrder;

    /** The ranks that have the same place in their nodes as the call's root act across nodes. */
    Split(Call call, Communicator low, Communicator up, boolean upInNodeOrder) {
        this.upInNodeOrder = upInNodeOrder;
        this.call = call;
        this.low = low;
        this.up = up;
        layout = call.layout();
        size = call.commSize();
        leaderLowRank = layout.lowRank(call.root(), size);
    }

    boolean isLeader(int rank) {
        return layout.lowRank(rank, size) == leaderLowRank;
    }

    /** One sub-call for each size of node, and one for each node whose ranks pass something else. */
    void low(Collective collective, Extent extent, OnError onError, long times, Passing passing) {
        Set<Integer> special = new TreeSet<>();
        for (int rank : specialRanks()) {
            special.add(layout.nodeOf(rank, size));
        }
        List<Integer> examined = ordinaryNodes(special);
        examined.addAll(special);
        Map<Integer, Call> bySize = new HashMap<>();
        for (int node : examined) {
            Call sub = on(layout.low(node, size), collective, leaderLowRank, passing);
            sub = sub.withLayout(new Layout(sub.commSize()));
            Call usual = bySize.putIfAbsent(sub.commSize(), sub);
            if (!sub.equals(usual)) {
                calls.add(
                        new SubCall(sub, low, extent, onError, node, times * (usual == null ? layout.nodes(size) : 1)));
            }
        }
    }

    void up(Collective collective, boolean blocking, Extent extent, OnError onError, long times, Passing passing) {
        Members leaders = layout.up(leaderLowRank, size, upInNodeOrder);
        Call sub =
                on(leaders, collective, leaders.indexOf(call.root()), passing).withLayout(new Layout(1).created());
        calls.add(new SubCall(blocking ? sub : sub.nonBlocking(), up, extent, onError, 0, times));
    }

    /** A node of each size. Under a rule there are two sizes at most, and the smaller nodes come last. */
    private List<Integer> ordinaryNodes(Set<Integer> special) {
        int nodes = layout.nodes(size);
        int atEachEnd = layout.isListed() ? nodes : special.size() + 1;
        Set<Integer> sizes = new HashSet<>();
        List<Integer> found = new ArrayList<>();
        for (int node = 0;
                node < nodes;
                node = node + 1 == atEachEnd ? Math.max(node + 1, nodes - atEachEnd) : node + 1) {
            if (!special.contains(node) && sizes.add(layout.low(node, size).size())) {
                found.add(node);
            }
        }
        return found;
    }

    private List<Integer> specialRanks() {
        List<Integer> ranks = new ArrayList<>(call.byRank().keySet());
        ranks.add(call.root());
        return ranks;
    }

    private Call on(Members members, Collective collective, int leader, Passing passing) {
        Map<Integer, Arguments> byRank = new HashMap<>();
        List<Integer> ranks = specialRanks();
        ranks.add(members.rankAt(leader));
        for (int rank : ranks) {
            if (members.indexOf(rank) >= 0) {
                byRank.put(members.indexOf(rank), passing.of(rank, call.arguments(rank)));
            }
        }
        int ordinary = members.size() - 1;
        while (ordinary > 0 && byRank.containsKey(ordinary)) {
            ordinary--;
        }
        int plain = members.rankAt(byRank.containsKey(ordinary) ? members.size() - 1 : ordinary);
        Arguments common = passing.of(plain, call.arguments(plain));
        byRank.values().removeIf(common::equals);
        return new Call(
                collective,
                members.size(),
                collective.isRooted() ? leader : 0,
                true,
                common,
                byRank,
                List.of(),
                Layout.UNKNOWN,
                true,
                call.buffers());
    }
}
