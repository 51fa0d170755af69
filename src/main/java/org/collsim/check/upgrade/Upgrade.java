package org.collsim.check.upgrade;

import static java.util.Comparator.comparingInt;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.WARNING;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ForkJoinTask;
import java.util.stream.Stream;
import org.collsim.check.CheckOptions;
import org.collsim.check.Finding;
import org.collsim.check.compare.Diff;
import org.collsim.check.map.Scope;
import org.collsim.check.search.Checker;
import org.collsim.mca.HanParameters;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.Components.Component;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.RegionWords;

/**
 * What a move to another release does.
 *
 * @param breaks the errors, and the failing calls, that only the new release has
 * @param changes the calls that get another algorithm, in words
 * @param keeping the fewest parameters that undo most of those changes; none if no parameter helps
 * @param remaining the changes that are left with those parameters
 */
public record Upgrade(List<Finding> breaks, List<String> changes, Map<String, String> keeping, List<String> remaining) {
    /** Stands for any layout of several nodes. */
    private static final Layout ACROSS_NODES = new Layout(2);

    /** Parameters that might undo the changes, and the changes that are left with them. */
    private record Undoing(Map<String, String> values, List<String> remaining) {}

    /** @param diff between the same settings on two releases, and not cut short */
    public static Upgrade of(Diff diff) {
        Configuration before = diff.before();
        Configuration after = diff.after();
        ForkJoinTask<List<Finding>> breaks =
                ForkJoinTask.adapt(() -> breaks(diff)).fork();
        Diff across = acrossNodes(diff);
        List<String> changes = changes(diff, across);
        Map<String, String> toTuned = new TreeMap<>();
        across.remedies().values().forEach(toTuned::putAll);
        Undoing best = Stream.of(
                        Map.<String, String>of(),
                        Map.of("coll", after.withoutHan().parameters().text("coll")),
                        Map.of(HanParameters.PREFIX + "priority", "100"),
                        toTuned)
                .distinct()
                .map(values -> new Undoing(
                        values,
                        values.isEmpty() || changes.isEmpty()
                                ? changes
                                : changes(before, after.with(values), diff.scope())))
                .min(comparingInt((Undoing each) -> each.remaining.size()).thenComparingInt(each -> each.values.size()))
                .orElseThrow();
        return new Upgrade(breaks.join(), changes, best.values, best.remaining);
    }

    private static List<Finding> breaks(Diff diff) {
        return Checker.check(diff.after(), new CheckOptions(diff.scope(), Set.of()).against(diff.before()))
                .findings()
                .stream()
                .filter(each -> each.severity() == ERROR
                        || (each.severity() == WARNING && each.witness().isPresent()))
                .toList();
    }

    /** One phrase for each collective that differs, such as {@code bcast on 8 to 15 ranks}. Without a layout, also those that differ across nodes. */
    public static List<String> changes(Configuration before, Configuration after, Scope scope) {
        Diff diff = Diff.between(before, after, scope);
        return changes(diff, acrossNodes(diff));
    }

    private static List<String> changes(Diff diff, Diff across) {
        List<String> phrases = new ArrayList<>();
        for (Collective collective : diff.scope().collectives()) {
            diff.of(collective).stream()
                    .map(each -> each.region().ranks())
                    .reduce(Interval::hull)
                    .ifPresent(ranks -> phrases.add(collective + " on " + RegionWords.ranks(ranks)));
            if (!diff.after().layout().isKnown()
                    && across.of(collective).stream()
                            .anyMatch(each -> each.before().selection().isBy(Component.HAN)
                                    || each.after().selection().isBy(Component.HAN)
                                    || each.within().isPresent())) {
                phrases.add(collective + " across nodes");
            }
        }
        return phrases;
    }

    /** The same diff if the layout is known, or if it does not matter because han is off. */
    private static Diff acrossNodes(Diff diff) {
        Configuration before = diff.before();
        Configuration after = diff.after();
        return after.layout().isKnown() || !(before.hanIsOn() || after.hanIsOn())
                ? diff
                : Diff.between(
                        before.withLayout(before.layout().or(ACROSS_NODES)),
                        after.withLayout(ACROSS_NODES),
                        diff.scope());
    }
}
