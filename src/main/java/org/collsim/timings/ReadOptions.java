package org.collsim.timings;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * How to read timings.
 *
 * @param site has the release whose algorithm ids and names the files use, and tells whether han was on
 * @param given facts for files that do not state them, by CSV column: see {@link #GIVEN_KEYS}
 * @param only the values to keep, by CSV column: see {@link #ONLY_KEYS}
 * @param patterns how logs are named or headed, such as {@code a{algorithm}_n{ranks}}
 * @param metric null for the slowest rank's time where there is one, else the mean
 */
public record ReadOptions(
        Configuration site,
        Map<String, String> given,
        Map<String, Set<String>> only,
        List<String> patterns,
        @Nullable Metric metric) {
    public static final List<String> GIVEN_KEYS =
            List.of("collective", "algorithm", "ranks", "nodes", "ppn", "map_by", "type_size", "buffers");
    public static final List<String> ONLY_KEYS =
            List.of("collective", "ranks", "job", "nodes", "ppn", "map_by", "buffers");

    public ReadOptions {
        given = Map.copyOf(given);
        only = Map.copyOf(only);
        patterns = List.copyOf(patterns);
        requireKnown(given.keySet(), GIVEN_KEYS);
        requireKnown(only.keySet(), ONLY_KEYS);
    }

    public static ReadOptions of(Release release) {
        return new ReadOptions(Configuration.of(release), Map.of(), Map.of(), List.of(), null);
    }

    public Release release() {
        return site.release();
    }

    /** The same options, for logs from a site where han is off. */
    public ReadOptions withoutHan() {
        return new ReadOptions(site.withoutHan(), given, only, patterns, metric);
    }

    public ReadOptions withPatterns(List<String> others) {
        return new ReadOptions(site, given, only, others, metric);
    }

    /** The same options, with a fact for the files that do not state it. */
    public ReadOptions withGiven(String key, Object value) {
        Map<String, String> more = new HashMap<>(given);
        more.put(Column.normalise(key), value.toString().strip());
        return new ReadOptions(site, more, only, patterns, metric);
    }

    /** The same options, keeping only the rows that have one of these values. */
    public ReadOptions withOnly(String key, List<String> values) {
        String column = Column.normalise(key);
        Set<String> kept = new TreeSet<>(only.getOrDefault(column, Set.of()));
        for (String value : values) {
            kept.add(column.equals("collective") ? Collective.parse(value).toString() : plain(value));
        }
        Map<String, Set<String>> more = new HashMap<>(only);
        more.put(column, kept);
        return new ReadOptions(site, given, more, patterns, metric);
    }

    public ReadOptions withMetric(@Nullable Metric wanted) {
        return new ReadOptions(site, given, only, patterns, wanted);
    }

    boolean keeps(Series series) {
        if (only.isEmpty()) {
            return true;
        }
        List<String> labels = new ArrayList<>(series.conditions().labels());
        labels.add("collective=" + series.collective());
        labels.add("buffers=" + series.conditions().bufferKind());
        labels.add("ranks=" + series.ranks());
        labels.replaceAll(ReadOptions::plain);
        return only.entrySet().stream()
                .allMatch(wanted ->
                        wanted.getValue().stream().anyMatch(value -> labels.contains(wanted.getKey() + "=" + value)));
    }

    private static String plain(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }

    private static void requireKnown(Set<String> keys, List<String> known) {
        for (String key : keys) {
            if (!known.contains(key)) {
                throw new InputException("'" + key + "' is not one of " + Words.list(known, "and"));
            }
        }
    }
}
