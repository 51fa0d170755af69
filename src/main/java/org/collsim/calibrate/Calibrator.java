package org.collsim.calibrate;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.collsim.io.InputException;
import org.collsim.io.ProgressListener;
import org.collsim.io.collect.Grouping;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.sim.machine.Calibration;
import org.collsim.sim.machine.Calibration.Accuracy;
import org.collsim.sim.machine.Calibration.Unseen;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.Machine.Mapping;
import org.collsim.timings.Measurements;
import org.collsim.timings.Measurements.PingPongTime;
import org.collsim.timings.TimedCell;
import org.hipparchus.stat.descriptive.rank.Median;

/** Fits a machine to three quarters of the timings, and tries it on the rest. */
public final class Calibrator {
    private static final int HELD_OUT_ONE_IN = 4;

    /** A collective whose held-out figures are worse than these is named as not to be trusted. */
    private static final double POOR_ERROR = 0.35;

    private static final double POOR_SLOW_DOWN = 1.2;

    private Calibrator() {}

    /** Fits the costs of the starting machine. The corrections that it returns also use the held-out cells. */
    public static Calibration calibrate(
            Configuration configuration, Measurements measurements, Machine start, ProgressListener progress) {
        List<TimedCell> cells = measurements.cells();
        Layout layout = CampaignLayout.of(start, configuration.layout(), cells);
        // The saved machine says where the campaign's ranks were.
        Predictor model = Predictor.of(
                start.withLayout(layout.ranksPerNode(), layout.isByNode() ? Mapping.NODE : Mapping.CORE),
                configuration.withLayout(layout));
        List<Observation> observations = Observation.of(cells, model);
        if (observations.isEmpty() && measurements.pingPongs().isEmpty()) {
            throw new InputException("there is nothing to fit: no timing is of an algorithm that collsim can simulate");
        }
        Set<Object> heldOut = Collections.newSetFromMap(new IdentityHashMap<>());
        heldOut.addAll(quarter(cells));
        heldOut.addAll(quarter(measurements.pingPongs()));

        Machine fitted = MachineFit.fit(
                model,
                observations.stream()
                        .filter(each -> !heldOut.contains(each.cell()))
                        .toList(),
                measurements.pingPongs().stream()
                        .filter(each -> !heldOut.contains(each))
                        .toList(),
                progress);
        List<Residual> all = Residual.of(model.on(fitted), observations, progress);
        List<Residual> seen = new ArrayList<>();
        List<Residual> unseen = new ArrayList<>();
        all.forEach(each -> (heldOut.contains(each.observation().cell()) ? unseen : seen).add(each));
        Predictor tried = model.on(fitted.withCorrections(Corrections.of(seen, fitted)));

        Map<Collective, Unseen> byCollective = new EnumMap<>(Collective.class);
        Grouping.sorted(unseen, each -> each.observation().cell().collective())
                .forEach((collective, own) -> byCollective.put(collective, accuracy(own, tried)));
        List<Double> pingPongErrors = measurements.pingPongs().stream()
                .filter(heldOut::contains)
                .map(each -> Math.abs(MachineFit.pingPongMicros(fitted, each) / each.micros() - 1))
                .toList();
        Machine machine = fitted.withCorrections(Corrections.of(all, fitted))
                .withLabel(
                        "calibrated",
                        "fitted to "
                                + Words.count(
                                        all.size() + measurements.pingPongs().size(), "measured time") + " of Open MPI "
                                + configuration.release());
        return new Calibration(
                machine,
                unseen.isEmpty() ? Optional.empty() : Optional.of(accuracy(unseen, tried)),
                byCollective,
                pingPongErrors.isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(median(pingPongErrors)),
                notes(measurements, model, byCollective, observations.size() - all.size(), start));
    }

    private static <T> List<T> quarter(List<T> items) {
        return Sample.drawn(items, items.size() / HELD_OUT_ONE_IN);
    }

    private static Unseen accuracy(List<Residual> unseen, Predictor model) {
        return new Unseen(
                accuracyOf(unseen),
                accuracyOf(unseen.stream().map(each -> each.correctedBy(model)).toList()));
    }

    private static List<String> notes(
            Measurements measurements,
            Predictor model,
            Map<Collective, Unseen> byCollective,
            int unpredicted,
            Machine start) {
        List<String> notes = new ArrayList<>();
        List<TimedCell> cells = measurements.cells();
        List<PingPongTime> pingPongs = measurements.pingPongs();
        String unchanged = " are still those of the machine '" + Words.printable(start.name()) + "'";
        if (pingPongs.stream().noneMatch(PingPongTime::betweenNodes)
                && cells.stream().noneMatch(model::spansNodes)) {
            notes.add("no timing is known to span nodes (--ppn would say), so the costs between nodes" + unchanged);
        }
        if (pingPongs.stream().allMatch(PingPongTime::betweenNodes)
                && cells.stream().allMatch(cell -> cell.layout().ranksPerNode() == 1)) {
            notes.add("no timing has two ranks on one node, so the costs within a node" + unchanged);
        }
        if (cells.isEmpty()) {
            notes.add("a ping-pong shows neither contention nor the cost of reducing; those" + unchanged);
        }
        if (unpredicted > 0) {
            notes.add("left out " + Words.count(unpredicted, "time")
                    + " of calls that fail, that han would not take under these parameters, or that send more than "
                    + Predictor.MAX_WORK / 1_000_000 + " million messages");
        }
        List<Collective> poor = new ArrayList<>();
        byCollective.forEach((collective, own) -> {
            if (own.corrected().medianError() > POOR_ERROR || own.corrected().slowDown() > POOR_SLOW_DOWN) {
                poor.add(collective);
            }
        });
        if (!poor.isEmpty()) {
            notes.add("do not trust this model for " + Words.list(poor, "and"));
        }
        return notes;
    }

    private static Accuracy accuracyOf(List<Residual> residuals) {
        List<List<Residual>> cells = Observation.byCell(residuals, Residual::observation);
        List<Double> errors = residuals.stream()
                .map(each ->
                        Math.abs(each.predictedMicros() / each.observation().micros() - 1))
                .toList();
        double logSum = 0;
        int choices = 0;
        for (List<Residual> cell : cells) {
            Residual chosen = Collections.min(cell, comparingDouble(Residual::predictedMicros));
            double best = cell.stream()
                    .mapToDouble(each -> each.observation().micros())
                    .min()
                    .orElseThrow();
            logSum += Math.log(chosen.observation().micros() / best);
            choices += cell.size() > 1 ? 1 : 0;
        }
        return new Accuracy(cells.size(), median(errors), Math.exp(logSum / Math.max(1, choices)));
    }

    static double median(List<Double> values) {
        return new Median()
                .evaluate(values.stream().mapToDouble(Double::doubleValue).toArray());
    }
}
