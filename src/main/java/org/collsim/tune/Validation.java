package org.collsim.tune;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Tunes one collective on part of its measurements, and tries the rules on the rest. */
final class Validation {
    static final int FOLDS = 3;

    /** Sums over the folds: the loss against the default on held-out cells, its squares, the cells and the rules. */
    record Result(double loss, double squares, long cells, long rules) {
        static final Result NONE = new Result(0, 0, 0, 0);

        /** A gain in one cell that shows in all three folds is just over this many standard errors. */
        private static final double SIGNIFICANT = 1.5;

        /** Whether rules were applied, and gained no more than chance would. */
        boolean isChance() {
            return loss > -SIGNIFICANT * Math.sqrt(squares);
        }

        Result plus(Result other) {
            return new Result(loss + other.loss, squares + other.squares, cells + other.cells, rules + other.rules);
        }

        double meanLoss() {
            return loss / Math.max(1, cells);
        }

        /** The same cells, left to the default. */
        Result untuned() {
            return new Result(0, 0, cells, 0);
        }
    }

    private final List<List<Losses>> training = new ArrayList<>();
    private final List<List<Losses>> heldOut = new ArrayList<>();

    /** Holds out repetitions, or without them every third size. */
    Validation(Grid grid, boolean repeated) {
        for (int fold = 0; fold < FOLDS; fold++) {
            training.add(measured(grid, fold, repeated, false));
            heldOut.add(measured(grid, fold, repeated, true));
        }
    }

    private static List<Losses> measured(Grid grid, int fold, boolean repeated, boolean inside) {
        List<Losses> rows = grid.losses(
                repeated
                        ? (times, position) -> times.split(fold, FOLDS, inside)
                        : (times, position) -> (position % FOLDS == fold) == inside ? times : null);
        rows.removeIf(row -> row.basis() != Basis.MEASURED);
        return rows;
    }

    /** A result for each price. */
    List<Result> run(BlockSearch search, double neighbourWeight, double... prices) {
        List<Result> results = new ArrayList<>(Collections.nCopies(prices.length, Result.NONE));
        for (int fold = 0; fold < FOLDS; fold++) {
            var found = search.search(Losses.smoothed(training.get(fold), neighbourWeight), prices);
            for (int p = 0; p < prices.length; p++) {
                results.set(p, results.get(p).plus(apply(found.get(p), heldOut.get(fold))));
            }
        }
        return results;
    }

    /** What blocks lose on these rows. A rank count that no block was made for says nothing, and is passed over. */
    static Result apply(List<BlockSearch.Block> blocks, List<Losses> rows) {
        double loss = 0;
        double squares = 0;
        long cells = 0;
        int at = 0;
        for (Losses row : rows) {
            while (at < blocks.size() && blocks.get(at).lastRanks() < row.ranks()) {
                at++;
            }
            if (at == blocks.size() || blocks.get(at).firstRanks() > row.ranks()) {
                continue;
            }
            for (Losses.Size size : row.sizes()) {
                double own = size.loss()[blocks.get(at).candidateAt(size.lookupBytes())];
                if (own != Losses.UNTIMED) {
                    loss += size.cells() * own;
                    squares += size.cells() * own * own;
                }
                cells += size.cells();
            }
        }
        long rules = 0;
        for (BlockSearch.Block block : blocks) {
            rules += block.steps().size();
        }
        return new Result(loss, squares, cells, rules);
    }
}
