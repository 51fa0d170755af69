package org.collsim.check.map;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.collsim.select.Interval;

/** The sizes from 0 up, on which values are painted over one another. */
public final class Canvas<T> {
    /** A stretch of sizes with one value. */
    public record Stretch<T>(Interval sizes, T value) {}

    private final TreeMap<Long, T> byStart = new TreeMap<>();

    public Canvas(T background) {
        byStart.put(0L, background);
    }

    public void paint(Interval sizes, T value) {
        if (sizes.isEmpty()) {
            return;
        }
        if (sizes.max() < Long.MAX_VALUE) {
            byStart.put(sizes.max() + 1, at(sizes.max() + 1));
        }
        byStart.subMap(sizes.min(), false, sizes.max(), true).clear();
        byStart.put(sizes.min(), value);
    }

    private T at(long size) {
        return Objects.requireNonNull(byStart.floorEntry(size)).getValue();
    }

    /** A range of sizes in ascending order, with equal neighbours joined. */
    public List<Stretch<T>> stretches(Interval sizes) {
        List<Stretch<T>> stretches = new ArrayList<>();
        long start = sizes.min();
        T value = at(start);
        for (Map.Entry<Long, T> next :
                byStart.subMap(start, false, sizes.max(), true).entrySet()) {
            if (!Objects.equals(next.getValue(), value)) {
                stretches.add(new Stretch<>(new Interval(start, next.getKey() - 1), value));
                start = next.getKey();
                value = next.getValue();
            }
        }
        stretches.add(new Stretch<>(new Interval(start, sizes.max()), value));
        return stretches;
    }
}
