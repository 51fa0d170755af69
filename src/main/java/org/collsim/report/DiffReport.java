package org.collsim.report;

import static org.collsim.check.Severity.ERROR;
import static org.collsim.select.Measure.TOTAL_BYTES;

import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.collsim.check.Finding;
import org.collsim.check.compare.Diff;
import org.collsim.check.compare.Diff.Difference;
import org.collsim.check.safety.Forcing;
import org.collsim.check.upgrade.Upgrade;
import org.collsim.io.text.Json;
import org.collsim.io.text.Prose;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.select.Interval;
import org.collsim.select.RegionWords;

/** The differences between two configurations, as tables or as JSON. */
public record DiffReport(Diff diff, Optional<MeasuredDiff> measured, Optional<Upgrade> upgrade, boolean all)
        implements Report {
    private static final int BREAKS_SHOWN = 5;

    /** Without {@code all}, a longer list of differences is left out. */
    private static final int ROWS_SHOWN = 60;

    /** What an upgrade does, in a sentence. */
    public static String verdict(Upgrade upgrade, Release to) {
        return upgrade.breaks().stream()
                .findFirst()
                .map(first -> (first.severity() == ERROR
                                ? "Do not move to Open MPI " + to + " yet: "
                                : "Open MPI " + to + " breaks some programs: with unusual arguments, ")
                        + Verdicts.gist(first) + ".")
                .orElse(
                        upgrade.changes().isEmpty()
                                ? "Open MPI " + to
                                        + " selects the same algorithms, and collsim finds no call that it breaks."
                                : "On Open MPI " + to
                                        + " some calls get other algorithms, but collsim finds none that breaks.");
    }

    @Override
    public String verdict() {
        List<Collective> changed =
                Collective.ALL.stream().filter(each -> !diff.of(each).isEmpty()).toList();
        String overall = changed.isEmpty()
                ? "They select the same algorithms"
                : "They differ in "
                        + (changed.size() > 4 ? changed.size() + " collectives" : Words.list(changed, "and"));
        return upgrade.map(own -> verdict(own, diff.after().release()))
                .orElse(overall + (diff.scope().profile().isPresent() ? " for the profile's calls." : "."));
    }

    private static void upgrade(TextPage out, Upgrade upgrade) {
        upgrade.breaks().stream().limit(BREAKS_SHOWN).forEach(broken -> out.hanging("breaks:  ", broken.toString()));
        if (!upgrade.changes().isEmpty()) {
            out.hanging("changes: ", String.join("; ", upgrade.changes()));
        }
        keeping(upgrade).ifPresent(words -> out.hanging("keep:    ", words));
    }

    /** The setting that undoes most of the changes, as advice. */
    public static Optional<String> keeping(Upgrade upgrade) {
        return Json.when(
                !upgrade.keeping().isEmpty(),
                "set "
                        + Words.list(
                                upgrade.keeping().entrySet().stream()
                                        .map(each -> each.getKey() + " = " + each.getValue())
                                        .toList(),
                                "and")
                        + " to keep today's behaviour"
                        + (upgrade.remaining().isEmpty()
                                ? ""
                                : ", except in " + String.join("; ", upgrade.remaining())));
    }

    @Override
    public void details(TextPage out) {

        upgrade.ifPresent(own -> upgrade(out, own));
        out.hanging("before:  ", SelectionWords.heading(diff.before()));
        out.hanging("after:   ", SelectionWords.heading(diff.after()));
        out.write(diff.after().layout().isKnown() ? "layout:  " + diff.after().layout() + "\n" : "");
        Set<String> notes = new LinkedHashSet<>(SelectionWords.caveats(diff.before()));
        notes.addAll(SelectionWords.caveats(diff.after()));

        Map<Collective, Map<String, String>> remedies = diff.remedies();
        boolean lists = all || diff.differences().size() <= ROWS_SHOWN;

        for (Collective collective : Collective.values()) {
            List<Difference> differences = diff.of(collective);
            if (!differences.isEmpty()) {
                out.write("\n");
                table(collective, lists ? differences : differences.subList(0, Math.min(3, differences.size())))
                        .writeTo(out);
                out.write(
                        lists || differences.size() <= 3
                                ? ""
                                : "  and " + (differences.size() - 3) + " more, which --all lists\n");
            }
            if (remedies.containsKey(collective)) {
                out.write(Prose.command("  back to tuned with ", Forcing.options(remedies.get(collective))));
            }
        }
        boolean totals =
                diff.differences().stream().anyMatch(each -> !each.region().isFree(TOTAL_BYTES));
        out.write(totals ? "\nWith one number for --ranks, all sizes are shown per rank.\n" : "");
        if (diff.scope().profile().isPresent()) {
            Diff.Usage changed = diff.usage(diff.differences());
            Diff.Usage all = diff.usage();
            out.write("\nThe differences concern " + Math.round(changed.calls()) + " of the " + Math.round(all.calls())
                    + " calls in "
                    + Words.printable(diff.scope().profile().get().name())
                    + (all.micros() > 0 ? ", with " + share(changed, all) + " of their time" : "") + ".\n");
        }
        measured.map(MeasuredDiff::text).ifPresent(out::write);
        out.write(notes.isEmpty() ? "" : "\n");
        notes.forEach(out::note);
        upgrade.filter(own -> !own.remaining().isEmpty() || !own.breaks().isEmpty())
                .ifPresent(own -> out.section("Next: run collsim check with --ompi "
                        + diff.after().release()
                        + (diff.before().rules().isPresent() && !own.remaining().isEmpty()
                                ? ". To keep today's algorithms on one node, collsim convert --to "
                                        + diff.after().release() + " writes a rule file."
                                : ".")));
    }

    private static String share(Diff.Usage part, Diff.Usage all) {
        return all.micros() > 0 ? Figures.percent(part.micros() / all.micros()) + "%" : "-";
    }

    @Override
    public Record view() {
        record UsageView(long calls, long totalUs) {}
        record DifferenceView(
                RegionView regionFields, Optional<?> withinFields, Record before, Record after, Optional<?> profile) {}
        record ProfileView(UsageView all, UsageView changed) {}
        record UpgradeView(
                Stream<String> breaks, List<String> changes, Map<String, String> keepWith, List<String> changesLeft) {}
        record DiffView(
                Optional<?> upgrade,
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
                        SelectionWords.view(diff.before().release(), each.before()),
                        SelectionWords.view(diff.after().release(), each.after()),
                        profile.map(any -> rounded.apply(diff.usage(List.of(each))))));
        Map<Collective, Map<String, String>> remedies = diff.remedies();
        return new DiffView(
                upgrade.map(own -> new UpgradeView(
                        own.breaks().stream().map(Finding::toString), own.changes(), own.keeping(), own.remaining())),
                SelectionWords.view(diff.before()),
                SelectionWords.view(diff.after()),
                diff.isEmpty(),
                differences,
                Json.when(!remedies.isEmpty(), remedies),
                profile.map(any ->
                        new ProfileView(rounded.apply(diff.usage()), rounded.apply(diff.usage(diff.differences())))),
                measured.map(MeasuredDiff::changes));
    }

    /** A range of ranks for a table: {@code 3}, {@code 4-7} or {@code 8+}. */
    public static String ranks(Interval ranks) {
        return ranks.min() + (ranks.reachesIntLimit() ? "+" : ranks.max() > ranks.min() ? "-" + ranks.max() : "");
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
                    ranks.reachesIntLimit() ? ranks.max() : layout.nodes((int) ranks.max()));
            Diff.Usage usage = weighed ? diff.usage(List.of(difference)) : all;
            table.add(
                    ranks.equals(last)
                            ? ""
                            : "  " + ranks(ranks) + " ranks"
                                    + (layout.isKnown() && nodes.max() > 1 ? ", " + ranks(nodes) + " nodes" : ""),
                    calls(difference),
                    before.computeIfAbsent(
                            difference.before(),
                            side -> SelectionWords.describe(diff.before().release(), side)),
                    after.computeIfAbsent(
                            difference.after(),
                            side -> SelectionWords.describe(diff.after().release(), side)),
                    weighed ? (Object) Math.round(usage.calls()) : "",
                    weighed ? share(usage, all) : "");
            last = ranks;
        }
        return table;
    }
}
