package org.collsim.io.collect;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Groups items by a key, with the groups in a fixed order. Each group keeps the order of its items. */
public final class Grouping {
    private Grouping() {}

    /** The groups in ascending order of their keys. */
    public static <T, K extends Comparable<K>> NavigableMap<K, List<T>> sorted(
            Collection<T> items, Function<T, K> key) {
        return items.stream().collect(groupingBy(key, TreeMap::new, toList()));
    }

    /** The groups in the order of their first items. */
    public static <T, K> Map<K, List<T>> inOrder(Collection<T> items, Function<T, K> key) {
        return items.stream().collect(groupingBy(key, LinkedHashMap::new, toList()));
    }
}
