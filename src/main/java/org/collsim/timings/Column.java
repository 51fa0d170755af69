package org.collsim.timings;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What a row of timings can state, and the CSV headers for it. The first name is the documented one. */
enum Column {
    COLLECTIVE("collective"),
    ALGORITHM("algorithm", "alg"),
    RANKS("ranks", "np", "comm_size", "processes", "procs", "nprocs", "tasks", "ntasks"),
    FANOUT("fanout", "fan_out", "faninout"),
    SEGMENT_SIZE("segment_size", "segsize", "segmentsize", "seg_size", "segment_bytes"),
    MAX_REQUESTS("max_requests"),
    TYPE_SIZE("type_size"),
    JOB("job"),
    NODES("nodes"),
    PPN("ppn", "ranks_per_node"),
    MAP_BY("map_by"),
    BUFFERS("buffers"),
    BYTES("bytes", "osu_bytes", "size", "size_bytes", "message_size"),
    TOTAL_BYTES("total_bytes"),
    MEAN_US("avg_us", "mean_us", "time_us", "latency", "latency_us", "avg_latency", "avg_latency_us"),
    SLOWEST_US("max_us", "slowest_us", "median_us", "max_latency", "max_latency_us");

    private final List<String> names;

    Column(String... names) {
        this.names = List.of(names);
    }

    static Optional<Column> find(String header) {
        String name = normalise(header);
        for (Column column : values()) {
            if (column.names.contains(name)) {
                return Optional.of(column);
            }
        }
        return Optional.empty();
    }

    /** {@code Avg (µs)} becomes {@code avg_us}. */
    static String normalise(String header) {
        StringBuilder name = new StringBuilder();
        boolean gap = false;
        String lower = header.toLowerCase(Locale.ROOT).replace('µ', 'u').replace('μ', 'u');
        for (int i = 0; i < lower.length(); i++) {
            char c = lower.charAt(i);
            if (Character.isLetterOrDigit(c)) {
                name.append(gap && !name.isEmpty() ? "_" : "").append(c);
            }
            gap = !Character.isLetterOrDigit(c);
        }
        return name.toString();
    }

    /** Whether it is the same for all sizes of one benchmark run. */
    boolean describesSeries() {
        return compareTo(BYTES) < 0;
    }

    /** Whether it is the algorithm or one of its arguments. */
    boolean describesChoice() {
        return this == ALGORITHM || this == FANOUT || this == SEGMENT_SIZE || this == MAX_REQUESTS;
    }

    @Override
    public String toString() {
        return names.get(0);
    }
}
