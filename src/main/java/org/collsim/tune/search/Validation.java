package org.collsim.tune.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tunes one collective on part of its measurements, and tries the rules on the rest. All sizes of a launch share its
 * luck, so only whole launches are held out: repetitions, or without them rank counts.
 */
public final class Validation {
    static final int FOLDS = 3;

    /**
     * Sums over the folds and rank counts.
     *
     * @param loss against the default, on held-out cells
     * @param squares of each rank count's loss
     * @param ruled the cells that a rule changed
     * @param ruledSquares of each rank count's number of those
     */
    public record Result(double loss, double squares, double ruled, double ruledSquares, double cells, long rules) {
        public static final Result NONE = new Result(0, 0, 0, 0, 0, 0);

        /** A gain on one rank count that shows in all three folds is just over this many standard errors. */
        private static final double SIGNIFICANT = 1.5;

        /** The standard errors that are taken off a gain before it is promised. */
        private static final double CAUTION = 2.5;

        /** Whether rules were applied, and gained no more than chance would. */
        boolean isChance() {
            return loss > -SIGNIFICANT * Math.sqrt(squares);
        }

        /** Without the part of the gain that launches of this noise could owe to luck. */
        Result lessLuck(double launchNoise) {
            double least = Math.min(0, loss + CAUTION * launchNoise * Math.sqrt(ruledSquares));
            return new Result(least, squares, ruled, ruledSquares, cells, rules);
        }

        public Result plus(Result other) {
            return new Result(
                    loss + other.loss,
                    squares + other.squares,
                    ruled + other.ruled,
                    ruledSquares + other.ruledSquares,
                    cells + other.cells,
                    rules + other.rules);
        }

        public double meanLoss() {
            return cells == 0 ? 0 : loss / cells;
        }

        /** So many cells in which nothing is promised. */
        public static Result even(double cells) {
            return new Result(0, 0, 0, 0, cells, 0);
        }

        /** The same cells, with another loss. */
        public Result withLoss(double other) {
            return new Result(other, 0, 0, 0, cells, 0);
        }
    }

    private final List<List<Losses>> training = new ArrayList<>();
    private final List<List<Losses>> heldOut = new ArrayList<>();

    Validation(Grid grid, boolean repeated) {
        for (int fold = 0; fold < FOLDS; fold++) {
            training.add(measured(grid, fold, repeated, false));
            heldOut.add(measured(grid, fold, repeated, true));
        }
    }

    private static List<Losses> measured(Grid grid, int fold, boolean repeated, boolean inside) {
        List<Losses> rows = Losses.measured(grid.losses(times -> repeated ? times.split(fold, FOLDS, inside) : times));
        return IntStream.range(0, rows.size())
                .filter(position -> repeated || (position % FOLDS == fold) == inside)
                .mapToObj(rows::get)
                .toList();
    }

    /** For each rank count, its losses in the first repetitions and in the second. */
    List<List<Losses>> repetitions() {
        return heldOut.get(0).stream()
                .map(first -> Stream.concat(
                                Stream.of(first),
                                heldOut.get(1).stream().filter(second -> second.ranks() == first.ranks()))
                        .toList())
                .toList();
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

    /** What blocks lose on these rows. A rank count that has no block takes the one below it, or else the first. */
    static Result apply(List<BlockSearch.RankBlock> blocks, List<Losses> rows) {
        Result sum = new Result(
                0,
                0,
                0,
                0,
                0,
                blocks.stream().mapToLong(block -> block.steps().size()).sum());
        int at = 0;
        for (Losses row : blocks.isEmpty() ? List.<Losses>of() : rows) {
            while (at + 1 < blocks.size() && blocks.get(at + 1).firstRanks() <= row.ranks()) {
                at++;
            }
            double loss = 0;
            double ruled = 0;
            double cells = 0;
            for (Losses.Size size : row.sizes()) {
                double own = size.loss()[blocks.get(at).candidateAt(size.lookupBytes())];
                if (own != Losses.UNTIMED && own != 0) {
                    loss += size.cells() * own;
                    ruled += size.cells();
                }
                cells += size.cells();
            }
            sum = sum.plus(new Result(loss, loss * loss, ruled, ruled * ruled, cells, 0));
        }
        return sum;
    }
}
