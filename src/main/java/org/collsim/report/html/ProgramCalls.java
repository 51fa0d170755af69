package org.collsim.report.html;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import org.collsim.check.BrokenCalls;
import org.collsim.check.Severity;
import org.collsim.check.map.Scope;
import org.collsim.check.map.Source;
import org.collsim.io.Sizes;
import org.collsim.io.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.profile.Profile;
import org.collsim.profile.ProfiledCalls;
import org.collsim.select.Configuration;
import org.collsim.select.Prognosis;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.tune.chart.Names;

/**
 * What one side does to an application: whether it breaks any call, the time that it saves, and the algorithms.
 *
 * @param groups the broken ones first, then by time or else by number
 */
record ProgramCalls(
        String title, List<Header.Chip> chips, List<CallGroup> groups, int moreGroups, List<String> remarks) {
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
            String fate) {}

    /** Calls that get the same for the same reason are shown as one. */
    private record Alike(Collective collective, int ranks, Selection untuned, Selection selected, String broken) {}

    private static final class Sum {
        final Call example;
        final Optional<Severity> severity;
        final LongSummaryStatistics bytes = new LongSummaryStatistics();
        double calls;
        double micros;

        Sum(Call example, Optional<Severity> severity) {
            this.example = example;
            this.severity = severity;
        }
    }

    static ProgramCalls of(Side side, Scope scope, Sources sources) {
        Profile profile = scope.profile().orElseThrow();
        Selector selector = Selector.of(side.configuration());
        Selector untuned = Selector.of(side.configuration().withoutRules());
        Map<ProfiledCalls, BrokenCalls> broken = new IdentityHashMap<>();
        side.check().broken().forEach(each -> broken.put(each.row(), each));
        Map<Alike, Sum> sums = new LinkedHashMap<>();
        for (ProfiledCalls row : scope.profiled()) {
            Optional<BrokenCalls> failure = Optional.ofNullable(broken.get(row));
            String fate = failure.map(ProgramCalls::fate).orElse("");
            for (Call call : row.samples()) {
                Sum sum = sums.computeIfAbsent(
                        new Alike(
                                call.collective(), call.commSize(), untuned.select(call), selector.select(call), fate),
                        alike -> new Sum(call, failure.map(BrokenCalls::severity)));
                sum.bytes.accept(call.blockBytes());
                sum.calls += (double) row.calls() / row.samples().size();
                sum.micros += row.totalMicros().orElse(0) / row.samples().size();
            }
        }
        double allMicros = profile.otherMicros()
                + profile.rows().stream()
                        .mapToDouble(row -> row.totalMicros().orElse(0))
                        .sum();
        List<CallGroup> groups = sums.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.comparing((Sum sum) -> sum.severity.orElse(Severity.NOTE))
                        .thenComparingDouble(sum -> -sum.micros)
                        .thenComparingDouble(sum -> -sum.calls)))
                .limit(MAX_GROUPS)
                .map(each -> group(each.getKey(), each.getValue(), allMicros, selector, sources))
                .toList();
        List<String> remarks = profile.notes().stream().map(Words::printable).toList();
        return new ProgramCalls(side.title(), chips(side, scope, groups), groups, sums.size() - groups.size(), remarks);
    }

    private static List<Header.Chip> chips(Side side, Scope scope, List<CallGroup> groups) {
        String ofAll = " of its "
                + Words.count(
                        scope.profiled().stream()
                                .mapToLong(ProfiledCalls::calls)
                                .sum(),
                        "call");
        List<Header.Chip> chips = new ArrayList<>();
        for (Severity severity : List.of(Severity.ERROR, Severity.WARNING)) {
            List<ProfiledCalls> rows = side.check().broken().stream()
                    .filter(each -> each.severity() == severity)
                    .map(BrokenCalls::row)
                    .toList();
            if (!rows.isEmpty()) {
                String text = (severity == Severity.ERROR ? "the settings break " : "the settings may break ")
                        + (rows.stream().anyMatch(row -> row.bucket().isPresent()) ? "up to " : "")
                        + rows.stream().mapToLong(ProfiledCalls::calls).sum()
                        + ofAll;
                chips.add(new Header.Chip(severity.toString(), Phrase.plain(text)));
            }
        }
        if (chips.isEmpty()) {
            boolean known = groups.stream().allMatch(group -> group.fate.equals(Outcome.OK.toString()));
            String text = (known ? "the settings break none" : "the settings are not known to break any") + ofAll;
            chips.add(new Header.Chip("plain", Phrase.plain(text)));
        }
        return chips;
    }

    private static CallGroup group(Alike alike, Sum sum, double allMicros, Selector selector, Sources sources) {
        Configuration configuration = selector.configuration();
        Prognosis prognosis = Prognosis.of(selector, sum.example);
        String sizes = Sizes.format(sum.bytes.getMin())
                + (sum.bytes.getMax() > sum.bytes.getMin() ? " to " + Sizes.format(sum.bytes.getMax()) : "")
                + (alike.collective.hasBlockPerRank() ? " per rank" : "");
        Source source = Source.of(selector, alike.selected, Optional.of(sum.example));
        return new CallGroup(
                sum.severity.map(Severity::toString).orElse(""),
                new Phrase(
                        alike.collective + ", " + alike.ranks + " ranks"
                                + (alike.collective == Collective.BARRIER ? "" : ", " + sizes),
                        alike.collective.toString()),
                Math.round(sum.calls),
                sum.micros == 0 ? "" : String.format(Locale.ROOT, "%.1f%%", 100 * sum.micros / allMicros),
                Names.algorithm(alike.untuned.describe(configuration.release())),
                sources.selection(configuration, alike.selected, source),
                prognosis.nested().stream()
                        .map(inner -> inner.madeAs().orElseThrow().describe() + ": "
                                + inner.root().selection().describe(configuration.release()))
                        .distinct()
                        .toList(),
                alike.broken.isEmpty() ? Words.list(prognosis.outcomes(), "or") : alike.broken);
    }

    private static String fate(BrokenCalls broken) {
        return (broken.severity() == Severity.ERROR ? "fails" : "may fail")
                + (broken.call().layout().isKnown() ? " with " + broken.call().layout() : "")
                + " (" + broken.code() + ")";
    }
}
