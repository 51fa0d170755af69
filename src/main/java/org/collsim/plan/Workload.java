package org.collsim.plan;

import static java.util.Comparator.comparingInt;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.REDUCE_SCATTER;
import static org.collsim.mpi.Collective.REDUCE_SCATTER_BLOCK;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.collsim.estimate.RankCounts;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.profile.Profile.ProfiledCalls;

/** The rank counts and sizes of a campaign: the whole grid, or the part of it around an application's calls. */
final class Workload {
    private Workload() {}

    /** For each communicator, which a barrier on it stands for, the weight of each size. The sizes are consecutive powers of two, or 0 for barrier. */
    static Map<Call, NavigableMap<Long, Double>> of(
            PlanOptions options, Collective collective, Layout usual, List<String> notes) {
        Map<Call, NavigableMap<Long, Double>> grid = new TreeMap<>(
                comparingInt(Call::commSize).thenComparingInt(on -> on.layout().nodes(on.commSize())));
        if (options.scope().profile().isEmpty()) {
            for (int ranks : options.ranks()) {
                long least = least(options, collective, ranks);
                spread(
                        grid,
                        Call.of(BARRIER, ranks, 0, 0).withLayout(usual),
                        least,
                        collective == BARRIER ? 0 : options.maxBytes(),
                        1);
            }
            return grid;
        }
        List<ProfiledCalls> rows = options.scope().profiled();
        boolean timed = rows.stream().allMatch(row -> row.totalMicros().isPresent());
        ToDoubleFunction<ProfiledCalls> share = row -> timed ? row.totalMicros().orElseThrow() : row.calls();
        double total =
                Math.max(Double.MIN_NORMAL, rows.stream().mapToDouble(share).sum());
        for (ProfiledCalls row : rows) {
            for (Call call : row.call().collective() == collective ? row.samples() : List.<Call>of()) {
                long bytes = call.osuBytes();
                if (bytes > options.maxBytes()) {
                    notes.add(collective + " is timed only up to " + Sizes.format(options.maxBytes()));
                }
                double weight = share.applyAsDouble(row) / total / row.samples().size();
                for (int ranks : options.ranks().isEmpty() ? List.of(call.commSize()) : options.ranks()) {
                    long least = least(
                            options,
                            collective,
                            RankCounts.checked(List.of(ranks)).getFirst());
                    long below = Math.max(least, Long.highestOneBit(Math.min(bytes, options.maxBytes())));
                    long above = below < bytes && 2 * below <= options.maxBytes() ? 2 * below : below;
                    spread(
                            grid,
                            Call.of(BARRIER, ranks, 0, 0)
                                    .withLayout(
                                            ranks == call.commSize()
                                                    ? call.layout().or(usual)
                                                    : usual),
                            below,
                            above,
                            rows.size() * weight / (above > below ? 2 : 1));
                }
            }
        }
        grid.values().forEach(weights -> {
            for (long bytes = weights.firstKey(); bytes < weights.lastKey(); bytes *= 2) {
                weights.putIfAbsent(bytes, 0.0);
            }
        });
        return grid;
    }

    private static void spread(Map<Call, NavigableMap<Long, Double>> grid, Call on, long from, long to, double each) {
        for (long bytes = from; bytes <= to; bytes = Math.max(1, 2 * bytes)) {
            grid.computeIfAbsent(on, _ -> new TreeMap<>()).merge(bytes, each, Double::sum);
        }
    }

    /** The smallest size at which the benchmark gives every rank an element. */
    private static long least(PlanOptions options, Collective collective, int ranks) {
        if (collective == REDUCE_SCATTER_BLOCK) {
            return Float.BYTES * Long.highestOneBit(options.suite() != Suite.IMB ? 2L * ranks - 1 : ranks);
        }
        if (collective == REDUCE_SCATTER && options.suite() == Suite.IMB) {
            return Float.BYTES * Long.highestOneBit(ranks);
        }
        return collective == BARRIER ? 0 : collective.isReduction() ? Float.BYTES : 1;
    }
}
