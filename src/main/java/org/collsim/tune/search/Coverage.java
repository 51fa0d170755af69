package org.collsim.tune.search;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.catalogue.Choice;
import org.collsim.estimate.TimingLookup;
import org.collsim.mpi.Call;
import org.collsim.rules.Block.Distribution;
import org.collsim.select.Interval;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;
import org.collsim.tune.Tuning.Basis;
import org.collsim.tune.search.Curve.Switch;
import org.collsim.tune.search.RankRules.SizeRule;

/** Decides how far each block reaches beyond its rank counts, and hands all other ranks back to the default. */
final class Coverage {
    private static final List<Switch> NO_RULES = List.of(new Switch(0, 0));

    private record RankSpan(int fromRanks, Set<Integer> rows, List<Switch> steps) {}

    /** A cell's call on another number of ranks. */
    private record Moved(CellOptions from, Call call, long lookupBytes) {}

    private final BlockSearch search;
    private final List<RankSpan> spans = new ArrayList<>();

    private Coverage(BlockSearch search) {
        this.search = search;
    }

    /** The blocks of a collective; none if every call is left to the default. */
    static List<RankRules> blocks(BlockSearch search, NavigableMap<Integer, List<Switch>> byRanks) {
        Coverage coverage = new Coverage(search);
        if (!byRanks.containsKey(2)) {
            coverage.add(2, List.of(), NO_RULES);
        }
        byRanks.forEach((ranks, steps) -> {
            int end = search.extent.endRanks(search.collective, ranks, requireNonNullElse(byRanks.higherKey(ranks), 0));
            coverage.add(ranks, List.of(ranks), steps);
            if (ranks + 1 < end) {
                List<Switch> reaching = coverage.reaching(steps, ranks, end);
                coverage.add(ranks + 1, reaching.equals(NO_RULES) ? List.of() : List.of(ranks), reaching);
            }
            if (!byRanks.containsKey(end)) {
                coverage.add(end, List.of(), NO_RULES);
            }
        });
        // Even without rules, a narrower kind of layout needs a block that keeps the wider ones away.
        return coverage.spans.size() == 1 && search.distribution == Distribution.ANY
                ? List.of()
                : coverage.spans.stream().map(coverage::block).toList();
    }

    private void add(int fromRanks, List<Integer> rows, List<Switch> steps) {
        if (spans.isEmpty() || !spans.getLast().steps.equals(steps)) {
            spans.add(new RankSpan(fromRanks, new TreeSet<>(), steps));
        }
        spans.getLast().rows.addAll(rows);
    }

    /** The steps for the rank counts between the two: one that would fail, or run what was not timed, is left out. */
    private List<Switch> reaching(List<Switch> steps, int ranks, int end) {
        if (steps.equals(NO_RULES)) {
            return steps;
        }
        int power = 2 * Integer.highestOneBit(ranks);
        // Algorithms treat odd numbers and powers of two apart, so those are tried.
        List<Integer> others = IntStream.of(ranks + 1, ranks + 2, ranks + 3, power - 1, power, power + 1, end - 1)
                .filter(other -> other > ranks && other < end)
                .distinct()
                .boxed()
                .toList();
        List<Moved> moved = search.rows.getOrDefault(ranks, List.of()).stream()
                .flatMap(each -> others.stream().map(other -> {
                    Call call = each.cell().withRanks(other).call();
                    return new Moved(each, call, search.lookupBytes(call));
                }))
                .toList();
        List<Switch> kept = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            TimedChoice option = search.option(steps.get(i).candidate());
            Interval sizes = sizes(steps, i);
            boolean holds = option != null
                    && (option.choice() == null
                            || others.stream().allMatch(other -> search.safety.allowsOn(option.choice(), other)))
                    && moved.stream().allMatch(each -> !sizes.contains(each.lookupBytes) || carriesOver(option, each));
            if (holds || kept.isEmpty() || kept.getLast().candidate() != 0) {
                kept.add(holds ? steps.get(i) : new Switch(sizes.min(), 0));
            }
        }
        return kept;
    }

    /** Whether the cell has timings for the algorithm that the rule would run on the other rank count. */
    private boolean carriesOver(TimedChoice option, Moved moved) {
        Choice choice = option.choice();
        if (choice == null) {
            TimedCell there = moved.from.cell().withRanks(moved.call.commSize());
            return !option.isDefault()
                    || search.extent
                            .han()
                            .map(mayHandOn -> mayHandOn.test(there))
                            .orElse(true);
        }
        Choice runs = TimingLookup.running(search.release, choice, moved.call);
        return Stream.concat(Stream.of(option), moved.from.options().keySet().stream())
                .flatMap(known -> Stream.ofNullable(known.choice()))
                .anyMatch(known -> TimingLookup.running(search.release, known, moved.from.call())
                        .equals(runs));
    }

    private static Interval sizes(List<Switch> steps, int at) {
        return new Interval(
                steps.get(at).fromBytes(),
                at + 1 < steps.size() ? steps.get(at + 1).fromBytes() - 1 : Long.MAX_VALUE);
    }

    private RankRules block(RankSpan span) {
        return new RankRules(
                span.fromRanks,
                search.distribution,
                IntStream.range(0, span.steps.size())
                        .mapToObj(i -> {
                            TimedChoice option = search.option(span.steps.get(i).candidate());
                            return new SizeRule(
                                    span.steps.get(i).fromBytes(),
                                    option,
                                    option != null
                                            ? comment(span, option, sizes(span.steps, i))
                                            : span.rows.isEmpty() && !search.extent.profiled()
                                                    ? "no timings for these ranks"
                                                    : "");
                        })
                        .toList());
    }

    private String comment(RankSpan span, TimedChoice option, Interval sizes) {
        List<CellOptions> cells = span.rows.stream()
                .flatMap(ranks -> search.rows.getOrDefault(ranks, List.of()).stream())
                .filter(each -> sizes.contains(search.lookupBytes(each.call()))
                        && each.options().containsKey(option))
                .toList();
        double logRatio = cells.stream()
                .mapToDouble(each -> requireNonNull(each.options().get(option)).logRatio())
                .average()
                .orElse(0);
        return Math.round(100 * Math.exp(logRatio)) + "% of " + search.extent.rival() + " time, "
                + cells.stream()
                        .map(each -> each.target().basis())
                        .distinct()
                        .sorted()
                        .map(Basis::toString)
                        .collect(joining(" or "));
    }
}
