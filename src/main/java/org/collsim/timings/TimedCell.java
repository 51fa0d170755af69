package org.collsim.timings;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;
import static org.collsim.mpi.Collective.BARRIER;

import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;

/**
 * The times that may be compared with each other: one call, one job and layout, one metric.
 *
 * @param bytes the size as OSU counts it: one rank's block, but the whole vector of a reduction; 0 for barrier
 * @param typeBytes the size of an element, or 0 if the benchmark did not say
 */
public record TimedCell(
        Collective collective,
        int ranks,
        long bytes,
        long typeBytes,
        Conditions conditions,
        Metric metric,
        SortedMap<TimedChoice, Times> times) {

    public TimedCell {
        times = Collections.unmodifiableSortedMap(times);
    }

    /** The call that the benchmark made, on the layout that the timings state. */
    public Call call() {
        return call(Layout.UNKNOWN);
    }

    /** The same, with what they do not state taken from the usual layout. */
    public Call call(Layout usual) {
        return unplaced().withLayout(conditions.layout(ranks, usual)).withBuffers(conditions.bufferKind());
    }

    private Call unplaced() {
        if (collective == BARRIER) {
            return Call.of(collective, ranks, 0, 0);
        }
        return typeBytes == 0 || bytes % typeBytes != 0 || bytes / typeBytes > Integer.MAX_VALUE
                ? Call.ofBytes(collective, ranks, bytes)
                : Call.ofBytes(collective, ranks, bytes, typeBytes);
    }

    public TimedCell withTimes(SortedMap<TimedChoice, Times> others) {
        return new TimedCell(collective, ranks, bytes, typeBytes, conditions, metric, others);
    }

    /** The same size and times, as if on another number of ranks. */
    public TimedCell withRanks(int others) {
        return new TimedCell(collective, others, bytes, typeBytes, conditions, metric, times);
    }

    public Layout layout() {
        return conditions.layout(ranks);
    }

    /** Whether there is anything to compare. */
    public boolean hasRivals() {
        return times.size() > 1;
    }

    /** The candidate with the lowest median. */
    public TimedChoice fastest() {
        return Collections.min(
                        times.entrySet(),
                        comparingDouble(timed -> timed.getValue().medianMicros()))
                .getKey();
    }

    /** The times of a candidate that was timed. */
    public Times timesOf(TimedChoice candidate) {
        return requireNonNull(times.get(candidate));
    }

    public double medianMicros(TimedChoice candidate) {
        return timesOf(candidate).medianMicros();
    }

    public double fastestMicros() {
        double least = Double.MAX_VALUE;
        for (Times each : times.values()) {
            least = Math.min(least, each.medianMicros());
        }
        return least;
    }

    public double slowestMicros() {
        return times.values().stream().mapToDouble(Times::medianMicros).max().orElse(0);
    }

    /** A call that is yet to be estimated, under the same conditions as this one. On other ranks its nodes are as full. */
    public TimedCell at(int otherRanks, long otherBytes) {
        Conditions there = otherRanks == ranks
                ? conditions
                : new Conditions(
                        "",
                        0,
                        conditions.ranksPerNode() > 0 || conditions.nodes() > 1 ? layout().ranksPerNode() : 0,
                        conditions.mapBy(),
                        conditions.buffers());
        return new TimedCell(collective, otherRanks, otherBytes, typeBytes, there, metric, new TreeMap<>());
    }
}
