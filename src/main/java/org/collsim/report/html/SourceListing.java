package org.collsim.report.html;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.collsim.check.CheckResult;
import org.collsim.check.Finding;
import org.collsim.check.Severity;
import org.collsim.io.Words;
import org.collsim.mpi.Collective;
import org.collsim.report.CallWords;
import org.collsim.rules.CollectiveIds;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.Section;
import org.collsim.rules.syntax.SyntaxLine;

/** The rule file's lines with the findings beside them, dealt out to the collectives whose sections hold them. */
final class SourceListing {
    private static final int MAX_LINE_BYTES = 160;

    /** Beyond this many lines of one collective, only those near a finding are shown. */
    private static final int MAX_LINES = 1500;

    private static final int CONTEXT_LINES = 4;

    /**
     * A finding in words.
     *
     * @param link the page's name for its line, or empty
     */
    record Remark(
            String severity,
            String code,
            String place,
            String link,
            String message,
            String remedy,
            String witness,
            String repeats) {}

    /**
     * @param number 0 for a line that stands for several that are left out
     * @param severity the worst of what is found here, also as a repeat; or empty
     */
    record SourceLine(int number, String text, String severity, List<Remark> remarks, String repeatOf) {}

    private final RuleText text;
    private final CheckResult check;
    private final Map<Integer, List<Finding>> byLine = new HashMap<>();
    private final Map<Integer, Finding> repeats = new HashMap<>();
    private final TreeMap<Integer, Optional<Collective>> owners = new TreeMap<>(Map.of(1, Optional.empty()));
    private final Map<Collective, List<SourceLine>> lines = new EnumMap<>(Collective.class);
    private final List<SourceLine> generalLines = new ArrayList<>();

    SourceListing(CheckResult check, List<Collective> shown) {
        this.check = check;
        Optional<RuleFile> file = check.configuration().rules();
        text = file.map(RuleFile::text).orElse(RuleText.of("", ""));
        for (Finding finding : check.findings()) {
            if (isInFile(finding)) {
                byLine.computeIfAbsent(finding.line(), unused -> new ArrayList<>())
                        .add(finding);
                finding.otherLines().forEach(line -> repeats.putIfAbsent(line, finding));
            }
        }
        if (text.length() > 0) {
            findOwners(file.orElseThrow(), shown);
            owners.forEach((first, owner) -> {
                Integer next = owners.higherKey(first);
                List<SourceLine> own = owner.isEmpty()
                        ? generalLines
                        : lines.computeIfAbsent(owner.get(), unused -> new ArrayList<>());
                list(first, next == null ? text.lineCount() : next - 1, own);
            });
        }
    }

    /** Findings that have no source on the page. */
    static List<Remark> plain(CheckResult check) {
        return check.findings().stream().map(finding -> remark(finding, false)).toList();
    }

    List<Remark> findings() {
        return check.findings().stream()
                .map(finding -> remark(finding, isInFile(finding)))
                .toList();
    }

    List<SourceLine> lines(Collective collective) {
        return lines.getOrDefault(collective, List.of());
    }

    /** What belongs to none of the collectives: the header, or all of a file that is dropped. */
    List<SourceLine> generalLines() {
        return generalLines;
    }

    /** The worst severity in a collective's lines, notes aside; or empty. */
    String worst(Collective collective) {
        for (Severity severity : List.of(Severity.ERROR, Severity.WARNING)) {
            if (lines(collective).stream().anyMatch(line -> line.severity.equals(severity.toString()))) {
                return severity.toString();
            }
        }
        return "";
    }

    /** A line's text, cut if it is long, and safe to show. */
    static String excerpt(RuleText text, int from, int to) {
        String shown = text.slice(from, Math.min(to, from + MAX_LINE_BYTES));
        return Words.printable(shown.replace("\t", "    ")) + (to - from > MAX_LINE_BYTES ? " ..." : "");
    }

    private boolean isInFile(Finding finding) {
        return text.length() > 0 && finding.line() > 0 && finding.place().file().equals(text.name());
    }

    /** A section begins with the comments above it. */
    private void findOwners(RuleFile file, List<Collective> shown) {
        for (Section section : file.sections()) {
            int first = text.line(section.offset());
            while (first - 1 > owners.lastKey() && new SyntaxLine(text, first - 1).isComment()) {
                first--;
            }
            String name = CollectiveIds.names(file.release()).get(section.id());
            // Where sections share a line, it belongs to none.
            boolean shared =
                    first > 1 ? owners.containsKey(first) : file.sections().size() > 1;
            owners.put(first, Collective.find(name).filter(each -> !shared && shown.contains(each)));
        }
    }

    private void list(int first, int last, List<SourceLine> own) {
        int skipped = 0;
        for (int number = first; number <= last; number++) {
            if (own.size() >= MAX_LINES && !isNearFinding(number)) {
                skipped++;
                continue;
            }
            addGap(skipped, own);
            skipped = 0;
            own.add(line(number));
        }
        addGap(skipped, own);
    }

    private static void addGap(int skipped, List<SourceLine> own) {
        if (skipped > 0) {
            own.add(new SourceLine(0, "... " + Words.count(skipped, "line") + " not shown", "", List.of(), ""));
        }
    }

    private boolean isNearFinding(int number) {
        for (int near = number - CONTEXT_LINES; near <= number + CONTEXT_LINES; near++) {
            if (byLine.containsKey(near)) {
                return true;
            }
        }
        return false;
    }

    private SourceLine line(int number) {
        List<Finding> found = byLine.getOrDefault(number, List.of());
        Finding repeat = repeats.get(number);
        Finding worst = found.isEmpty() ? repeat : found.get(0);
        List<Remark> remarks = new ArrayList<>();
        for (Finding finding : found) {
            remarks.add(remark(finding, false));
        }
        return new SourceLine(
                number,
                excerpt(text, text.lineStart(number), text.lineEnd(number)),
                worst == null ? "" : worst.severity().toString(),
                remarks,
                repeat == null ? "" : repeat.code() + ", as on line " + repeat.line());
    }

    private static Remark remark(Finding finding, boolean linked) {
        int others = finding.otherLines().size();
        return new Remark(
                finding.severity().toString(),
                finding.code().toString(),
                linked
                        ? "line " + finding.line()
                        : Words.printable(finding.place().toString()),
                linked ? "L" + finding.line() : "",
                Words.printable(finding.message()),
                Words.printable(finding.remedy()),
                finding.witness()
                        .map(witness -> CallWords.options(witness.call()))
                        .orElse(""),
                others == 0 ? "" : "and on " + Words.count(others, "more line"));
    }
}
