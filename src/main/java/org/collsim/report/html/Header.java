package org.collsim.report.html;

import static org.collsim.check.Code.DYNAMIC_RULES_OFF;
import static org.collsim.check.Code.FILE_DROPPED;
import static org.collsim.check.Code.RULES_INERT;
import static org.collsim.check.Severity.ERROR;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.Severity;
import org.collsim.check.map.DecisionMap;
import org.collsim.check.map.Scope;
import org.collsim.io.text.Words;
import org.collsim.mca.Setting;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.report.Figures;
import org.collsim.report.GivenFile;
import org.collsim.report.SelectionWords;
import org.collsim.report.html.Sources.Remark;
import org.collsim.select.Configuration;
import org.collsim.timings.TimedCell;

/** What a reader who never saw the command has to know first: the verdict on each side, and what the page covers. */
record Header(List<Headline> standings, List<Fact> facts, List<String> notes) {
    private static final int MOST_LISTED = 8;
    private static final Set<Code> WITHOUT_EFFECT = Set.of(DYNAMIC_RULES_OFF, RULES_INERT, FILE_DROPPED);

    /** @param alarms why its files have no effect */
    record Headline(String title, String evidence, List<Chip> chips, List<Remark> alarms) {}

    record Chip(String kind, Phrase label) {}

    record Fact(String name, String text) {}

    static Header of(Contents contents, List<Reported> sides, Sources sources) {
        List<Headline> standings = new ArrayList<>();
        Set<String> notes = new LinkedHashSet<>();
        boolean valid = sides.stream().noneMatch(Reported::hasErrors);
        for (Reported side : sides) {
            Configuration configuration = side.configuration();
            List<Remark> alarms = alarms(side).map(sources::remark).toList();
            String evidence = configuration.release().evidence().toString();
            standings.add(
                    new Headline(side.title(), evidence, chips(side, "findings" + standings.size(), valid), alarms));
            // An alarm already says why the files are ignored, which is the first caveat.
            boolean told = configuration.whyIgnored().isPresent() && !alarms.isEmpty();
            SelectionWords.caveats(configuration).stream().skip(told ? 1 : 0).forEach(notes::add);
        }
        return new Header(standings, facts(contents), List.copyOf(notes));
    }

    /** A check lists the cause of a drop before the file's other errors. */
    private static Stream<Finding> alarms(Reported side) {
        List<Finding> errors = side.check().findings(ERROR);
        Stream<Finding> causes = GivenFile.of(side.configuration()).stream()
                .filter(each -> !each.loads())
                .flatMap(each -> errors.stream()
                        .filter(error -> error.place().file().equals(each.file()))
                        .limit(1));
        return Stream.concat(causes, errors.stream().filter(error -> WITHOUT_EFFECT.contains(error.code())))
                .distinct()
                .limit(2);
    }

    /** @param valid whether neither side has an error, in any scope; only then is anything green */
    private static List<Chip> chips(Reported side, String anchor, boolean valid) {
        List<Chip> chips = new ArrayList<>();
        for (Severity severity : Severity.values()) {
            String kind = severity.toString();
            long inside = side.check().findings(severity).size();
            long outside = side.outside().stream()
                    .filter(each -> each.severity() == severity)
                    .count();
            if (inside > 0) {
                chips.add(new Chip(kind, new Phrase(Words.count(inside, kind), anchor + "-" + kind)));
            }
            if (outside > 0) {
                chips.add(new Chip(
                        kind, new Phrase(Words.count(outside, kind) + " outside the scope", anchor + "-" + kind)));
            }
        }
        List<String> plain = doubts(side);
        if (!side.hasErrors()) {
            chips.addFirst(new Chip(valid && plain.isEmpty() ? "fine" : "plain", Phrase.plain("0 errors")));
        }
        side.configuration()
                .rules()
                .filter(file -> side.configuration().tuned().useDynamicRules())
                .ifPresent(file -> plain.add(Words.count(file.ruleCount(), "rule") + " loaded"));
        side.configuration()
                .hanRules()
                .filter(file -> side.configuration().han().usesFile())
                .ifPresent(file -> plain.add(Words.count(file.entryCount(), "rule") + " of han's loaded"));
        plain.forEach(text -> chips.add(new Chip("plain", Phrase.plain(text))));
        return chips;
    }

    /** Why a count of errors may not be the whole truth. */
    private static List<String> doubts(Reported side) {
        List<String> doubts = new ArrayList<>();
        if (!side.hasErrors() && side.maps().stream().anyMatch(DecisionMap::fails)) {
            doubts.add("some calls in the maps fail all the same");
        }
        if (side.maps().stream().anyMatch(DecisionMap::hasUnknown)) {
            doubts.add("how some calls end is unknown");
        }
        if (side.check().silenced() > 0) {
            doubts.add("comments silence some findings");
        }
        return doubts;
    }

    private static List<Fact> facts(Contents contents) {
        Scope scope = contents.scope();
        Layout layout = contents.subject().layout();
        boolean all = scope.collectives().size() == Collective.values().length;
        Stream<String> settings = contents.subject().parameters().settings().stream()
                .filter(Setting::isExplicit)
                .map(setting -> setting.name() + "=" + setting.value());
        Stream<String> assumed = scope.assumed().stream().sorted().map(Assumption::meaning);
        List<Fact> facts = new ArrayList<>(List.of(
                new Fact(
                        "Calls",
                        (all ? "all collectives" : Words.list(scope.collectives(), "and")) + " on "
                                + scope.describeRanks()),
                new Fact(
                        "Layout",
                        layout.isKnown()
                                ? Words.printable(layout.toString())
                                : "any for the findings, one node for the maps"),
                new Fact("Parameters", some(settings, "none set")),
                new Fact("Assumed", some(assumed, "nothing")),
                new Fact("Timings", timings(contents))));
        contents.machine()
                .ifPresent(machine -> facts.add(new Fact(
                        "Predictions",
                        Words.printable("simulated on \"" + machine.name() + "\" (" + machine.source() + ")"))));
        scope.profile().ifPresent(profile -> facts.add(new Fact("Program", Words.printable(profile.name()))));
        return facts;
    }

    private static String timings(Contents contents) {
        List<TimedCell> cells = contents.measurements().cells();
        if (cells.isEmpty()) {
            return "none";
        }

        return (contents.timingNames().isEmpty() ? "" : some(contents.timingNames().stream(), "") + ": ")
                + Figures.calls(cells.stream())
                + ", by " + some(cells.stream().map(cell -> cell.metric().words()), "");
    }

    private static String some(Stream<String> texts, String ifNone) {
        List<String> all = texts.distinct().map(Words::printable).toList();
        return all.isEmpty()
                ? ifNone
                : String.join("; ", all.subList(0, Math.min(MOST_LISTED, all.size())))
                        + (all.size() > MOST_LISTED ? "; and " + (all.size() - MOST_LISTED) + " more" : "");
    }
}
