package org.collsim.report;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.collsim.mpi.Layout;
import org.collsim.sim.Execution;
import org.collsim.sim.time.Activity;
import org.collsim.sim.time.Simulator;

/**
 * A simulation in Chrome's trace format, which Perfetto opens: a process for each node, a track for each rank, a slice
 * for each activity and wait, and an arrow from each send to where it is taken in. It is written as the run goes.
 */
public final class Timeline implements Activity.Listener {
    /** About 250 MB, beyond which a browser gives up. */
    private static final long MAX_MESSAGES = 300_000;

    private record Pair(int source, int target) {}

    private final JsonGenerator json;
    private final Layout layout;
    private final int size;
    private final long[] busyUntil;

    /** A pair's messages are taken in in the order sent, so counting both tells which send a receive belongs to. */
    private final Map<Pair, Integer> sent = new HashMap<>();

    private final Map<Pair, Integer> received = new HashMap<>();

    private Timeline(JsonGenerator json, Layout layout, int size) {
        this.json = json;
        this.layout = layout;
        this.size = size;
        busyUntil = new long[size];
        Arrays.fill(busyUntil, Long.MAX_VALUE);
    }

    /** Runs the call and writes its timeline. */
    public static void write(Writer out, Simulator simulator, Execution execution) throws IOException {
        Simulator.requireWithin(MAX_MESSAGES, "a timeline", execution);
        try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
            json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
            json.writeStartObject();
            json.writeStringField("displayTimeUnit", "ns");
            json.writeObjectFieldStart("otherData");
            json.writeStringField("call", CallWords.describe(execution.call()));
            json.writeStringField(
                    "times", "predicted for the machine " + simulator.machine().name());
            json.writeEndObject();
            json.writeArrayFieldStart("traceEvents");
            Timeline timeline =
                    new Timeline(json, simulator.placed(execution.call()).layout(), execution.size());
            timeline.nameTracks();
            simulator.observe(execution, timeline);
            json.writeEndArray();
            json.writeEndObject();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        out.write('\n');
    }

    @Override
    public void record(int rank, Activity activity, long startNanos, long endNanos, int peer, long bytes) {
        try {
            if (startNanos > busyUntil[rank]) {
                openSlice(rank, "wait", busyUntil[rank], startNanos);
                json.writeEndObject();
            }
            busyUntil[rank] = endNanos;
            openSlice(rank, activity.toString(), startNanos, endNanos);
            json.writeObjectFieldStart("args");
            json.writeNumberField("bytes", bytes);
            if (peer >= 0) {
                json.writeNumberField("peer", peer);
            }
            json.writeEndObject();
            if (activity == Activity.SEND) {
                arrow("flow_out", new Pair(rank, peer), sent);
            } else if (activity == Activity.RECEIVE) {
                arrow("flow_in", new Pair(peer, rank), received);
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void arrow(String end, Pair pair, Map<Pair, Integer> counts) throws IOException {
        long serial = counts.merge(pair, 1, Integer::sum);
        json.writeStringField("bind_id", "0x" + Long.toHexString((serial * size + pair.source) * size + pair.target));
        json.writeBooleanField(end, true);
    }

    private void nameTracks() throws IOException {
        int named = 0;
        for (int rank = 0; rank < size; rank++) {
            if (layout.nodeOf(rank, size) == named) {
                name(rank, "process_name", "node " + named++);
            }
            name(rank, "thread_name", "rank " + rank);
        }
    }

    private void name(int rank, String kind, String name) throws IOException {
        open(rank, "M", kind);
        json.writeObjectFieldStart("args");
        json.writeStringField("name", name);
        json.writeEndObject();
        json.writeEndObject();
    }

    private void openSlice(int rank, String name, long startNanos, long endNanos) throws IOException {
        open(rank, "X", name);
        json.writeNumberField("ts", BigDecimal.valueOf(startNanos, 3));
        json.writeNumberField("dur", BigDecimal.valueOf(endNanos - startNanos, 3));
    }

    /** Viewers take id 0 for the idle task, and a thread whose id is a process's for its main one. */
    private void open(int rank, String phase, String name) throws IOException {
        json.writeStartObject();
        json.writeStringField("ph", phase);
        json.writeStringField("name", name);
        json.writeNumberField("pid", size + 1 + layout.nodeOf(rank, size));
        json.writeNumberField("tid", rank + 1);
    }
}
