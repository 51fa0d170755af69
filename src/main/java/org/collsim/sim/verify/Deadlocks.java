package org.collsim.sim.verify;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Works out who waits for whom, once no rank can go on. */
final class Deadlocks {
    private Deadlocks() {}

    /** A cycle if following each rank's wait leads into one; otherwise the chain from the lowest rank that is stuck. */
    static Optional<Problem.Deadlock> find(List<PostedRequest> unmatched) {
        Map<Integer, Problem.Wait> waits = waits(unmatched);
        Set<Integer> seen = new HashSet<>();
        List<Problem.Wait> firstChain = null;
        for (Problem.Wait start : waits.values()) {
            List<Problem.Wait> chain = new ArrayList<>();
            Problem.Wait next = start;
            for (; next != null && seen.add(next.rank()); next = waits.get(next.peer())) {
                chain.add(next);
            }
            int cycleStart = chain.indexOf(next);
            if (cycleStart >= 0) {
                return Optional.of(new Problem.Deadlock(List.copyOf(chain.subList(cycleStart, chain.size())), true));
            }
            firstChain = firstChain == null ? chain : firstChain;
        }
        return firstChain == null
                ? Optional.empty()
                : Optional.of(new Problem.Deadlock(List.copyOf(firstChain), false));
    }

    /** One wait for each stuck rank: that for the lowest peer which is stuck too, if there is one. */
    private static Map<Integer, Problem.Wait> waits(List<PostedRequest> unmatched) {
        List<PostedRequest> awaited = unmatched.stream()
                .filter(request -> request.owner.awaits(request))
                .toList();
        Set<Integer> stuck = awaited.stream().map(request -> request.owner.id).collect(Collectors.toSet());
        Comparator<Problem.Wait> preferred = Comparator.comparing((Problem.Wait wait) -> !stuck.contains(wait.peer()))
                .thenComparingInt(Problem.Wait::peer);
        Map<Integer, Problem.Wait> waits = new TreeMap<>();
        for (PostedRequest request : awaited) {
            Problem.Wait wait = new Problem.Wait(request.owner.id, request.target == null, request.peer, request.bytes);
            waits.merge(wait.rank(), wait, (one, other) -> preferred.compare(one, other) <= 0 ? one : other);
        }
        return waits;
    }
}
