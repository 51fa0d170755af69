package org.collsim.timings;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.collsim.io.text.Words;

/** What a user must hear about the input. A fault that repeats is named a few times, and then counted. */
final class Notes {
    private static final int NAMED_PER_KIND = 3;
    private static final int MAX_KINDS = 40;
    private static final int BRIEF_KINDS = 6;
    private static final int MAX_RUNS = 200;
    private static final int MAX_LENGTH = 400;

    private static final class NoteKind {
        final List<String> named = new ArrayList<>();
        long total;
    }

    private final Map<String, String> runs = new LinkedHashMap<>();
    private final Map<String, NoteKind> kinds = new LinkedHashMap<>();

    /** A note about a place, such as {@code file:line}. Notes with the same message are of one kind. */
    void add(Object place, String message) {
        String shown = Words.printable(StringUtils.abbreviateMiddle(message, "...", MAX_LENGTH));
        String key = kinds.size() < MAX_KINDS || kinds.containsKey(shown) ? shown : "";
        NoteKind kind = kinds.computeIfAbsent(key, _ -> new NoteKind());

        if (kind.total++ < NAMED_PER_KIND) {
            kind.named.add(Words.printable(place.toString()) + ": " + shown);
        }
    }

    /** How a run was understood. Each is told, up to a limit, but not its repetitions in the same file. */
    void understood(String place, String how) {
        runs.putIfAbsent(StringUtils.substringBeforeLast(place, ":") + how, Words.printable(place + ": " + how));
    }

    void skipped(Object file, long line, RuntimeException cause) {
        add(file + ":" + line, "left out: " + cause.getMessage());
    }

    /** For an error message: one note of each of the first few kinds, and of the last. */
    String brief() {
        List<String> firsts = new ArrayList<>(
                kinds.values().stream().map(kind -> kind.named.getFirst()).toList());
        if (firsts.size() > BRIEF_KINDS) {
            firsts.subList(BRIEF_KINDS - 1, firsts.size() - 1).clear();
        }
        return String.join(". ", firsts);
    }

    List<String> list() {
        List<String> lines =
                new ArrayList<>(runs.values().stream().limit(MAX_RUNS).toList());
        if (runs.size() > MAX_RUNS) {
            lines.add("and " + (runs.size() - MAX_RUNS) + " more kinds of run; give fewer files to see them");
        }
        for (NoteKind kind : kinds.values()) {
            lines.addAll(kind.named);
            if (kind.total > NAMED_PER_KIND) {
                lines.add("and " + (kind.total - NAMED_PER_KIND) + " more like that");
            }
        }
        return lines;
    }
}
