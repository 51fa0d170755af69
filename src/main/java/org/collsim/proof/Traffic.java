package org.collsim.proof;

import static java.util.stream.Collectors.toSet;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Outcome.OK;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.select.Configuration;
import org.collsim.sim.Execution;
import org.collsim.sim.verify.EagerLimits;
import org.collsim.sim.verify.Verifier;
import org.collsim.sim.verify.Verifier.Observer;

/** What each rank sends to each other, without the small messages that a benchmark itself may send between calls. */
record Traffic(Map<RankPair, Flow> flows) {
    /** The most that a stray message is taken to hold. */
    private static final long STRAY_BYTES = 256;

    record RankPair(int from, int to) {}

    record Flow(long messages, long bytes) {
        static final Flow NONE = new Flow(0, 0);

        /** Less so many messages of a bucket, of which the first holds empty ones and each later one a power of two. */
        Flow without(long count, int bucket) {
            return new Flow(messages - count, bytes - count * ((1L << bucket) / 2));
        }

        Flow plus(Flow other) {
            return new Flow(messages + other.messages, bytes + other.bytes);
        }
    }

    /** Of one call; empty unless it ends well and is small enough to follow. */
    static Optional<Traffic> of(Configuration configuration, Execution execution) {
        if (Verifier.pastLimit(execution).isPresent()) {
            return Optional.empty();
        }
        Map<RankPair, Flow> flows = new HashMap<>();
        int ignored = ignoredBuckets(execution.call());
        Observer counter = (rank, kind, peer, bytes, round) -> {
            if (kind == StepKind.SEND || kind == StepKind.ISEND) {
                int bucket = Long.SIZE - Long.numberOfLeadingZeros(bytes);
                Flow message = new Flow(1, bytes);
                flows.merge(
                        new RankPair(rank, peer), bucket < ignored ? message.without(1, bucket) : message, Flow::plus);
            }
        };
        Set<Outcome> outcomes = Verifier.verify(execution, EagerLimits.of(configuration), counter)
                .possible();
        return outcomes.equals(Set.of(OK)) ? Optional.of(new Traffic(flows)) : Optional.empty();
    }

    /** How many of the histogram's first buckets are left out: barriers, and beside large calls also single numbers. */
    static int ignoredBuckets(Call call) {
        return call.collective() == BARRIER ? 0 : call.blockBytes() < 1024 ? 1 : 5;
    }

    /** What set-up and statistics may add on one route. Each new communicator may take a turn round a ring. */
    private static long strayMessages(int commSize) {
        return 64 + 4L * commSize;
    }

    /** How often to make a call, so that its messages stand out from the stray ones. */
    static long iterations(int commSize) {
        return 3 * strayMessages(commSize);
    }

    /** Whether what these senders were seen to send is many such calls, and stray messages. */
    boolean explains(Traffic seen, Set<Integer> senders, int commSize) {
        long stray = strayMessages(commSize);
        double fewestCalls = 2.0 * stray;
        double mostCalls = Double.POSITIVE_INFINITY;
        for (RankPair route : routesWith(seen)) {
            if (senders.contains(route.from)) {
                Flow each = flows.getOrDefault(route, Flow.NONE);
                Flow all = seen.flows.getOrDefault(route, Flow.NONE);
                // Where a call sends nothing, the division makes any excess need infinitely many calls.
                fewestCalls = Math.max(fewestCalls, calls(all.messages - stray, each.messages));
                fewestCalls = Math.max(fewestCalls, calls(all.bytes - stray * STRAY_BYTES, each.bytes));
                if (each.messages > 0) {
                    mostCalls = Math.min(mostCalls, calls(all.messages, each.messages));
                }
                if (each.bytes > 0) {
                    mostCalls = Math.min(mostCalls, calls(all.bytes, each.bytes));
                }
            }
        }
        return Double.isFinite(mostCalls) && fewestCalls <= mostCalls;
    }

    private Set<RankPair> routesWith(Traffic other) {
        Set<RankPair> routes = new HashSet<>(flows.keySet());
        routes.addAll(other.flows.keySet());
        return routes;
    }

    private static double calls(long total, long each) {
        return total <= 0 ? 0 : (double) total / each;
    }

    /** Whether a run of either could not be taken for one of the other, even at two thirds of its length. */
    boolean differsVisiblyFrom(Traffic other, int commSize) {
        Set<Integer> senders = routesWith(other).stream().map(RankPair::from).collect(toSet());
        long calls = iterations(commSize) * 2 / 3 + 1;
        return !explains(other.times(calls), senders, commSize) && !other.explains(times(calls), senders, commSize);
    }

    Traffic times(long calls) {
        Map<RankPair, Flow> all = new HashMap<>();
        flows.forEach((route, flow) -> all.put(route, new Flow(flow.messages * calls, flow.bytes * calls)));
        return new Traffic(all);
    }

    /** Whether no route has more than stray messages. */
    boolean isQuiet(int commSize) {
        return flows.values().stream().allMatch(flow -> flow.messages <= strayMessages(commSize));
    }
}
