package org.collsim.report.html;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.collsim.check.Finding;
import org.collsim.check.Severity;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.rules.RuleText;
import org.collsim.rules.SyntaxLine;

/** Which lines of one rule file the page shows, in which collective's section, and what was found on them. */
final class SourceListing {
    private static final int MAX_LINE_BYTES = 160;

    /** Beyond this many lines of one collective, only those near a finding are shown. */
    private static final int MAX_LINES = 1500;

    private static final int CONTEXT_LINES = 4;

    private final RuleText text;
    private final String anchorPrefix;
    private final Map<Integer, List<Finding>> findings = new HashMap<>();
    private final Map<Integer, List<Finding>> repeats = new HashMap<>();
    private final Map<Optional<Collective>, BitSet> owned = new HashMap<>();
    private final BitSet shown = new BitSet();

    /**
     * @param sections by offset; empty for one whose collective is not on the page
     * @param found the worst first
     */
    SourceListing(
            RuleText text,
            String anchorPrefix,
            SortedMap<Integer, Optional<Collective>> sections,
            List<Finding> found) {
        this.text = text;
        this.anchorPrefix = anchorPrefix;
        for (Finding finding : found) {
            if (finding.line() > 0 && finding.place().file().equals(text.name())) {
                findings.computeIfAbsent(finding.line(), _ -> new ArrayList<>()).add(finding);
                finding.otherLines()
                        .forEach(line -> repeats.computeIfAbsent(line, _ -> new ArrayList<>())
                                .add(finding));
                shown.set(
                        Math.max(1, finding.line() - CONTEXT_LINES),
                        Math.min(text.lineCount(), finding.line() + CONTEXT_LINES) + 1);
            }
        }
        NavigableMap<Integer, Optional<Collective>> owners = owners(sections);
        owners.forEach((first, owner) -> owned.computeIfAbsent(owner, _ -> new BitSet())
                .set(first, Optional.ofNullable(owners.higherKey(first)).orElse(text.lineCount() + 1)));
        owned.values().forEach(lines -> lines.stream().limit(MAX_LINES).forEach(shown::set));
    }

    /** The lines of a collective; or, for none, the header and all of a file that is dropped. */
    BitSet lines(Optional<Collective> owner) {
        return owned.getOrDefault(owner, new BitSet());
    }

    /** Empty if the line is not shown. */
    String anchor(int line) {
        return shown.get(line) ? anchorPrefix + line : "";
    }

    List<Finding> findings(int line) {
        return findings.getOrDefault(line, List.of());
    }

    /** The findings of other lines that recur on this one. */
    List<Finding> repeats(int line) {
        return repeats.getOrDefault(line, List.of());
    }

    Optional<Severity> worst(int line) {
        return Stream.concat(repeats(line).stream(), findings(line).stream())
                .map(Finding::severity)
                .sorted()
                .findFirst();
    }

    /** A line's text, cut if it is long, and safe to show. */
    String excerpt(int line) {
        int from = text.lineStart(line);
        int to = text.lineEnd(line);
        String start = text.slice(from, Math.min(to, from + MAX_LINE_BYTES));
        return Words.printable(start.replace("\t", "    ")) + (to - from > MAX_LINE_BYTES ? " ..." : "");
    }

    /** By first line. A section begins with the comments above it, and a line that sections share belongs to none. */
    private NavigableMap<Integer, Optional<Collective>> owners(SortedMap<Integer, Optional<Collective>> sections) {
        TreeMap<Integer, Optional<Collective>> owners = new TreeMap<>(Map.of(1, Optional.empty()));
        sections.forEach((offset, collective) -> {
            int first = text.line(offset);
            while (first - 1 > owners.lastKey() && new SyntaxLine(text, first - 1).isComment()) {
                first--;
            }
            boolean shared = first > 1 ? owners.containsKey(first) : sections.size() > 1;
            owners.put(first, shared ? Optional.empty() : collective);
        });
        return owners;
    }
}
