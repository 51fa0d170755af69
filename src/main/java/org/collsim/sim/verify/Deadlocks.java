package org.collsim.sim.verify;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.collsim.sim.verify.Problem.Deadlock;
import org.collsim.sim.verify.Problem.Wait;

/** Works out who waits for whom, once no rank can go on. */
final class Deadlocks {
    private Deadlocks() {}

    /** A cycle if following each rank's wait leads into one; otherwise the chain from the lowest rank that is stuck. */
    static Optional<Deadlock> find(List<PostedRequest> unmatched) {
        Map<Integer, Wait> waits = waits(unmatched);
        Set<Integer> seen = new HashSet<>();
        List<Wait> firstChain = null;
        for (Wait start : waits.values()) {
            List<Wait> chain = new ArrayList<>();
            Wait next = start;
            for (; next != null && seen.add(next.rank()); next = waits.get(next.peer())) {
                chain.add(next);
            }
            int cycleStart = chain.indexOf(next);
            if (cycleStart >= 0) {
                return Optional.of(new Deadlock(List.copyOf(chain.subList(cycleStart, chain.size())), true));
            }
            firstChain = firstChain == null ? chain : firstChain;
        }
        return Optional.ofNullable(firstChain).map(chain -> new Deadlock(List.copyOf(chain), false));
    }

    /** One wait for each stuck rank: that for the lowest peer which is stuck too, if there is one. */
    private static Map<Integer, Wait> waits(List<PostedRequest> unmatched) {
        List<PostedRequest> awaited = unmatched.stream()
                .filter(request -> request.owner.awaits(request))
                .toList();
        Set<Integer> stuck = awaited.stream().map(request -> request.owner.id).collect(toSet());
        Comparator<Wait> preferred =
                comparing((Wait wait) -> !stuck.contains(wait.peer())).thenComparingInt(Wait::peer);
        Map<Integer, Wait> waits = new TreeMap<>();
        for (PostedRequest request : awaited) {
            Wait wait = new Wait(request.owner.id, request.target == null, request.peer, request.bytes);
            waits.merge(wait.rank(), wait, BinaryOperator.minBy(preferred));
        }
        return waits;
    }
}
