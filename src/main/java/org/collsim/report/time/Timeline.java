package org.collsim.report.time;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.collsim.io.text.Json;
import org.collsim.mpi.Layout;
import org.collsim.report.CallWords;
import org.collsim.sim.Execution;
import org.collsim.sim.engine.Activity;
import org.collsim.sim.engine.Activity.Listener;
import org.collsim.sim.engine.Simulator;

/**
 * A simulation in Chrome's trace format, which Perfetto opens: a process for each node, a track for each rank, a slice
 * for each activity and wait, and an arrow from each send to where it is taken in. It is written as the run goes.
 */
public final class Timeline implements Listener {
    /** About 250 MB, beyond which a browser gives up. */
    private static final long MAX_MESSAGES = 300_000;

    private record Pair(int source, int target) {}

    private record TraceFile(String displayTimeUnit, TraceTitle otherData, Stream<?> traceEvents) {}

    private record TraceTitle(String call, String times) {}

    private record TraceEvent(String ph, String name, int pid, int tid, Object detailFields) {}

    private record TimeSlice(BigDecimal ts, BigDecimal dur, Optional<Record> args, Map<?, ?> arrowFields) {}

    private record SliceArguments(long bytes, Optional<Integer> peer) {}

    private final Consumer<Object> events;
    private final Layout layout;
    private final int size;
    private final long[] busyUntil;

    /** A pair's messages are taken in in the order sent, so counting both tells which send a receive belongs to. */
    private final Map<Pair, Integer> sent = new HashMap<>();

    private final Map<Pair, Integer> received = new HashMap<>();

    private Timeline(Consumer<Object> events, Layout layout, int size) {
        this.events = events;
        this.layout = layout;
        this.size = size;
        busyUntil = new long[size];
        Arrays.fill(busyUntil, Long.MAX_VALUE);
    }

    /** Runs the call and writes its timeline. */
    public static void write(Writer out, Simulator simulator, Execution execution) throws IOException {
        Simulator.requireWithin(MAX_MESSAGES, "a timeline", execution);
        Stream<?> events = Stream.of(execution).mapMulti((run, sink) -> {
            Timeline timeline = new Timeline(sink, simulator.placed(run.call()).layout(), run.size());
            timeline.nameTracks();
            simulator.observe(run, timeline);
        });
        String times = "predicted for the machine " + simulator.machine().name();
        TraceTitle title = new TraceTitle(CallWords.describe(execution.call()), times);
        Json.writeCamelCase(out, new TraceFile("ns", title, events), false);
    }

    @Override
    public void record(int rank, Activity activity, long startNanos, long endNanos, int peer, long bytes) {
        if (startNanos > busyUntil[rank]) {
            emit(rank, "X", "wait", slice(busyUntil[rank], startNanos, Optional.empty(), Map.of()));
        }
        busyUntil[rank] = endNanos;
        Map<?, ?> arrow = switch (activity) {
            case SEND -> arrow("flow_out", new Pair(rank, peer), sent);
            case RECEIVE -> arrow("flow_in", new Pair(peer, rank), received);
            default -> Map.of();
        };
        Optional<Record> args = Optional.of(new SliceArguments(bytes, Json.when(peer >= 0, peer)));
        emit(rank, "X", activity.toString(), slice(startNanos, endNanos, args, arrow));
    }

    private Map<?, ?> arrow(String end, Pair pair, Map<Pair, Integer> counts) {
        long serial = counts.merge(pair, 1, Integer::sum);
        String id = "0x" + Long.toHexString((serial * size + pair.source) * size + pair.target);
        return new TreeMap<>(Map.of("bind_id", id, end, true));
    }

    private void nameTracks() {
        int named = 0;
        for (int rank = 0; rank < size; rank++) {
            if (layout.nodeOf(rank, size) == named) {
                emit(rank, "M", "process_name", Map.of("args", Map.of("name", "node " + named++)));
            }
            emit(rank, "M", "thread_name", Map.of("args", Map.of("name", "rank " + rank)));
        }
    }

    private static TimeSlice slice(long fromNanos, long toNanos, Optional<Record> args, Map<?, ?> arrow) {
        return new TimeSlice(BigDecimal.valueOf(fromNanos, 3), BigDecimal.valueOf(toNanos - fromNanos, 3), args, arrow);
    }

    /** Viewers take id 0 for the idle task, and a thread whose id is a process's for its main one. */
    private void emit(int rank, String phase, String name, Object details) {
        events.accept(new TraceEvent(phase, name, size + 1 + layout.nodeOf(rank, size), rank + 1, details));
    }
}
