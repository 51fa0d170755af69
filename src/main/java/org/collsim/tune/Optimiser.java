package org.collsim.tune;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.rules.Draft;
import org.collsim.select.Configuration;

/** Turns the evidence for all collectives into bands, with settings that it chooses by cross-validation. */
final class Optimiser {
    private static final double[] PRICES = {0.05, 0.1, 0.2, 0.4, 0.8};
    private static final double[] NEIGHBOUR_WEIGHTS = {0, 0.15, 0.4};

    /** Without repetitions, a rule must gain this many times the noise that the curves' roughness shows. */
    private static final double PRICE_PER_NOISE = 4;

    /** Settings whose held-out time is within this share of the best are as good, and the shortest file wins. */
    private static final double TIE = 0.0005;

    /** One collective's rules, and how they fare on held-out measurements. */
    record Part(List<Draft.Band> bands, Validation.Result heldOut) {
        int rules() {
            return bands.stream().mapToInt(band -> band.steps().size()).sum();
        }
    }

    private record Problem(Grid grid, List<Losses> losses, Validation validation, BlockSearch search) {}

    private final TunedParameters parameters;
    private final List<Problem> problems = new ArrayList<>();
    private final boolean repeated;
    private final DefaultRows defaultRows;

    /** The configuration is the one in which tuned gets every call, without rules. */
    Optimiser(Configuration configuration, List<Evidence> evidence, Set<Assumption> assumed) {
        parameters = configuration.tuned();
        Map<Collective, List<Evidence>> byCollective = new EnumMap<>(Collective.class);
        int balance = 0;
        for (Evidence each : evidence) {
            byCollective
                    .computeIfAbsent(each.cell().collective(), unused -> new ArrayList<>())
                    .add(each);
            if (each.basis() == Basis.MEASURED) {
                for (var times : each.cell().times().values()) {
                    balance += times.repetitions() > 1 ? 1 : -1;
                }
            }
        }
        repeated = balance > 0;
        Pricing pricing = new Pricing(configuration);
        defaultRows = DefaultRows.judge(configuration, evidence);
        byCollective.forEach((collective, own) -> {
            Grid grid = new Grid(collective, own, pricing, defaultRows);
            problems.add(new Problem(
                    grid, grid.losses(Grid.View.ALL), new Validation(grid, repeated), search(grid, assumed)));
        });
    }

    /** Whether most measurements were repeated, so that repetitions are what is held out. */
    boolean isRepeated() {
        return repeated;
    }

    boolean distrustsDefaultRows() {
        return defaultRows.areForeign();
    }

    int cellsWithoutDefault() {
        return problems.stream()
                .mapToInt(problem -> problem.grid.cellsWithoutDefault())
                .sum();
    }

    Settings chooseSettings() {
        if (!repeated) {
            double noise = Losses.roughness(problems.stream()
                    .flatMap(problem -> problem.losses.stream())
                    .toList());
            double price = Math.max(PRICES[1], Math.min(PRICES[PRICES.length - 1], PRICE_PER_NOISE * noise));
            return new Settings(price, NEIGHBOUR_WEIGHTS[1]);
        }
        List<Settings> tried = new ArrayList<>();
        List<Validation.Result> results = new ArrayList<>();
        for (double weight : NEIGHBOUR_WEIGHTS) {
            List<Validation.Result> sums = new ArrayList<>(Collections.nCopies(PRICES.length, Validation.Result.NONE));
            for (Problem problem : problems) {
                List<Validation.Result> own = problem.validation.run(problem.search, weight, PRICES);
                for (int p = 0; p < PRICES.length; p++) {
                    sums.set(p, sums.get(p).plus(own.get(p)));
                }
            }
            for (double price : PRICES) {
                tried.add(new Settings(price, weight));
            }
            results.addAll(sums);
        }
        double least =
                results.stream().mapToDouble(Validation.Result::meanLoss).min().orElseThrow();
        int best = -1;
        for (int i = 0; i < results.size(); i++) {
            if (results.get(i).meanLoss() <= least + TIE
                    && (best < 0 || results.get(i).rules() < results.get(best).rules())) {
                best = i;
            }
        }
        return tried.get(best);
    }

    Map<Collective, Part> solve(Settings settings) {
        Map<Collective, Part> parts = new EnumMap<>(Collective.class);
        for (Problem problem : problems) {
            Validation.Result heldOut = problem.validation
                    .run(problem.search, settings.neighbourWeight(), settings.price())
                    .get(0);
            // Rules that do not hold on repetitions they have not seen are noise, and so is what is interpolated from
            // them.
            boolean noise = repeated && heldOut.isChance();
            List<Losses> rows = problem.losses.stream()
                    .map(row -> noise && row.basis() != Basis.EXTRAPOLATED ? row.withoutGains() : row)
                    .toList();
            parts.put(
                    problem.grid.collective(),
                    new Part(bands(problem, rows, settings), noise ? heldOut.untuned() : heldOut));
        }
        return parts;
    }

    /** How each collective's loss would change under other assumptions. */
    Map<Collective, Validation.Result> changeUnder(Set<Assumption> assumed, Settings settings) {
        Map<Collective, Validation.Result> changes = new EnumMap<>(Collective.class);
        for (Problem problem : problems) {
            BlockSearch freer = search(problem.grid, assumed);
            Validation.Result now = Validation.apply(blocks(problem.losses, problem.search, settings), problem.losses);
            Validation.Result then = freer.isAsFreeAs(problem.search)
                    ? now
                    : Validation.apply(blocks(problem.losses, freer, settings), problem.losses);
            changes.put(problem.grid.collective(), new Validation.Result(then.loss() - now.loss(), 0, now.cells(), 0));
        }
        return changes;
    }

    /** The comments in the file quote the measurements themselves, not the smoothed ones. */
    private static List<Draft.Band> bands(Problem problem, List<Losses> rows, Settings settings) {
        List<BlockSearch.Block> blocks = new ArrayList<>();
        int start = 0;
        for (BlockSearch.Block block : blocks(rows, problem.search, settings)) {
            blocks.add(new BlockSearch.Block(
                    rows.subList(start, start + block.rows().size()), block.steps()));
            start += block.rows().size();
        }
        return Coverage.bands(problem.grid, blocks);
    }

    private static List<BlockSearch.Block> blocks(List<Losses> rows, BlockSearch search, Settings settings) {
        return search.search(Losses.smoothed(rows, settings.neighbourWeight()), settings.price())
                .get(0);
    }

    private BlockSearch search(Grid grid, Set<Assumption> assumed) {
        return new BlockSearch(grid, new Safety(parameters, grid.collective(), assumed));
    }
}
