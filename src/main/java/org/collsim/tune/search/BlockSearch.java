package org.collsim.tune.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.collsim.catalogue.Choice;
import org.collsim.check.RuleSafety;
import org.collsim.mpi.Collective;
import org.collsim.tune.estimate.SizeGaps;

/**
 * Finds one collective's cheapest safe blocks, by dynamic programming over runs of rank counts that share a block and,
 * in {@link Curve}, over sizes.
 */
final class BlockSearch {
    /** Bounds the search; longer runs that have the same rules are joined afterwards. */
    private static final int MAX_RUN = 9;

    /** Makes the default win where nothing was timed. */
    private static final double TIE_BREAK = 1e-6;

    /** Rank counts that share rules. */
    record RankBlock(List<Losses> rows, List<Curve.Switch> steps) {
        int candidateAt(long lookupBytes) {
            int at = steps.size() - 1;
            while (steps.get(at).fromBytes() > lookupBytes) {
                at--;
            }
            return steps.get(at).candidate();
        }

        int firstRanks() {
            return rows.get(0).ranks();
        }
    }

    private final Grid grid;
    private final RuleSafety safety;
    private final boolean thresholds;
    private final boolean[] allowed;
    private final boolean[] allowedFirst;

    /** What each candidate costs at the sizes where counts overflow: next to nothing, or too much. */
    private final double[] overflowCosts;

    BlockSearch(Grid grid, RuleSafety safety) {
        this.grid = grid;
        this.safety = safety;
        thresholds = grid.reach().han().isPresent() || safety.allowsThresholds();
        allowed = new boolean[grid.candidateCount()];
        allowedFirst = new boolean[allowed.length];
        overflowCosts = new double[allowed.length];

        for (int c = 0; c < allowed.length; c++) {
            Choice choice = grid.choice(c);
            allowed[c] = choice == null || safety.allows(choice);
            allowedFirst[c] = choice == null || safety.allowsFirst(choice);
            overflowCosts[c] = c == 0 ? 0 : choice != null && safety.overflows(choice) ? Losses.UNTIMED : TIE_BREAK;
        }
    }

    boolean allows(int candidate) {
        return allowed[candidate];
    }

    RuleSafety safety() {
        return safety;
    }

    /** The best blocks for each price of a rule. Their curves are built once for all prices. */
    List<List<RankBlock>> search(List<Losses> rows, double... prices) {
        List<Curve> curves = new ArrayList<>();
        rows.forEach(row -> curves.add(curve(row)));
        double[][] costs = new double[prices.length][rows.size() + 1];
        RankBlock[][] lastBlocks = new RankBlock[prices.length][rows.size() + 1];
        for (int end = 1; end <= rows.size(); end++) {
            Curve run = curves.get(end - 1);
            for (int start = end - 1; ; start--) {
                for (int p = 0; p < prices.length; p++) {
                    Curve.Fit fit = run.fit(prices[p]);
                    if (start == end - 1 || costs[p][start] + fit.cost() <= costs[p][end]) {
                        costs[p][end] = costs[p][start] + fit.cost();
                        lastBlocks[p][end] = new RankBlock(rows.subList(start, end), fit.steps());
                    }
                }
                if (start == 0
                        || end - start == MAX_RUN
                        || !Reach.areClose(
                                rows.get(start - 1).ranks(), rows.get(start).ranks())) {
                    break;
                }
                run = run.plus(curves.get(start - 1));
            }
        }
        List<List<RankBlock>> found = new ArrayList<>();
        for (RankBlock[] last : lastBlocks) {
            List<RankBlock> blocks = new ArrayList<>();
            for (int end = rows.size(); end > 0; end -= last[end].rows.size()) {
                blocks.add(last[end]);
            }
            Collections.reverse(blocks);
            found.add(blocks);
        }
        return found;
    }

    private Curve curve(Losses row) {
        long[] sizes = new long[3 * row.sizes().size() + 3];
        double[][] costs = new double[sizes.length][];
        boolean sized = grid.collective() != Collective.BARRIER;
        int length = 0;
        if (sized && !grid.reach().goesDown(row.smallestBytes(), thresholds)) {
            length = append(
                    sizes, costs, length, row.sizes().get(0).lookupBytes() / 2, Losses.defaultOnly(allowed.length));
        }
        boolean[] banned = new boolean[allowed.length];
        Arrays.fill(banned, true);
        Losses.Size last = row.sizes().get(0);
        for (Losses.Size size : row.sizes()) {
            if (thresholds && grid.reach().profiled() && size.bytes() > SizeGaps.MAX_STEP * last.bytes()) {
                length = append(sizes, costs, length, 2 * last.lookupBytes(), Losses.defaultOnly(allowed.length));
                length = append(sizes, costs, length, size.lookupBytes() / 2, Losses.defaultOnly(allowed.length));
            }
            last = size;
            double[] cost = new double[allowed.length];
            for (int c = 1; c < cost.length; c++) {
                cost[c] = length == 0 && !allowedFirst[c]
                        ? Losses.UNTIMED
                        : size.cells()
                                * (size.loss()[c]
                                        + size.handicap()[c]
                                        + row.basis().doubt());
                banned[c] &= size.loss()[c] == Losses.UNTIMED;
            }
            length = append(
                    sizes,
                    costs,
                    length,
                    size.lookupBytes(),
                    size.lookupBytes() < safety.overflowBytes() ? cost : Curve.sum(cost, overflowCosts));
        }
        if (sized && !grid.reach().goesUp(row.largestBytes(), thresholds)) {
            length = append(sizes, costs, length, 2 * sizes[length - 1], Losses.defaultOnly(allowed.length));
        }
        if (sized && grid.reach().han().isEmpty()) {
            length = append(sizes, costs, length, safety.overflowBytes(), overflowCosts);
        }
        for (int c = 0; c < banned.length; c++) {
            Choice choice = grid.choice(c);
            banned[c] = choice != null && (banned[c] || !allowed[c] || !safety.allowsOn(choice, row.ranks()));
        }
        return new Curve(Arrays.copyOf(sizes, length), Arrays.copyOf(costs, length), banned);
    }

    /** Sizes that a rule cannot, or may not, tell apart become one. */
    private int append(long[] sizes, double[][] costs, int length, long lookupBytes, double[] cost) {
        sizes[length] = thresholds ? lookupBytes : 0;
        if (length > 0 && sizes[length] <= sizes[length - 1]) {
            costs[length - 1] = Curve.sum(costs[length - 1], cost);
            return length;
        }
        costs[length] = cost;
        return length + 1;
    }
}
