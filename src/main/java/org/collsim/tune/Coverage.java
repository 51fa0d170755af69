package org.collsim.tune;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.collsim.catalogue.Choice;
import org.collsim.rules.Draft;

/** Decides how far each block reaches beyond its rank counts, and hands all other ranks back to the default. */
final class Coverage {
    /** Rank counts within this factor of each other speak for those between them. */
    static final int MAX_GAP = 4;

    private static final List<Curve.Step> DEFAULT_STEPS = List.of(new Curve.Step(0, 0));

    private record Span(int fromRanks, List<Losses> rows, List<Curve.Step> steps) {}

    private Coverage() {}

    static boolean areClose(int ranks, int otherRanks) {
        return Math.max(ranks, otherRanks) <= (long) MAX_GAP * Math.min(ranks, otherRanks);
    }

    /** The bands of a collective; none if every call is left to the default. */
    static List<Draft.Band> bands(Grid grid, List<BlockSearch.Block> blocks) {
        List<Span> spans = new ArrayList<>();
        int from = 2;
        boolean close = !blocks.isEmpty() && blocks.get(0).firstRanks() == 2;
        for (int i = 0; i < blocks.size(); i++) {
            BlockSearch.Block block = blocks.get(i);
            if (!close) {
                add(spans, new Span(from, List.of(), DEFAULT_STEPS));
                from = block.firstRanks();
            }
            add(spans, new Span(from, block.rows(), block.steps()));
            close = i + 1 < blocks.size()
                    && areClose(block.lastRanks(), blocks.get(i + 1).firstRanks());
            from = usesTwoProc(grid, block) ? 3 : close ? blocks.get(i + 1).firstRanks() : 2 * block.lastRanks();
        }
        add(spans, new Span(from, List.of(), DEFAULT_STEPS));
        return spans.size() == 1
                ? List.of()
                : spans.stream().map(span -> band(grid, span)).toList();
    }

    private static void add(List<Span> spans, Span span) {
        Span last = spans.isEmpty() ? null : spans.get(spans.size() - 1);
        if (last != null && last.steps.equals(span.steps)) {
            List<Losses> rows = new ArrayList<>(last.rows);
            rows.addAll(span.rows);
            spans.set(spans.size() - 1, new Span(last.fromRanks, rows, last.steps));
        } else {
            spans.add(span);
        }
    }

    private static boolean usesTwoProc(Grid grid, BlockSearch.Block block) {
        for (Curve.Step step : block.steps()) {
            Choice choice = grid.choice(step.candidate());
            if (choice != null && choice.algorithm().isTwoProc()) {
                return true;
            }
        }
        return false;
    }

    private static Draft.Band band(Grid grid, Span span) {
        List<Draft.Step> steps = new ArrayList<>();
        for (int i = 0; i < span.steps.size(); i++) {
            Curve.Step step = span.steps.get(i);
            long end = i + 1 < span.steps.size() ? span.steps.get(i + 1).fromBytes() : Long.MAX_VALUE;
            steps.add(new Draft.Step(step.fromBytes(), grid.choice(step.candidate()), comment(span, step, end)));
        }
        return new Draft.Band(span.fromRanks, steps);
    }

    private static String comment(Span span, Curve.Step step, long endBytes) {
        if (step.candidate() == 0) {
            return span.rows.isEmpty() ? "no timings for these ranks" : "";
        }
        double loss = 0;
        int cells = 0;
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
        return Math.round(100 * Math.exp(loss / cells)) + "% of the default's time, " + bases;
    }
}
