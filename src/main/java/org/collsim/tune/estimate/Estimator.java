package org.collsim.tune.estimate;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.collsim.catalogue.Choice;
import org.collsim.io.ProgressListener;
import org.collsim.io.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.MachineFile;
import org.collsim.tune.Basis;
import org.collsim.tune.Pricing;
import org.collsim.tune.calibrate.MachineFit;
import org.collsim.tune.calibrate.Model;
import org.collsim.tune.calibrate.Observation;
import org.collsim.tune.calibrate.Placement;
import org.collsim.tune.timings.Measurements;
import org.collsim.tune.timings.PingPongTime;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;
import org.collsim.tune.timings.Times;

/** Estimates cells for unmeasured rank counts: from the measured ones on both sides, or else with a model. */
public final class Estimator {
    /** Measured rank counts further apart than this factor say too little about those between. */
    private static final int MAX_SPAN = 16;

    private final Measurements measurements;
    private final Optional<Machine> given;
    private final ProgressListener progress;
    private final Model start;
    private final Layout layout;

    public Estimator(
            Configuration configuration,
            Measurements measurements,
            Optional<Machine> given,
            ProgressListener progress) {
        this.measurements = measurements;
        this.given = given;
        this.progress = progress;
        start = placed(configuration, measurements, given);
        layout = start.layout();
    }

    /** The given or else the standard machine, with its ranks where the timings had them. */
    public static Model placed(Configuration configuration, Measurements measurements, Optional<Machine> given) {
        List<TimedCell> cells = measurements.cells();
        Layout stated = configuration.layout();
        if (!stated.isKnown()
                && given.isPresent()
                && cells.stream().allMatch(cell -> cell.conditions().ranksPerNode() == 0)) {
            stated = given.get().layout();
        }
        Machine machine = given.orElseGet(MachineFile::standard);
        return Model.of(machine, configuration.withLayout(Placement.of(machine, stated, cells)));
    }

    public List<RatedCell> estimate(List<Integer> ranks, List<String> notes) {
        List<RatedCell> evidence = new ArrayList<>();
        List<Extrapolation> beyond = new ArrayList<>();
        TreeSet<Integer> unknown = new TreeSet<>();
        boolean knowsNetwork = knowsNetwork();
        for (List<TimedCell> cells : measurements.byCollective().values()) {
            NavigableMap<Integer, SizeSweep> sweeps = SizeSweep.byRanks(cells);
            for (int count : ranks) {
                if (sweeps.isEmpty() || sweeps.containsKey(count)) {
                    continue;
                }
                Map.Entry<Integer, SizeSweep> below = sweeps.floorEntry(count);
                Map.Entry<Integer, SizeSweep> above = sweeps.ceilingEntry(count);
                SizeSweep nearest = nearest(sweeps, count);
                if (below != null && above != null && above.getKey() <= (long) MAX_SPAN * below.getKey()) {
                    for (TimedCell cell : nearest.on(count, layout)) {
                        evidence.add(new RatedCell(
                                interpolate(cell, below.getValue(), above.getValue()), Basis.INTERPOLATED));
                    }
                } else if (knowsNetwork || !layout.spansNodes(count)) {
                    beyond.add(new Extrapolation(nearest, count, layout));
                } else {
                    unknown.add(count);
                }
            }
        }
        if (!beyond.isEmpty()) {
            for (TimedCell cell : Extrapolation.predict(model(), beyond, progress)) {
                evidence.add(new RatedCell(cell, Basis.EXTRAPOLATED));
            }
        }
        if (!unknown.isEmpty()) {
            notes.add(Words.list(unknown, "and") + " ranks may span nodes, and no timing is known to, so they get no"
                    + " rules of their own; add --ppn if that is wrong, or a --machine");
        }
        evidence.removeIf(each -> !each.cell().hasRivals());
        return evidence;
    }

    private boolean knowsNetwork() {
        return given.isPresent()
                || measurements.pingPongs().stream().anyMatch(PingPongTime::betweenNodes)
                || measurements.cells().stream().anyMatch(start::spansNodes);
    }

    private Model model() {
        return given.isPresent()
                ? start
                : start.on(MachineFit.fit(
                        start, Observation.of(measurements.cells(), start), measurements.pingPongs(), progress));
    }

    private static SizeSweep nearest(NavigableMap<Integer, SizeSweep> sweeps, int ranks) {
        Map.Entry<Integer, SizeSweep> below = sweeps.floorEntry(ranks);
        Map.Entry<Integer, SizeSweep> above = sweeps.ceilingEntry(ranks);
        if (below == null || above == null) {
            return (below == null ? sweeps.firstEntry() : below).getValue();
        }
        return ((long) ranks * ranks < (long) below.getKey() * above.getKey() ? below : above).getValue();
    }

    private TimedCell interpolate(TimedCell cell, SizeSweep below, SizeSweep above) {
        Call call = cell.call();
        SortedMap<TimedChoice, Times> times = new TreeMap<>();
        for (TimedChoice candidate : above.first().times().keySet()) {
            // On this rank count it may fall back, as on an odd one, and then it takes the other algorithm's time.
            Choice choice = candidate.choice();
            double log = choice == null
                    ? Double.NaN
                    : logMicros(
                            new TimedChoice(Pricing.running(start.selector().release(), choice, call)),
                            cell,
                            below,
                            above);
            log = Double.isNaN(log) ? logMicros(candidate, cell, below, above) : log;
            if (!Double.isNaN(log)) {
                times.put(candidate, Times.of(Math.exp(log)));
            }
        }
        return cell.withTimes(times);
    }

    private static double logMicros(TimedChoice candidate, TimedCell cell, SizeSweep below, SizeSweep above) {
        return SizeSweep.between(
                cell.ranks(),
                below.ranks(),
                below.logMicros(candidate, cell.bytes()),
                above.ranks(),
                above.logMicros(candidate, cell.bytes()));
    }
}
