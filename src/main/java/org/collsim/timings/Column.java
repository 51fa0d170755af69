package org.collsim.timings;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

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

    private static final Pattern GAP = Pattern.compile("[^\\p{L}\\p{Nd}]+");

    private final List<String> names;

    Column(String... names) {
        this.names = List.of(names);
    }

    static Optional<Column> find(String header) {
        String name = normalise(header);
        return Stream.of(values()).filter(column -> column.names.contains(name)).findFirst();
    }

    /** {@code Avg (µs)} becomes {@code avg_us}. */
    static String normalise(String header) {
        String lower = header.toLowerCase(Locale.ROOT).replace('µ', 'u').replace('μ', 'u');
        return StringUtils.strip(GAP.matcher(lower).replaceAll("_"), "_");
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
        return names.getFirst();
    }
}
