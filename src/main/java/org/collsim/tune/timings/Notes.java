package org.collsim.tune.timings;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.collsim.io.Words;

/** What a user must hear about the input. A fault that repeats is named a few times, and then counted. */
final class Notes {
    private static final int NAMED_PER_KIND = 3;
    private static final int MAX_KINDS = 40;
    private static final int MAX_LENGTH = 400;

    private static final class Kind {
        final List<String> named = new ArrayList<>();
        long total;
    }

    private final Map<String, Kind> kinds = new LinkedHashMap<>();
    private String latest = "";

    /** A note about a place, such as {@code file:line}. Notes with the same message are of one kind. */
    void add(Object place, String message) {
        String shown = Words.printable(StringUtils.abbreviateMiddle(message, "...", MAX_LENGTH));
        String key = kinds.size() < MAX_KINDS || kinds.containsKey(shown) ? shown : "";
        Kind kind = kinds.computeIfAbsent(key, unused -> new Kind());
        latest = Words.printable(place.toString()) + ": " + shown;
        if (kind.total++ < NAMED_PER_KIND) {
            kind.named.add(latest);
        }
    }

    void skipped(Object file, long line, RuntimeException cause) {
        add(file + ":" + line, "left out: " + cause.getMessage());
    }

    String latest() {
        return latest;
    }

    List<String> list() {
        List<String> lines = new ArrayList<>();
        for (Kind kind : kinds.values()) {
            lines.addAll(kind.named);
            if (kind.total > NAMED_PER_KIND) {
                lines.add("and " + (kind.total - NAMED_PER_KIND) + " more like that");
            }
        }
        return lines;
    }
}
