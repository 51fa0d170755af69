package org.collsim.timings;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.collsim.mpi.Collective;

/**
 * Benchmark results.
 *
 * @param cells by collective, ranks and size
 * @param rows how many measurements were kept
 * @param notes what was left out, assumed or kept apart; a user should see every one
 */
public record Measurements(
        List<TimedCell> cells,
        List<PingPongTime> pingPongs,
        long rows,
        List<String> notes,
        List<NonBlockingTime> nonBlocking) {
    public static final Measurements NONE = new Measurements(List.of(), List.of(), 0, List.of());

    public Measurements {
        cells = List.copyOf(cells);
        pingPongs = List.copyOf(pingPongs);
        notes = List.copyOf(notes);
    }

    public Measurements(List<TimedCell> cells, List<PingPongTime> pingPongs, long rows, List<String> notes) {
        this(cells, pingPongs, rows, notes, List.of());
    }

    /** Reads files and folders. A bad row costs that row and leaves a note; an input with no good row is an error. */
    public static Measurements read(List<Path> inputs, ReadOptions options) {
        return new TimingFiles(options).read(inputs);
    }

    public Map<Collective, List<TimedCell>> byCollective() {
        return cells.stream()
                .collect(groupingBy(TimedCell::collective, () -> new EnumMap<>(Collective.class), toList()));
    }

    /** Half the round trip of one message between two ranks, as osu_latency and IMB's PingPong print it. */
    public record PingPongTime(boolean betweenNodes, long bytes, double micros) {}

    /**
     * A non-blocking call and its wait, on the slowest rank.
     *
     * @param algorithm the value of libnbc's parameter; 0 for its own decision
     */
    public record NonBlockingTime(Collective collective, int ranks, long bytes, long algorithm, double micros) {}
}
