package org.collsim.report.html;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.collsim.check.Severity.NOTE;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.check.Finding;
import org.collsim.check.Finding.Witness;
import org.collsim.check.Severity;
import org.collsim.check.map.Source.Sourced;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.report.CallWords;
import org.collsim.report.SelectionWords;
import org.collsim.report.chart.Names;
import org.collsim.rules.RuleText;
import org.collsim.rules.ids.CollectiveIds;
import org.collsim.select.Configuration;

/** The rule files of both sides, each once, with their findings in words and every line number as a link. */
final class Sources {
    private static final Pattern LINE_NUMBER = Pattern.compile("\\b(han's )?lines? (\\d{1,9})\\b");
    private static final int REPEATS_LISTED = 6;

    /** @param proviso when it holds, unless that is always */
    record Remark(
            Severity severity,
            String code,
            Phrase place,
            String proviso,
            List<Phrase> message,
            List<Phrase> remedy,
            String witness,
            List<Phrase> repeats) {}

    /** @param worst the severity of the worst finding on a line, notes aside; or empty */
    record Excerpt(String file, List<SourceLine> sourceLines, String worst) {}

    /** @param anchor empty for a line that stands for several that are left out */
    record SourceLine(
            int number, String anchor, String text, String severity, List<Remark> remarks, List<Phrase> repeatOf) {}

    private final List<Reported> sides;
    private final Map<String, SourceListing> listings = new LinkedHashMap<>();

    Sources(List<Reported> sides, List<Collective> shown) {
        this.sides = sides;
        List<Finding> found = sides.stream()
                .flatMap(Reported::findings)
                .distinct()
                .sorted(comparing(Finding::severity))
                .toList();
        for (Reported side : sides) {
            boolean first = listings.isEmpty();
            side.configuration().rules().ifPresent(file -> {
                SortedMap<Integer, Optional<Collective>> sections = new TreeMap<>();
                file.sections().forEach(section -> {
                    String name = CollectiveIds.names(file.release()).get(section.id());
                    sections.put(section.offset(), Collective.find(name).filter(shown::contains));
                });
                add(file.text(), first ? "L" : "M", sections, found);
            });
            side.configuration().hanRules().ifPresent(file -> {
                SortedMap<Integer, Optional<Collective>> sections = new TreeMap<>();
                file.sections()
                        .forEach(section -> sections.put(
                                section.offset(),
                                Collective.find(section.collective()).filter(shown::contains)));
                add(file.text(), first ? "H" : "I", sections, found);
            });
        }
    }

    /** What each file has for a collective, or else for none. */
    List<Excerpt> excerpts(Optional<Collective> owner) {
        return listings.keySet().stream()
                .map(file -> excerpt(file, owner))
                .filter(excerpt -> !excerpt.sourceLines.isEmpty())
                .toList();
    }

    /** Empty if that line is not on the page. */
    String anchor(String file, int line) {
        return listings.containsKey(file) ? listing(file).anchor(line) : "";
    }

    String quote(String file, int line) {
        return listing(file).excerpt(line).strip();
    }

    /** Such as {@code ring [line 12]}. */
    List<Phrase> selection(Configuration configuration, Sourced answer) {
        String words = Names.algorithm(SelectionWords.describe(configuration.release(), answer));
        return linked(words, tunedFile(configuration), hanFile(configuration));
    }

    private List<Phrase> linked(String words, String file) {
        return linked(words, file, "");
    }

    /** Text in which the number after each "line" or "han's line" leads to that line. */
    private List<Phrase> linked(String words, String file, String hanFile) {
        String text = Words.printable(words);
        List<Phrase> phrases = new ArrayList<>();
        int done = 0;
        for (Matcher line = LINE_NUMBER.matcher(text); line.find(); done = line.end()) {
            String anchor = anchor(line.group(1) == null ? file : hanFile, Integer.parseInt(line.group(2)));
            phrases.add(Phrase.plain(text.substring(done, line.start(2))));
            phrases.add(new Phrase(line.group(2), anchor));
        }
        phrases.add(Phrase.plain(text.substring(done)));
        return text.isEmpty() ? List.of() : phrases;
    }

    Remark remark(Finding finding) {
        String file = finding.place().file();
        String anchor = anchor(file, finding.line());
        String place = anchor.isEmpty() ? finding.place().toString() : file + ", line " + finding.line();
        List<String> repeats =
                finding.otherLines().stream().map(line -> "line " + line).toList();
        return new Remark(
                finding.severity(),
                finding.code().toString(),
                new Phrase(Words.printable(place), anchor),
                proviso(finding),
                linked(finding.message(), file),
                linked(finding.remedy(), file),
                finding.witness().map(Sources::options).orElse(""),
                linked(Words.listFirst(REPEATS_LISTED, repeats), file));
    }

    /** The name of tuned's file; empty if there is none. */
    static String tunedFile(Configuration configuration) {
        return configuration.rules().map(file -> file.text().name()).orElse("");
    }

    static String hanFile(Configuration configuration) {
        return configuration.hanRules().map(file -> file.text().name()).orElse("");
    }

    private void add(
            RuleText text, String prefix, SortedMap<Integer, Optional<Collective>> sections, List<Finding> found) {
        if (text.length() > 0) {
            listings.computeIfAbsent(text.name(), name -> new SourceListing(text, prefix, sections, found));
        }
    }

    private SourceListing listing(String file) {
        return requireNonNull(listings.get(file));
    }

    private Excerpt excerpt(String file, Optional<Collective> owner) {
        SourceListing listing = listing(file);
        List<SourceLine> lines = new ArrayList<>();
        NavigableSet<Severity> met = new TreeSet<>(Set.of(NOTE));
        int skipped = 0;
        for (int number : listing.lines(owner).stream().toArray()) {
            Optional<Severity> severity = listing.worst(number);
            severity.ifPresent(met::add);
            if (listing.anchor(number).isEmpty()) {
                skipped++;
                continue;
            }
            addGap(skipped, lines);
            skipped = 0;
            lines.add(new SourceLine(
                    number,
                    listing.anchor(number),
                    listing.excerpt(number),
                    severity.map(Severity::toString).orElse(""),
                    listing.findings(number).stream().map(this::remark).toList(),
                    linked(
                            listing.repeats(number).stream()
                                    .map(first ->
                                            first.severity() + " " + first.code() + ", as on line " + first.line())
                                    .distinct()
                                    .collect(joining("; ")),
                            file)));
        }
        addGap(skipped, lines);
        return new Excerpt(
                Words.printable(file),
                lines,
                met.first() == NOTE ? "" : met.first().toString());
    }

    private static void addGap(int skipped, List<SourceLine> lines) {
        if (skipped > 0) {
            String text = "... " + Words.count(skipped, "line") + " not shown";
            lines.add(new SourceLine(0, "", text, "", List.of(), List.of()));
        }
    }

    /** Beside a file that both sides read, a finding has to say whose it is. */
    private String proviso(Finding finding) {
        List<Reported> having = sides.stream()
                .filter(side -> side.findings().anyMatch(finding::equals))
                .toList();
        boolean shared = sides.stream()
                .map(Reported::configuration)
                .allMatch(each -> List.of(tunedFile(each), hanFile(each))
                        .contains(finding.place().file()));
        List<String> parts = new ArrayList<>();
        if (having.stream().allMatch(side -> side.outside().contains(finding))) {
            parts.add("outside the scope");
        }
        if (shared && having.size() < sides.size()) {
            parts.add("with " + having.getFirst().title());
        }
        return String.join(", ", parts);
    }

    private static String options(Witness witness) {
        return (CallWords.options(witness.call()) + " "
                        + String.join(" ", witness.call().layout().options()))
                .strip();
    }
}
