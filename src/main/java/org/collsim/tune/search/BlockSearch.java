package org.collsim.tune.search;

import static java.util.Comparator.comparingLong;
import static org.collsim.mpi.Collective.BARRIER;

import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.collsim.catalogue.Choice;
import org.collsim.check.safety.RuleSafety;
import org.collsim.check.safety.Safety;
import org.collsim.io.collect.Grouping;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.Block.Distribution;
import org.collsim.select.MessageSize;
import org.collsim.timings.TimedChoice;
import org.collsim.tune.search.CellOptions.Outlook;
import org.collsim.tune.search.Curve.Switch;
import org.collsim.tune.search.RankRules.SizeRule;
import org.jspecify.annotations.Nullable;

/**
 * Finds one collective's cheapest safe blocks, by dynamic programming over runs of rank counts that share a block and, in
 * {@link Curve}, over sizes. The options are numbered, and 0 is no rule.
 */
final class BlockSearch {
    /** Bounds the search; longer runs that have the same rules are joined afterwards. */
    private static final int MAX_RUN = 9;

    /** Makes the default win a tie. */
    private static final double TIE_BREAK = 1e-6;

    private static final double NEVER = Double.POSITIVE_INFINITY;

    /** A collective's blocks.
     *
     * @param cost the sum of their losses and of the price of their rules
     * @param gain what they are expected to take off the sum of the logarithms of the cells' times
     */
    record Solved(List<RankRules> blocks, double cost, double gain) {
        int rules() {
            return RankRules.count(blocks);
        }

        /** With the blocks for another kind of layout behind these. */
        Solved plus(Solved later) {
            return new Solved(
                    Stream.concat(blocks.stream(), later.blocks.stream()).toList(),
                    cost + later.cost,
                    gain + later.gain);
        }
    }

    final Collective collective;
    final RuleSafety safety;
    final RuleExtent extent;
    final Release release;
    final Distribution distribution;

    /** By ranks, each ascending in size. */
    final NavigableMap<Integer, List<CellOptions>> rows;

    private final List<TimedChoice> options;
    private final MessageSize lookup;
    private final boolean thresholds;
    private final List<Curve> curves;

    BlockSearch(Release release, RuleExtent extent, List<CellOptions> cells, Safety site, Distribution distribution) {
        this.distribution = distribution;
        this.release = release;
        this.extent = extent;
        collective = cells.getFirst().collective();
        // Under the blocks that it has already, the lookup reads the same types.
        boolean lookedUp = extent.old()
                .flatMap(file -> file.section(collective))
                .filter(section -> !section.blocks().isEmpty())
                .isPresent();
        safety = site.assuming(lookedUp ? Set.of(Assumption.VALID_TYPES) : Set.of())
                .ofRules(collective);
        lookup = MessageSize.forRules(release, collective);
        thresholds = extent.han().isPresent() || safety.allowsThresholds();
        options = cells.stream()
                .flatMap(each -> each.options().keySet().stream())
                .distinct()
                .sorted()
                .toList();
        rows = Grouping.sorted(
                cells.stream()
                        .filter(each -> extent.han().isPresent() || !lookup.wraps(each.call(), 0))
                        .sorted(comparingLong(each -> each.cell().bytes()))
                        .toList(),
                CellOptions::ranks);
        double[] unsafe = costs(choice -> safety.allows(choice) ? 0 : NEVER, 0);
        double[] asFirst = costs(choice -> safety.allowsFirst(choice) ? 0 : NEVER, 0);
        double[] overflowing = costs(choice -> safety.overflows(choice) ? NEVER : TIE_BREAK, TIE_BREAK);
        curves = rows.values().stream()
                .map(row -> curve(row, unsafe, asFirst, overflowing))
                .toList();
    }

    /** Null for no rule. */
    @Nullable
    TimedChoice option(int number) {
        return number == 0 ? null : options.get(number - 1);
    }

    long lookupBytes(Call call) {
        return extent.han().isPresent() ? call.blockBytes() : lookup.bytes(call, 0);
    }

    Solved solve(double price) {
        List<Integer> ranks = List.copyOf(rows.keySet());
        double[] costs = new double[ranks.size() + 1];
        int[] starts = new int[costs.length];
        Curve.Fit[] fits = new Curve.Fit[costs.length];
        for (int end = 1; end < costs.length; end++) {
            Curve run = curves.get(end - 1);
            for (int start = end - 1; ; run = run.plus(curves.get(--start))) {
                Curve.Fit fit = run.fit(price);
                if (start == end - 1 || costs[start] + fit.cost() <= costs[end]) {
                    costs[end] = costs[start] + fit.cost();
                    starts[end] = start;
                    fits[end] = fit;
                }
                if (start == 0
                        || end - start == MAX_RUN
                        || !RuleExtent.areClose(ranks.get(start - 1), ranks.get(start))) {
                    break;
                }
            }
        }
        NavigableMap<Integer, List<Switch>> steps = new TreeMap<>();
        for (int end = ranks.size(); end > 0; end = starts[end]) {
            for (int row = starts[end]; row < end; row++) {
                steps.put(ranks.get(row), fits[end].steps());
            }
        }
        List<RankRules> blocks = Coverage.blocks(this, steps);
        double gain = rows.values().stream()
                .flatMap(List::stream)
                .mapToDouble(each -> chosen(blocks, each)
                        .map(outlook -> -each.target().weight() * outlook.logRatio())
                        .orElse(0.0))
                .sum();
        return new Solved(blocks, costs[ranks.size()], gain);
    }

    private Optional<Outlook> chosen(List<RankRules> blocks, CellOptions cell) {
        return RankRules.on(blocks, cell.ranks()).stream()
                .filter(rule -> rule.fromBytes() <= lookupBytes(cell.call()))
                .reduce((earlier, later) -> later)
                .map(SizeRule::choice)
                .map(cell.options()::get);
    }

    /** A cost for each option: one for each of tuned's algorithms, another for the rest, and 0 for no rule. */
    private double[] costs(ToDoubleFunction<Choice> ofTuned, double ofOthers) {
        return costs(option -> option.choice() == null ? ofOthers : ofTuned.applyAsDouble(option.choice()));
    }

    private double[] costs(ToDoubleFunction<TimedChoice> cost) {
        return DoubleStream.concat(DoubleStream.of(0), options.stream().mapToDouble(cost))
                .toArray();
    }

    private Curve curve(List<CellOptions> row, double[] unsafe, double[] asFirst, double[] overflowing) {
        NavigableMap<Long, double[]> costs = new TreeMap<>();
        // Sizes that a rule cannot, or may not, tell apart become one.
        BiConsumer<Long, double[]> add = (bytes, cost) -> costs.merge(thresholds ? bytes : 0, cost, Curve::sum);
        double[] noRule = costs(choice -> NEVER, NEVER);
        boolean sized = collective != BARRIER;
        CellOptions last = row.getFirst();
        if (sized && !extent.goesDown(last.cell().bytes(), thresholds)) {
            add.accept(lookupBytes(last.call()) / 2, noRule);
        }
        for (CellOptions each : row) {
            long bytes = lookupBytes(each.call());
            if (thresholds
                    && extent.profiled()
                    && RuleExtent.leavesGap(last.cell().bytes(), each.cell().bytes())) {
                add.accept(2 * lookupBytes(last.call()), noRule);
                add.accept(bytes / 2, noRule);
            }
            last = each;
            double[] cost = costs(option -> each.cost(option) + TIE_BREAK);
            add.accept(bytes, bytes < safety.overflowBytes() ? cost : Curve.sum(cost, overflowing));
        }
        if (sized && !extent.goesUp(last.cell().bytes(), thresholds)) {
            add.accept(2 * lookupBytes(last.call()), noRule);
        }
        if (sized && extent.han().isEmpty()) {
            add.accept(safety.overflowBytes(), overflowing);
        }
        add.accept(costs.firstKey(), asFirst);
        int ranks = last.ranks();
        boolean[] banned = new boolean[unsafe.length];
        for (int c = 1; c < banned.length; c++) {
            Choice choice = options.get(c - 1).choice();
            banned[c] = choice != null && (unsafe[c] == NEVER || !safety.allowsOn(choice, ranks));
        }
        return new Curve(
                costs.keySet().stream().mapToLong(Long::longValue).toArray(),
                costs.values().toArray(double[][]::new),
                banned);
    }
}
