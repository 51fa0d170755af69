package org.collsim.io.collect;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Keeps results that are costly and asked for often. It starts afresh when it is full. Thread-safe and re-entrant. */
public final class Memo<K, V> {
    private static final int MOST_KEPT = 1024;

    private final Map<K, V> kept = new ConcurrentHashMap<>();

    public V get(K key, Supplier<V> compute) {
        V value = kept.get(key);
        if (value == null) {
            value = compute.get();
            if (kept.size() >= MOST_KEPT) {
                kept.clear();
            }
            kept.put(key, value);
        }
        return value;
    }
}
