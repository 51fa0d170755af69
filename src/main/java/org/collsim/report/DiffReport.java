package org.collsim.report;

import static org.collsim.select.Measure.TOTAL_BYTES;

import java.io.IOException;
import java.io.Writer;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.collsim.check.compare.Diff;
import org.collsim.check.compare.Diff.Difference;
import org.collsim.check.safety.Forcing;
import org.collsim.io.text.Json;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.RegionWords;

/** The differences between two configurations, as tables or as JSON. */
public record DiffReport(Diff diff, Optional<MeasuredDiff> measured) implements Report {

    @Override
    public void text(Writer out) throws IOException {
        out.write("before: " + SelectionWords.heading(diff.before()) + "\nafter:  "
                + SelectionWords.heading(diff.after()) + "\n");
        out.write(diff.after().layout().isKnown() ? "layout: " + diff.after().layout() + "\n" : "");
        Set<String> notes = new LinkedHashSet<>(SelectionWords.caveats(diff.before()));
        notes.addAll(SelectionWords.caveats(diff.after()));
        for (String note : notes) {
            out.write("note:   " + note + "\n");
        }
        Map<Collective, Map<String, String>> remedies = diff.remedies();
        int collectives = 0;
        boolean totals = false;
        for (Collective collective : Collective.values()) {
            List<Difference> differences = diff.of(collective);
            if (!differences.isEmpty()) {
                collectives++;
                out.write('\n');
                table(collective, differences).writeTo(out);
            }
            if (remedies.containsKey(collective)) {
                out.write("  back to tuned with " + Forcing.options(remedies.get(collective)) + "\n");
            }
            for (Difference difference : differences) {
                totals |= !difference.region().interval(TOTAL_BYTES).equals(Interval.ALL);
            }
        }
        out.write(
                diff.isEmpty()
                        ? "\nThey select the same"
                                + (diff.scope().profile().isPresent() ? " for the profile's calls" : "") + ".\n"
                        : "\nThey differ in " + Words.count(diff.differences().size(), "region") + " of "
                                + Words.count(collectives, "collective") + "."
                                + (totals ? " With one number for --ranks, all sizes are per rank.\n" : "\n"));
        if (diff.scope().profile().isPresent()) {
            Diff.Usage changed = diff.usage(diff.differences());
            Diff.Usage all = diff.usage();
            out.write("That is " + Math.round(changed.calls()) + " of the " + Math.round(all.calls()) + " calls in "
                    + Words.printable(diff.scope().profile().get().name())
                    + (all.micros() > 0 ? ", with " + share(changed, all) + " of their time" : "") + ".\n");
        }
        out.write(measured.map(MeasuredDiff::text).orElse(""));
    }

    private static String share(Diff.Usage part, Diff.Usage all) {
        return all.micros() > 0 ? Figures.percent(part.micros() / all.micros()) + "%" : "-";
    }

    @Override
    public void json(Writer out) throws IOException {
        record UsageView(long calls, long totalUs) {}
        record DifferenceView(
                RegionView regionFields, Optional<?> withinFields, Record before, Record after, Optional<?> profile) {}
        record ProfileView(UsageView all, UsageView changed) {}
        record DiffView(
                Record before,
                Record after,
                boolean same,
                Stream<DifferenceView> differences,
                Optional<?> toTuned,
                Optional<?> profile,
                Optional<?> measured) {}
        Function<Diff.Usage, UsageView> rounded =
                usage -> new UsageView(Math.round(usage.calls()), Math.round(usage.micros()));
        Optional<?> profile = diff.scope().profile();
        Stream<DifferenceView> differences = diff.differences().stream()
                .map(each -> new DifferenceView(
                        RegionView.of(each.region()),
                        each.within(),
                        view(diff.before(), each.before()),
                        view(diff.after(), each.after()),
                        profile.map(any -> rounded.apply(diff.usage(List.of(each))))));
        Map<Collective, Map<String, String>> remedies = diff.remedies();
        Json.write(
                out,
                new DiffView(
                        SelectionWords.view(diff.before()),
                        SelectionWords.view(diff.after()),
                        diff.isEmpty(),
                        differences,
                        Json.when(!remedies.isEmpty(), remedies),
                        profile.map(any -> new ProfileView(
                                rounded.apply(diff.usage()), rounded.apply(diff.usage(diff.differences())))),
                        measured.map(MeasuredDiff::changes)));
    }

    /** A range of ranks for a table: {@code 3}, {@code 4-7} or {@code 8+}. */
    public static String ranks(Interval ranks) {
        return ranks.min()
                + (ranks.max() >= Integer.MAX_VALUE ? "+" : ranks.max() > ranks.min() ? "-" + ranks.max() : "");
    }

    /** What its region says besides the ranks, and the sub-call in which the difference lies. */
    public static String calls(Difference difference) {
        List<String> limits = RegionWords.limits(difference.region());
        return difference
                        .within()
                        .map(within -> within.subCall() + (within.some() ? ", for some of: " : ": "))
                        .orElse("")
                + (limits.isEmpty() ? "every call" : String.join(", ", limits));
    }

    private TextTable table(Collective collective, List<Difference> differences) {
        boolean weighed = diff.scope().profile().isPresent();
        Layout layout = diff.after().layout();
        Diff.Usage all = diff.usage();
        TextTable table = new TextTable(
                collective + " on", "calls", "before", "after", weighed ? "made" : "", weighed ? "time" : "");
        Interval last = Interval.ALL;
        IdentityHashMap<Difference.Side, String> before = new IdentityHashMap<>();
        IdentityHashMap<Difference.Side, String> after = new IdentityHashMap<>();
        for (Difference difference : differences) {
            Interval ranks = difference.region().ranks();
            Interval nodes = new Interval(
                    layout.nodes((int) ranks.min()),
                    ranks.max() >= Integer.MAX_VALUE ? ranks.max() : layout.nodes((int) ranks.max()));
            Diff.Usage usage = weighed ? diff.usage(List.of(difference)) : all;
            table.add(
                    ranks.equals(last)
                            ? ""
                            : "  " + ranks(ranks) + " ranks"
                                    + (layout.isKnown() && nodes.max() > 1 ? ", " + ranks(nodes) + " nodes" : ""),
                    calls(difference),
                    before.computeIfAbsent(difference.before(), side -> side(diff.before(), side)),
                    after.computeIfAbsent(difference.after(), side -> side(diff.after(), side)),
                    weighed ? (Object) Math.round(usage.calls()) : "",
                    weighed ? share(usage, all) : "");
            last = ranks;
        }
        return table;
    }

    private static String side(Configuration configuration, Difference.Side side) {
        return SelectionWords.describe(configuration.release(), side.selection(), side.source());
    }

    private static Record view(Configuration configuration, Difference.Side side) {
        return SelectionWords.view(configuration.release(), side.selection(), side.source());
    }
}
