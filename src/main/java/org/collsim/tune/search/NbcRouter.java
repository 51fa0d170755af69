package org.collsim.tune.search;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.collsim.check.safety.Safety;
import org.collsim.mca.NbcBasicParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.profile.Profile.ProfiledCalls;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.timings.Measurements;
import org.collsim.timings.Measurements.NonBlockingTime;
import org.collsim.tune.TuneOptions;

/**
 * Chooses libnbc's algorithms for a program's non-blocking calls. A parameter holds for all sizes and communicators, so it is set
 * only if the program's calls as a whole gain from it.
 */
public record NbcRouter(Configuration site, Measurements timings, TuneOptions options) {
    public Map<String, String> parameters() {
        Map<String, String> parameters = new TreeMap<>();
        options.scope().profile().stream()
                .flatMap(profile -> profile.nonBlocking().stream())
                .collect(groupingBy(row -> row.call().collective()))
                .forEach((collective, rows) -> {
                    String name = NbcBasicParameters.algorithmName(collective);
                    IntStream.range(
                                    1,
                                    NbcBasicParameters.enumerators(site.release(), collective)
                                            .size())
                            .boxed()
                            .filter(id ->
                                    share(rows, id) < 1 - options.price() && isSafe(site.with(name, "" + id), rows))
                            .min(comparingDouble(id -> share(rows, id)))
                            .ifPresent(id -> parameters.put(name, "" + id));
                });
        return parameters;
    }

    /** The time with an algorithm as a share of the default's: its slowest run against the default's fastest. NaN if one is missing. */
    private double share(List<ProfiledCalls> rows, int id) {
        double before = 0;
        double after = 0;
        for (ProfiledCalls row : rows) {
            double weight = row.totalMicros().orElse((double) row.calls());
            DoubleSummaryStatistics forced = micros(row.call(), id);
            DoubleSummaryStatistics usual = micros(row.call(), 0);
            before += weight;
            after += Math.min(forced.getCount(), usual.getCount()) < 2
                    ? Double.NaN
                    : weight * forced.getMax() / usual.getMin();
        }
        return after / before;
    }

    private DoubleSummaryStatistics micros(Call call, int id) {
        return timings.nonBlocking().stream()
                .filter(each -> each.collective() == call.collective()
                        && each.ranks() == call.commSize()
                        && each.algorithm() == id
                        && each.bytes() == Math.max(Float.BYTES, Long.highestOneBit(call.osuBytes())))
                .mapToDouble(NonBlockingTime::micros)
                .summaryStatistics();
    }

    /** Han makes non-blocking calls across nodes, so the parameter must also leave the program's blocking calls as they were timed. */
    private boolean isSafe(Configuration changed, List<ProfiledCalls> rows) {
        Safety safety = new Safety(site, options.scope());
        Selector before = Selector.of(site);
        Selector after = Selector.of(changed);
        return rows.stream().allMatch(row -> safety.broken(after, row.call()).isEmpty())
                && options.scope().profiled().stream()
                        .map(ProfiledCalls::call)
                        .allMatch(call -> CallTree.of(after, call)
                                .algorithms()
                                .equals(CallTree.of(before, call).algorithms()))
                && safety.broken(changed, Collective.ALL).isEmpty();
    }
}
