package org.collsim.tune.search;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.collsim.catalogue.Choice;
import org.collsim.check.RuleSafety;
import org.collsim.tune.Basis;

/** Decides how far each block reaches beyond its rank counts, and hands all other ranks back to the default. */
final class Coverage {
    private static final int FIRST_SAMPLES = 4;

    private static final List<Curve.Switch> DEFAULT_STEPS = List.of(new Curve.Switch(0, 0));

    private record RankSpan(int fromRanks, List<Losses> rows, List<Curve.Switch> steps) {}

    private Coverage() {}

    /** The bands of a collective; none if every call is left to the default. */
    static List<RankRules> bands(Grid grid, RuleSafety safety, List<BlockSearch.RankBlock> blocks) {
        NavigableMap<Integer, BlockSearch.RankBlock> byRanks = new TreeMap<>();
        blocks.forEach(block -> block.rows().forEach(row -> byRanks.put(row.ranks(), block)));
        List<RankSpan> spans = new ArrayList<>();
        if (!byRanks.containsKey(2)) {
            add(spans, new RankSpan(2, List.of(), DEFAULT_STEPS));
        }
        byRanks.forEach((ranks, block) -> {
            int end = grid.reach()
                    .endRanks(grid.collective(), ranks, Objects.requireNonNullElse(byRanks.higherKey(ranks), 0));
            add(spans, new RankSpan(ranks, block.rows(), block.steps()));
            if (ranks + 1 < end) {
                List<Curve.Switch> steps = reaching(grid, safety, block.steps(), ranks, end);
                add(spans, new RankSpan(ranks + 1, steps.equals(DEFAULT_STEPS) ? List.of() : block.rows(), steps));
            }
            if (!byRanks.containsKey(end)) {
                add(spans, new RankSpan(end, List.of(), DEFAULT_STEPS));
            }
        });
        return spans.size() == 1
                ? List.of()
                : spans.stream().map(span -> band(grid, span)).toList();
    }

    private static void add(List<RankSpan> spans, RankSpan span) {
        RankSpan last = spans.isEmpty() ? null : spans.get(spans.size() - 1);
        if (last != null && last.steps.equals(span.steps)) {
            List<Losses> rows = new ArrayList<>(last.rows);
            span.rows.stream().filter(row -> !last.rows.contains(row)).forEach(rows::add);
            spans.set(spans.size() - 1, new RankSpan(last.fromRanks, rows, last.steps));
        } else {
            spans.add(span);
        }
    }

    /** The steps for the rank counts between the two: one that would fail, or run what was not timed, is left out. */
    private static List<Curve.Switch> reaching(
            Grid grid, RuleSafety safety, List<Curve.Switch> steps, int ranks, int end) {
        List<Curve.Switch> kept = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            Curve.Switch step = steps.get(i);
            Choice choice = grid.choice(step.candidate());
            long endBytes = endBytes(steps, i);
            boolean holds = step.candidate() != 0
                    && samples(ranks, end)
                            .allMatch(other -> (choice == null || safety.allowsOn(choice, other))
                                    && grid.carriesOver(step.candidate(), ranks, other, step.fromBytes(), endBytes));
            if (holds || kept.isEmpty() || kept.get(kept.size() - 1).candidate() != 0) {
                kept.add(holds ? step : new Curve.Switch(step.fromBytes(), 0));
            }
        }
        return kept;
    }

    /** Rank counts between the two: the first few, the last, and those around a power of two. */
    private static IntStream samples(int ranks, int end) {
        int power = 2 * Integer.highestOneBit(ranks);
        return IntStream.concat(
                        IntStream.rangeClosed(ranks + 1, ranks + FIRST_SAMPLES),
                        IntStream.of(power - 1, power, power + 1, end - 1))
                .filter(other -> other > ranks && other < end)
                .distinct();
    }

    private static long endBytes(List<Curve.Switch> steps, int at) {
        return at + 1 < steps.size() ? steps.get(at + 1).fromBytes() : Long.MAX_VALUE;
    }

    private static RankRules band(Grid grid, RankSpan span) {
        List<RankRules.SizeRule> steps = new ArrayList<>();
        for (int i = 0; i < span.steps.size(); i++) {
            Curve.Switch step = span.steps.get(i);
            long end = endBytes(span.steps, i);
            steps.add(new RankRules.SizeRule(
                    step.fromBytes(), grid.option(step.candidate()), comment(grid, span, step, end)));
        }
        return new RankRules(span.fromRanks, steps);
    }

    private static String comment(Grid grid, RankSpan span, Curve.Switch step, long endBytes) {
        if (step.candidate() == 0) {
            return span.rows.isEmpty() && !grid.reach().profiled() ? "no timings for these ranks" : "";
        }
        double loss = 0;
        double cells = 0;
        for (Losses row : span.rows) {
            for (Losses.Size size : row.sizes()) {
                if (size.lookupBytes() >= step.fromBytes() && size.lookupBytes() < endBytes) {
                    loss += size.cells() * size.loss()[step.candidate()];
                    cells += size.cells();
                }
            }
        }
        String bases = span.rows.stream()
                .map(Losses::basis)
                .distinct()
                .sorted()
                .map(Basis::toString)
                .collect(Collectors.joining(" or "));
        return Math.round(100 * Math.exp(loss / cells)) + "% of " + grid.reach().rival() + " time, " + bases;
    }
}
