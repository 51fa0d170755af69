package org.collsim.report;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static org.collsim.check.Code.EMPTY_TYPE_CRASH;
import static org.collsim.check.Code.INTEGER_TRUNCATION;
import static org.collsim.check.Code.IN_PLACE_SIZE_ZERO;
import static org.collsim.check.Code.NESTED_COLLECTIVE_RULE;
import static org.collsim.check.Code.NON_COMMUTATIVE_UNSAFE;
import static org.collsim.check.Code.NULL_TYPE_READ;
import static org.collsim.check.Code.RANK_DISAGREEMENT;
import static org.collsim.check.Code.SEND_ARGUMENTS_MISUSED;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.check.Severity.WARNING;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.check.CheckResult;
import org.collsim.check.CheckResult.BrokenCalls;
import org.collsim.check.CheckResult.FaultCase;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.Finding.Place;
import org.collsim.check.Finding.Witness;
import org.collsim.check.Severity;
import org.collsim.io.collect.Grouping;
import org.collsim.io.text.Prose;
import org.collsim.io.text.Words;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;
import org.collsim.report.CheckRun.CheckedLaunch;
import org.collsim.report.CheckRun.SharedFinding;
import org.collsim.select.Configuration;
import org.collsim.site.Launch;

/** Findings as a compiler gives them: place, source line, consequence and remedy.
 *
 * @param folds whether a finding about rare calls gets only one line, and none if no call fails
 * @param shortens whether only the first findings of a long list are written
 */
public record FindingsText(TextPage out, boolean colour, boolean folds, boolean shortens) {
    private static final int MOST_LISTED = 12;
    private static final int LINES_LISTED = 6;

    /** These need an operation, a datatype or arguments that few programs pass. */
    private static final Set<Code> OF_RARE_CALLS = Set.of(
            NON_COMMUTATIVE_UNSAFE,
            RANK_DISAGREEMENT,
            NULL_TYPE_READ,
            SEND_ARGUMENTS_MISUSED,
            EMPTY_TYPE_CRASH,
            IN_PLACE_SIZE_ZERO);

    /** @param diff what {@code --fix} changed, or no lines */
    public void write(CheckRun run, List<String> diff) {
        out.write(Prose.paragraph(run.verdict()) + "\n");
        writeDiff(diff);
        out.write(diff.isEmpty() ? "" : "\n");
        List<Finding> folded = new ArrayList<>();
        boolean written = false;
        for (SharedFinding entry : first(run.entries())) {
            Finding finding = entry.finding();
            String where = (run.namesReleases(entry) ? " (" + CheckRun.inWords(entry.releases()) + ")" : "")
                    + (run.namesLaunches(entry)
                            ? " (" + numbered("launch", "es", List.copyOf(entry.launches())) + ")"
                            : "");
            if (folds && isRare(finding)) {
                folded.add(finding);
                if (finding.witness().isPresent()
                        || (finding.code() != IN_PLACE_SIZE_ZERO && finding.severity() == WARNING)) {
                    headline(finding, where);
                    written = true;
                }
                continue;
            }
            headline(finding, where);
            details(finding);
            written = true;
            entry.replay().ifPresent(command -> out.write(Prose.command("  replay: ", command)));
        }
        out.write(more(run.entries(), "finding") + (written ? "\n" : ""));
        for (CheckedLaunch each : run.checked()) {
            if (each.lists()) {
                out.write(Words.printable("In force on Open MPI "
                                + each.release()
                                + each.ofScript()
                                        .map(own -> " for launch " + each.number())
                                        .orElse("") + ":")
                        + "\n");
                each.inForce().lines().forEach(line -> out.line("  " + line));
                out.write("\n");
            }
        }
        if (folds) {
            fold(folded, run);
        } else {
            Set<Release> told = new HashSet<>();
            for (CheckedLaunch each : run.checked()) {
                if (told.add(each.release())) {
                    knownFaults(each.result());
                }
            }
        }

        for (CheckedLaunch each : run.checked()) {
            List<BrokenCalls> rows = each.result().broken().stream()
                    .sorted(comparing(BrokenCalls::severity))
                    .toList();
            for (BrokenCalls broken : first(rows)) {
                out.line((broken.severity() == ERROR ? "breaks " : "may break ")
                        + Words.count(broken.row().calls(), "call") + " of the profile: "
                        + CallWords.describe(broken.call()) + " [" + broken.code() + "]");
            }
            out.write(more(rows, "row"));
        }
        // A few releases and launches get a line each.
        Map<List<Object>, List<CheckedLaunch>> alike = Grouping.inOrder(
                run.checked(),
                each -> List.of(
                        files(each.result().configuration()),
                        verdict(each.result()),
                        each.ofScript().map(Launch::place),
                        run.releases().size() > LINES_LISTED ? "" : each.release(),
                        run.checked().getLast().number() > 2 * LINES_LISTED ? 0 : each.number()));
        for (List<CheckedLaunch> group : alike.values()) {
            CheckResult first = group.getFirst().result();
            List<Integer> numbers =
                    group.stream().map(CheckedLaunch::number).distinct().toList();
            Set<Release> releases = new LinkedHashSet<>();
            group.forEach(each -> releases.add(each.release()));
            String start = group.getFirst()
                    .ofScript()
                    .map(own -> numbered("launch", "es", numbers) + " ("
                            + (numbers.size() == 1 ? own.describe() : own.place()) + "): ")
                    .orElse("");
            out.line(start + files(first.configuration()) + " on Open MPI " + CheckRun.inWords(releases)
                    + verdict(first));
        }
        out.paragraph("Next: " + Verdicts.nextStep(run.results()));
    }

    private <T> List<T> first(List<T> items) {
        return shortens ? items.subList(0, Math.min(MOST_LISTED, items.size())) : items;
    }

    private String more(List<?> items, String noun) {
        int left = items.size() - first(items).size();
        return left == 0 ? "" : "and " + Words.count(left, "more " + noun) + ", which --all lists\n";
    }

    private static String numbered(String noun, String plural, List<Integer> numbers) {
        return noun + (numbers.size() == 1 ? " " : plural + " ") + Words.listFirst(LINES_LISTED, numbers);
    }

    private static boolean isRare(Finding finding) {
        boolean ofGigabytes = finding.code() == INTEGER_TRUNCATION && finding.severity() == NOTE;
        boolean ofRareCall = finding.witness()
                .map(Witness::call)
                .filter(call -> !call.isContiguous()
                        || (finding.code() == NESTED_COLLECTIVE_RULE && !(call.commutative() && call.isUniform())))
                .isPresent();
        return finding.severity() != ERROR && (ofGigabytes || ofRareCall || OF_RARE_CALLS.contains(finding.code()));
    }

    private void fold(List<Finding> folded, CheckRun run) {
        List<String> parts = new ArrayList<>();
        if (!folded.isEmpty()) {
            parts.add("the details of " + Words.count(folded.size(), "finding") + " about rare calls "
                    + folded.stream()
                            .map(finding -> "[" + finding.code() + "]")
                            .distinct()
                            .collect(joining(" ")));
        }
        if (run.results().stream().anyMatch(result -> !result.knownFaults().isEmpty())) {
            parts.add("the known bugs of this release");
        }
        if (!parts.isEmpty()) {
            out.line("--all shows " + String.join(", and ", parts));
        }
    }

    /** Of the overflows, which all need gigabytes, only the smallest is spelt out. */
    private void knownFaults(CheckResult result) {
        if (result.knownFaults().isEmpty()) {
            return;
        }
        Release release = result.configuration().release();
        out.write("Known bugs of Open MPI " + release + " itself, which occur without any tuning:\n");
        int overflows = 0;
        for (FaultCase known : result.knownFaults()) {
            if (known.fault().hazard() != Hazard.COUNT_OVERFLOW || overflows++ == 0) {
                out.line("  " + known.message() + "; " + known.fault().fixStatus(release));
            }
        }
        out.write(
                overflows < 2
                        ? ""
                        : "  and " + Words.count(overflows - 1L, "more overflow")
                                + " in larger calls, which --format json lists\n");
        out.write("\n");
    }

    /** The lines of a unified diff. */
    private void writeDiff(List<String> lines) {
        for (String line : lines) {
            String shown = Words.printable(line);
            out.write((line.startsWith("+") ? paint("32", shown) : line.startsWith("-") ? paint("31", shown) : shown)
                    + "\n");
        }
    }

    /** The help for one code. */
    public static String explain(Code code) {
        return Prose.paragraph(code + ": " + code.summary()) + "\n" + Prose.paragraph(code.details());
    }

    private void headline(Finding finding, String releases) {
        String severity = finding.severity() + ":";
        out.write(Strings.CS.replaceOnce(
                Prose.line(finding.place() + ": " + severity + " " + finding.message() + releases + " ["
                        + finding.code() + "]"),
                " " + severity,
                " " + paint(tint(finding), severity)));
    }

    private void details(Finding finding) {
        Place place = finding.place();
        if (!place.source().isBlank()) {
            String number = StringUtils.leftPad(place.line() == 0 ? "" : Integer.toString(place.line()), 5);
            out.write(number + " | " + Words.printable(place.source()).stripTrailing() + "\n");
            if (!place.source().substring(0, place.caret()).isBlank()) {
                out.write(" ".repeat(number.length()) + " | " + " ".repeat(place.caret()) + paint(tint(finding), "^")
                        + "\n");
            }
        }
        if (!finding.otherLines().isEmpty()) {
            out.write("  also: " + numbered("line", "s", finding.otherLines()) + "\n");
        }
        out.hanging("  help: ", finding.remedy());
    }

    private static String tint(Finding finding) {
        return switch (finding.severity()) {
            case ERROR -> "1;31";
            case WARNING -> "1;33";
            case NOTE -> "1;36";
        };
    }

    private static String files(Configuration configuration) {
        List<String> files = GivenFile.of(configuration).stream()
                .map(each -> each.file() + (each.loads() ? " loads" : " does not load"))
                .toList();
        return files.isEmpty() ? "the parameters" : Words.list(files, "and");
    }

    private static String verdict(CheckResult result) {
        Configuration configuration = result.configuration();
        List<String> counts = new ArrayList<>();
        for (Severity severity : Severity.values()) {
            if (!result.findings(severity).isEmpty()) {
                counts.add(Words.count(result.findings(severity).size(), severity.toString()));
            }
        }
        boolean anyLayout =
                !configuration.layout().isKnown() && configuration.release().has(HanTrait.OUTRANKS_TUNED);
        return (anyLayout ? ", on any layout" : "") + ": "
                + (counts.isEmpty() ? "no findings" : String.join(", ", counts))
                + (result.silenced() == 0 ? "" : "; some are silenced");
    }

    private String paint(String attributes, String text) {
        return colour ? "\u001b[" + attributes + "m" + text + "\u001b[0m" : text;
    }
}
