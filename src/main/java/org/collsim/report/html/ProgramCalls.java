package org.collsim.report.html;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.check.Severity.WARNING;
import static org.collsim.mpi.Collective.BARRIER;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.collsim.check.CheckResult.BrokenCalls;
import org.collsim.check.Severity;
import org.collsim.check.compare.Diff.Difference;
import org.collsim.check.map.Scope;
import org.collsim.check.map.Source;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.profile.Profile.ProfiledCalls;
import org.collsim.report.CallWords;
import org.collsim.report.chart.Names;
import org.collsim.report.chart.ProgramTimes;
import org.collsim.report.chart.ProgramTimes.TimedCalls;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.select.Selector;

/**
 * What one side does to an application: whether it breaks any call, the time that it saves, and the algorithms.
 *
 * @param saves whether there is a file, and times to tell what it saves
 * @param groups the broken ones first, then by time or else by number
 */
record ProgramCalls(
        String title,
        List<Header.Chip> chips,
        boolean saves,
        String saving,
        List<CallGroup> groups,
        int moreGroups,
        List<String> remarks) {
    private static final int MAX_GROUPS = 60;

    /** @param kind error, warning or empty */
    record CallGroup(
            String kind,
            Phrase calls,
            long count,
            String share,
            String untuned,
            List<Phrase> selected,
            List<String> subCalls,
            String change,
            String fate,
            boolean works) {}

    /** Calls that get the same for the same reason are shown as one. */
    private record Alike(
            Collective collective,
            int ranks,
            Selection untuned,
            Selection selected,
            String broken,
            Severity severity) {}

    private record Sum(Alike alike, List<TimedCalls> rows) {
        double of(ToDoubleFunction<TimedCalls> figure) {
            return rows.stream().mapToDouble(figure).reduce(0, Double::sum);
        }
    }

    static ProgramCalls of(Reported side, Contents contents, Sources sources) {
        Scope scope = contents.scope();
        Selector selector = Selector.of(side.configuration());
        Selector untuned = Selector.of(side.configuration().withoutRules());
        ProgramTimes times = ProgramTimes.of(side.configuration(), scope, contents.measurements(), contents.machine());
        Map<Call, BrokenCalls> broken = new HashMap<>();
        side.check()
                .broken()
                .forEach(each ->
                        each.row().samples().forEach(call -> broken.put(call.withLayout(Layout.UNKNOWN), each)));
        Map<Alike, Sum> sums = new LinkedHashMap<>();
        for (TimedCalls row : times.rows()) {
            Call call = row.call();
            Optional<BrokenCalls> failure = Optional.ofNullable(broken.get(call.withLayout(Layout.UNKNOWN)));
            String fate = failure.map(ProgramCalls::fate).orElse("");
            Alike alike = new Alike(
                    call.collective(),
                    call.commSize(),
                    untuned.select(call),
                    selector.select(call),
                    fate,
                    failure.map(BrokenCalls::severity).orElse(NOTE));
            sums.computeIfAbsent(alike, key -> new Sum(key, new ArrayList<>()))
                    .rows
                    .add(row);
        }
        List<CallGroup> groups = sums.values().stream()
                .sorted(comparing((Sum sum) -> sum.alike.severity)
                        .thenComparingDouble(sum -> -sum.of(TimedCalls::micros))
                        .thenComparingDouble(sum -> -sum.of(TimedCalls::calls)))
                .limit(MAX_GROUPS)
                .map(sum -> group(sum, times.totalMicros(), selector, sources))
                .toList();
        List<String> remarks = scope.profile().orElseThrow().notes().stream()
                .map(Words::printable)
                .toList();
        List<Header.Chip> chips = chips(side, scope, groups);
        boolean saves = side.times().hasFile() && !times.basis().isEmpty();

        return new ProgramCalls(
                side.title(), chips, saves, saving(times), groups, sums.size() - groups.size(), remarks);
    }

    private static List<Header.Chip> chips(Reported side, Scope scope, List<CallGroup> groups) {
        String ofAll = " of its "
                + Words.count(
                        scope.profiled().stream()
                                .mapToLong(ProfiledCalls::calls)
                                .sum(),
                        "call");
        List<Header.Chip> chips = new ArrayList<>();
        for (Severity severity : List.of(ERROR, WARNING)) {
            List<ProfiledCalls> rows = side.check().broken().stream()
                    .filter(each -> each.severity() == severity)
                    .map(BrokenCalls::row)
                    .toList();
            if (!rows.isEmpty()) {
                String text = (severity == ERROR ? "the settings break " : "the settings may break ")
                        + (rows.stream().anyMatch(row -> row.bucket().isPresent()) ? "up to " : "")
                        + rows.stream().mapToLong(ProfiledCalls::calls).sum()
                        + ofAll;
                chips.add(new Header.Chip(severity.toString(), Phrase.plain(text)));
            }
        }
        if (chips.isEmpty()) {
            boolean known = groups.stream().allMatch(CallGroup::works);
            String text = (known ? "the settings break none" : "the settings are not known to break any") + ofAll;
            chips.add(new Header.Chip("plain", Phrase.plain(text)));
        }
        return chips;
    }

    private static CallGroup group(Sum sum, double allMicros, Selector selector, Sources sources) {
        Alike alike = sum.alike;
        List<Call> calls = sum.rows.stream().map(TimedCalls::call).toList();
        Call largest = Collections.max(calls, comparingLong(Call::blockBytes));
        long leastBytes =
                Collections.min(calls, comparingLong(Call::blockBytes)).blockBytes();
        double micros = sum.of(TimedCalls::micros);
        Configuration configuration = selector.configuration();
        CallTree tree = CallTree.of(selector, largest);
        Layout layout = largest.layout().or(configuration.layout());
        String sizes = Sizes.format(leastBytes)
                + (largest.blockBytes() > leastBytes ? " to " + Sizes.format(largest.blockBytes()) : "")
                + (alike.collective.hasBlockPerRank() ? " per rank" : "");
        Source source = Source.of(selector, alike.selected, Optional.of(largest));
        return new CallGroup(
                alike.broken.isEmpty() ? "" : alike.severity.toString(),
                new Phrase(
                        alike.collective + ", " + alike.ranks + " ranks"
                                + (layout.spansNodes(alike.ranks) ? " on " + layout.nodes(alike.ranks) + " nodes" : "")
                                + (alike.collective == BARRIER ? "" : ", " + sizes),
                        alike.collective.toString()),
                Math.round(sum.of(TimedCalls::calls)),
                micros == 0 ? "" : percent(micros / allMicros),
                Names.algorithm(alike.untuned.describe(configuration.release())),
                sources.selection(configuration, new Difference.Side(alike.selected, source)),
                tree.nested().stream()
                        .map(inner -> CallWords.describe(inner.madeAs().orElseThrow()) + ": "
                                + inner.selection().describe(configuration.release()))
                        .distinct()
                        .toList(),
                sum.rows.stream().allMatch(TimedCalls::timed) && micros > 0
                        ? HeatDrawer.change(1 - sum.of(TimedCalls::savedMicros) / micros)
                        : "unknown",
                alike.broken.isEmpty() ? Words.list(tree.outcomes(), "or") : alike.broken,
                alike.broken.isEmpty() && tree.works());
    }

    private static String saving(ProgramTimes times) {
        double share = times.savedShare();
        return (times.timedShare() == 0
                        ? "Cannot tell what the file does to this program's time: none of its calls was timed"
                        : (Math.abs(share) < 0.005
                                        ? "The file does not help this program: it would change its time in collective calls by less than 0.5%"
                                        : "The file would "
                                                + (share < 0
                                                        ? "add " + percent(-share) + " to"
                                                        : "save " + percent(share) + " of")
                                                + " this program's time in collective calls")
                                + ", as predicted from " + times.basis() + " for " + percent(times.timedShare())
                                + " of that time")
                + ".";
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    private static String fate(BrokenCalls broken) {
        return (broken.severity() == ERROR ? "fails" : "may fail")
                + (broken.call().layout().isKnown() ? " with " + broken.call().layout() : "")
                + " (" + broken.code() + ")";
    }
}
