package org.collsim.calibrate;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.collsim.calibrate.Predictor.Run;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.text.Sizes;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.Machine.Correction;

/** Sums up what a model misses as a median factor for each algorithm, band of ranks and band of sizes. */
final class Corrections {
    /** A band of ranks spans less than this factor, and lies within one node or wholly beyond it. */
    private static final int RANK_SPAN = 3;

    /** A factor this close to that of the sizes below is not worth an entry. */
    private static final double ALIKE = 1.1;

    /** A band of few times may be chance, so the algorithm's median over all sizes counts in it as this many more. */
    private static final double PRIOR_TIMES = 0.5;

    private static final double MAX_FACTOR = 1e6;

    private Corrections() {}

    static List<Correction> of(List<Residual> residuals, Machine machine) {
        NavigableSet<Integer> starts = rankBands(residuals, machine);
        Map<TunedAlgorithm, Map<Integer, Map<Long, List<Double>>>> ratios = new EnumMap<>(TunedAlgorithm.class);
        for (Residual residual : residuals) {
            Run run = residual.observation().run();
            if (run.isHans()) {
                continue; // a machine file corrects only tuned's algorithms
            }

            long powerOfFour = 1L << (Sizes.log2(run.call().blockBytes()) & ~1);
            ratios.computeIfAbsent(run.choice().algorithm(), _ -> new TreeMap<>())
                    .computeIfAbsent(requireNonNull(starts.floor(run.call().commSize())), _ -> new TreeMap<>())
                    .computeIfAbsent(powerOfFour, _ -> new ArrayList<>())
                    .add(residual.observation().micros() / residual.predictedMicros());
        }
        List<Correction> corrections = new ArrayList<>();
        ratios.forEach((algorithm, byRanks) -> byRanks.forEach((ranks, bySize) -> {
            double usual = Calibrator.median(
                    bySize.values().stream().flatMap(List::stream).toList());
            double last = 0;
            long below = 0;
            for (var band : bySize.entrySet()) {
                double pull = PRIOR_TIMES / (PRIOR_TIMES + band.getValue().size());
                double own = Math.pow(Calibrator.median(band.getValue()), 1 - pull) * Math.pow(usual, pull);
                double factor = Math.clamp(own, 1 / MAX_FACTOR, MAX_FACTOR);
                if (factor > last * ALIKE || factor < last / ALIKE) {
                    corrections.add(new Correction(
                            algorithm.collective(),
                            algorithm.id(),
                            ranks,
                            last == 0 ? 0 : start(below, band.getKey()),
                            MachineShape.rounded(factor)));
                    last = factor;
                }
                below = band.getKey();
            }
        }));
        return corrections;
    }

    /** Where a band of sizes begins: it takes its half of any unmeasured sizes above the band below. */
    private static long start(long bandBelow, long band) {
        return 2 * Math.round(Math.sqrt((double) bandBelow * (double) band));
    }

    private static NavigableSet<Integer> rankBands(List<Residual> residuals, Machine machine) {

        TreeSet<Integer> starts = new TreeSet<>();
        for (int ranks : residuals.stream()
                .map(each -> each.observation().cell().ranks())
                .sorted()
                .toList()) {
            if (starts.isEmpty()
                    || ranks >= RANK_SPAN * starts.last()
                    || machine.layout().spansNodes(ranks) != machine.layout().spansNodes(starts.last())) {
                starts.add(ranks);
            }
        }
        return starts;
    }
}
