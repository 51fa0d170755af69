package org.collsim.tune.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import org.collsim.check.Safety;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.tune.Basis;
import org.collsim.tune.Settings;
import org.collsim.tune.estimate.Contest;

/** Turns the evidence for all collectives into bands, with settings that it chooses by cross-validation. */
public final class Optimiser {
    private static final double[] PRICES = {0.05, 0.1, 0.2, 0.4, 0.8};
    private static final double[] NEIGHBOUR_WEIGHTS = {0, 0.15, 0.4};

    /** Without repetitions, a rule must gain this many times the noise that the curves' roughness shows. */
    private static final double PRICE_PER_NOISE = 4;

    /** Luck may make the best of some launches gain this many times their noise, but hardly halves a time. */
    private static final double LUCK_PER_NOISE = 4;

    /** What taking the best of some equal launches gains on average, in times their noise. */
    private static final double CHOOSING_PER_NOISE = 1.25;

    private static final double MAX_LUCK = Math.log(2);

    /** What naming the default's own pick counts as gaining in a cell, where it is favoured. */
    private static final double HEAD_START = 0.01;

    /** Settings whose held-out time is within this share of the best are as good, and the shortest file wins. */
    private static final double TIE = 0.0005;

    /**
     * One collective's rules, and how they fare on held-out measurements.
     *
     * @param flattery how much better they look, for each cell, on the timings that they were made from
     * @param doubted whether what they gain there could be luck
     */
    public record Solved(List<RankRules> blocks, Validation.Result heldOut, double flattery, boolean doubted) {
        public int rules() {
            return RankRules.count(blocks);
        }
    }

    private record Subproblem(
            Grid grid, boolean repeated, List<Losses> losses, Validation validation, BlockSearch search) {}

    private record Searched(List<BlockSearch.RankBlock> blocks, Validation.Result heldOut, boolean doubted) {}

    private final Safety safety;
    private final List<Subproblem> problems = new ArrayList<>();
    private final boolean repeated;
    private final boolean namesPicks;

    /** In the collectives that were not repeated. */
    private final double launchNoise;

    /** Whether a few repeated launches show it, as in a campaign in rounds. */
    private final boolean noiseIsMeasured;

    public Optimiser(Release release, Reach reach, List<Contest> contests, Safety safety) {
        this(release, reach, contests, safety, false);
    }

    /**
     * @param namesPicks whether the default was measured to run something else than the release should pick. It cannot
     *     be relied on then, so where that pick is the fastest, a rule names it if it costs little length.
     */
    public Optimiser(Release release, Reach reach, List<Contest> contests, Safety safety, boolean namesPicks) {
        this.namesPicks = namesPicks;
        this.safety = safety;
        Map<Collective, List<Contest>> byCollective = new EnumMap<>(Collective.class);
        for (Contest each : contests) {
            byCollective
                    .computeIfAbsent(each.cell().collective(), unused -> new ArrayList<>())
                    .add(each);
        }
        int balance = 0;
        for (List<Contest> own : byCollective.values()) {
            Grid grid = new Grid(release, reach, own);
            int surplus = grid.repeatedLessSingle();
            balance += surplus;
            problems.add(new Subproblem(
                    grid,
                    surplus > 0,
                    grid.losses(times -> times),
                    new Validation(grid, surplus > 0),
                    search(grid, Set.of())));
        }
        repeated = balance > 0;
        OptionalDouble measured =
                Losses.launchNoise(problems.stream().flatMapToDouble(problem -> problem.grid.moves()));
        noiseIsMeasured = measured.isPresent();
        launchNoise = measured.orElseGet(() -> Losses.launchNoise(problems.stream()
                .filter(problem -> !problem.repeated)
                .map(Subproblem::losses)
                .toList()));
    }

    /** Whether most measurements were repeated, so that repetitions are what is held out. */
    public boolean isRepeated() {
        return repeated;
    }

    /** The collectives that can have no rules, since a legal call would crash in their lookup. */
    public List<Collective> barred() {
        return problems.stream()
                .filter(problem -> problem.search.safety().lookupCrashes())
                .map(problem -> problem.grid.collective())
                .toList();
    }

    public int cellsWithoutDefault() {
        return problems.stream()
                .mapToInt(problem -> problem.grid.cellsWithoutDefault())
                .sum();
    }

    public Settings chooseSettings() {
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
            for (List<Validation.Result> own : forEach(
                            problem -> problem.validation.run(problem.search, weight, PRICES))
                    .values()) {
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

    public Map<Collective, Solved> solve(Settings settings) {
        return forEach(problem -> {
            Searched answer = answer(problem, problem.search, settings);
            double seen = Validation.apply(answer.blocks, problem.losses).meanLoss();
            return new Solved(
                    Coverage.bands(problem.grid, problem.search.safety(), answer.blocks),
                    answer.heldOut,
                    Math.max(0, answer.heldOut.meanLoss() - seen),
                    answer.doubted);
        });
    }

    /** How each collective's loss would change under other assumptions. */
    public Map<Collective, Validation.Result> changeUnder(Set<Assumption> assumed, Settings settings) {
        return forEach(problem -> {
            BlockSearch freer = search(problem.grid, assumed);
            Validation.Result now = Validation.apply(answer(problem, problem.search, settings).blocks, problem.losses);
            Validation.Result then = freer.safety().isAsStrictAs(problem.search.safety())
                    ? now
                    : Validation.apply(answer(problem, freer, settings).blocks, problem.losses);
            return now.withLoss(then.loss() - now.loss());
        });
    }

    /** The collectives share nothing that changes, so they use all cores. */
    private <T> Map<Collective, T> forEach(Function<Subproblem, T> work) {
        List<T> results = problems.parallelStream().map(work).toList();
        Map<Collective, T> byCollective = new EnumMap<>(Collective.class);
        for (int i = 0; i < results.size(); i++) {
            byCollective.put(problems.get(i).grid.collective(), results.get(i));
        }
        return byCollective;
    }

    /**
     * Rules that do not hold on repetitions they have not seen are noise, and so is what is interpolated from them. Those
     * that do not hold on other rank counts may still be right for their own, if they gain more than luck could.
     */
    private Searched answer(Subproblem problem, BlockSearch search, Settings settings) {
        Validation.Result heldOut = problem.validation
                .run(search, settings.neighbourWeight(), settings.price())
                .get(0);
        Validation.Result promised =
                heldOut.lessLuck(problem.repeated ? Losses.launchNoise(problem.validation.repetitions()) : launchNoise);
        double handicap = problem.repeated ? Losses.UNTIMED : Math.min(MAX_LUCK, LUCK_PER_NOISE * launchNoise);
        boolean doubted = problem.repeated
                ? heldOut.isChance()
                : promised.cells() > 0
                        && promised.loss() == 0
                        && !(noiseIsMeasured && beatsLuck(problem, search, settings));
        List<Losses> rows = problem.grid.withGaps().stream()
                .map(row -> row.favouringPicks(namesPicks ? HEAD_START : 0))
                .map(row -> doubted && row.basis() != Basis.EXTRAPOLATED ? row.handicapped(handicap) : row)
                .toList();
        // The comments in the file quote the measurements themselves, not the smoothed ones.
        List<BlockSearch.RankBlock> blocks = new ArrayList<>();
        int start = 0;
        for (BlockSearch.RankBlock block : search.search(
                        Losses.smoothed(rows, settings.neighbourWeight()), settings.price())
                .get(0)) {
            blocks.add(new BlockSearch.RankBlock(
                    rows.subList(start, start + block.rows().size()), block.steps()));
            start += block.rows().size();
        }
        return new Searched(blocks, doubted ? promised.withLoss(0) : promised, doubted);
    }

    /** Whether the rules gain more on the timings that they come from than choosing among equal algorithms could. */
    private boolean beatsLuck(Subproblem problem, BlockSearch search, Settings settings) {
        List<Losses> rows = Losses.measured(problem.losses);
        Validation.Result own =
                Validation.apply(search.search(rows, settings.price()).get(0), rows);
        return own.lessLuck(launchNoise).loss() < -CHOOSING_PER_NOISE * launchNoise * own.ruled();
    }

    /**
     * The most that a collective's rules could gain, as sums of logarithms: with any option, with the safe ones, and with
     * their handicaps too.
     */
    public double[] potential(Collective collective) {
        double[] gains = new double[3];
        for (Subproblem problem : problems) {
            for (Losses row :
                    problem.grid.collective() == collective ? Losses.measured(problem.losses) : List.<Losses>of()) {
                for (Losses.Size size : row.sizes()) {
                    double[] best = new double[3];
                    for (int c = 1; c < size.loss().length; c++) {
                        best[0] = Math.min(best[0], size.loss()[c]);
                        if (problem.search.allows(c)) {
                            best[1] = Math.min(best[1], size.loss()[c]);
                            best[2] = Math.min(best[2], size.loss()[c] + size.handicap()[c]);
                        }
                    }
                    Arrays.setAll(gains, i -> gains[i] - size.cells() * best[i]);
                }
            }
        }
        return gains;
    }

    private BlockSearch search(Grid grid, Set<Assumption> assumed) {
        Set<Assumption> promises = new HashSet<>(assumed);
        // Under the blocks that it has already, the lookup reads the same types.
        grid.reach()
                .old()
                .flatMap(file -> file.section(grid.collective()))
                .filter(section -> !section.blocks().isEmpty())
                .ifPresent(section -> promises.add(Assumption.VALID_TYPES));
        return new BlockSearch(grid, safety.assuming(promises).ofRules(grid.collective()));
    }
}
