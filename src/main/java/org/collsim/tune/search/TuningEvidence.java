package org.collsim.tune.search;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.collsim.mpi.Collective.BARRIER;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.collsim.calibrate.MachineFit;
import org.collsim.calibrate.Observation;
import org.collsim.calibrate.Predictor;
import org.collsim.catalogue.Choice;
import org.collsim.estimate.Estimate;
import org.collsim.estimate.ProfileScorer;
import org.collsim.estimate.RankCounts;
import org.collsim.estimate.Scorer;
import org.collsim.estimate.SimulatedTimes;
import org.collsim.estimate.TimeModel;
import org.collsim.estimate.TimingLookup;
import org.collsim.estimate.Variants;
import org.collsim.io.InputException;
import org.collsim.io.ProgressListener;
import org.collsim.io.collect.Grouping;
import org.collsim.io.text.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.score.ProfileScore;
import org.collsim.score.ProfileScore.ScoredCalls;
import org.collsim.score.Score.DefaultCost;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.timings.Conditions;
import org.collsim.timings.Measurements;
import org.collsim.timings.Measurements.PingPongTime;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning.Basis;

/** The cells that rules are to serve, and what is known there of any two algorithms. */
final class TuningEvidence {
    /** A loss is raised by this many of its standard deviations, so that a doubtful gain earns no rule. */
    private static final double CAUTION = 0.15;

    /** Between sizes that were timed far apart, no rule may risk being this many times slower. */
    private static final double MOST_RISK = 8.5;

    /** Measured rank counts further apart than this factor say too little about those between. */
    private static final int MAX_SPAN = 16;

    /** All of an application's collective time counts as this many cells, when it is set against the price of a rule. */
    private static final double PROFILE_CELLS = 100;

    /** With simulation alone, the sizes go up to this, and without a list the rank counts up to that. */
    private static final long SIMULATED_BYTES = 1 << 20;

    private static final int SIMULATED_RANKS = 256;

    /** Calls of more messages than this are scaled up from fewer ranks. */
    private static final long SIMULATED_WORK = 100_000;

    /** Simulated times have no noise, but are often wrong by this much, as a logarithm. */
    private static final double SIMULATED_DOUBT = 0.1;

    /** Between measured rank counts, this share of the simulator's bends is believed, such as those at a node's edge. */
    private static final double SIMULATOR_SHARE = 0.5;

    final TimeModel model;
    final List<TimedCell> timed;
    final List<Target> targets = new ArrayList<>();
    private final Configuration before;
    private final TuneOptions options;
    private final boolean simulatedOnly;

    /** For the cell of a profile, the timed cell that stands in for it. */
    private final Map<TimedCell, TimedCell> anchors = new HashMap<>();

    private final Map<TimedCell, TimedCell> simulated = new HashMap<>();

    TuningEvidence(
            Configuration before,
            Measurements measurements,
            TuneOptions options,
            List<String> notes,
            ProgressListener progress) {
        this.before = before;
        this.options = options;
        Predictor predictor = Predictor.placed(before, measurements.cells(), options.machine());
        simulatedOnly = measurements.cells().isEmpty();
        timed = simulatedOnly
                ? simulateAll(predictor, progress)
                : measurements.cells().stream().filter(TimedCell::hasRivals).toList();
        model = new TimeModel(before, timed);
        if (options.scope().profile().isPresent()) {
            addProfile();
        } else {
            addTimed();
        }
        if (!simulatedOnly && options.scope().profile().isEmpty()) {
            addUnmeasured(predictor, measurements, notes, progress);
        }
    }

    /** What an option loses against what runs now, as a logarithm; empty if nothing shows it. */
    Optional<Estimate> compare(Target target, TimedChoice option, TimedChoice kept) {
        TimedCell cell = target.cell();
        boolean beyond = target.basis() == Basis.EXTRAPOLATED;
        // A profile's call may lie a little beyond the cell that was timed for it.
        TimedCell anchor = anchors.getOrDefault(cell, cell);
        if (!beyond && (!model.covers(anchor, option, kept) || model.worstInGap(anchor, option, kept) > MOST_RISK)) {
            return Optional.empty();
        }
        ToDoubleFunction<TimedCell> expected = each ->
                (beyond ? 1 : SIMULATOR_SHARE) * (simulatedLog(each, option, cell) - simulatedLog(each, kept, cell));
        if (!simulated.isEmpty() && target.basis() != Basis.MEASURED && !Double.isNaN(expected.applyAsDouble(cell))) {
            return Optional.of(model.compare(cell, option, kept, expected));
        }
        long bytes =
                anchor.bytes() >= TimeModel.BANDWIDTH_BYTES ? Math.min(anchor.bytes(), cell.bytes()) : cell.bytes();
        return beyond ? Optional.empty() : Optional.of(model.compare(cell.at(cell.ranks(), bytes), option, kept));
    }

    /** What the search charges for an estimate. Timings that could be all noise show no gain. */
    double loss(Target target, Estimate estimate) {
        double loss = estimate.worseBy(CAUTION)
                + (target.basis() == Basis.SIMULATED && !estimate.equals(Estimate.SAME) ? SIMULATED_DOUBT : 0);
        return model.showsDifferences(target.cell()) ? loss : Math.max(0, loss);
    }

    private double simulatedLog(TimedCell cell, TimedChoice timed, TimedCell target) {
        Choice choice = timed.choice();
        TimedCell known = simulated.get(cell.at(cell.ranks(), cell.bytes()));
        return choice == null || known == null
                ? Double.NaN
                : TimingLookup.timedRunning(
                                before.release(),
                                known,
                                cell.call(),
                                TimingLookup.running(before.release(), choice, target.call()))
                        .map(own -> Math.log(known.medianMicros(own)))
                        .orElse(Double.NaN);
    }

    /** The algorithms that were timed for a collective. */
    List<TimedChoice> candidates(Collective collective) {
        return timed.stream()
                .filter(cell -> cell.collective() == collective)
                .flatMap(cell -> cell.times().keySet().stream())
                .filter(each -> !each.isDefault())
                .distinct()
                .sorted()
                .toList();
    }

    Basis basis() {
        return simulatedOnly ? Basis.SIMULATED : Basis.MEASURED;
    }

    /** Each timed cell, and each power of two in a gap between sizes. */
    private void addTimed() {
        Map<List<Object>, TimedCell> previous = new LinkedHashMap<>();
        for (TimedCell high :
                timed.stream().sorted(comparingLong(TimedCell::bytes)).toList()) {
            TimedCell low =
                    previous.put(List.of(high.collective(), high.ranks(), high.conditions(), high.metric()), high);
            for (long bytes = low == null ? high.bytes() : 2 * Long.highestOneBit(Math.max(1, low.bytes()));
                    bytes < high.bytes();
                    bytes *= 2) {
                targets.add(new Target(high.at(high.ranks(), bytes), basis(), 1));
            }
            targets.add(new Target(high, basis(), 1));
        }
    }

    /** A cell for the calls from each power of two up to the next, weighted by their share of the time. */
    private void addProfile() {
        ProfileScore now = ProfileScorer.of(
                new Scorer(before, before, model.defaultRows(), DefaultCost.PICKED), before, model, options.scope());
        Map<TimedCell, Double> weights = new LinkedHashMap<>();
        double total = now.totalMicros();
        for (ScoredCalls row : now.rows()) {
            long bytes = Long.highestOneBit(row.call().osuBytes());
            if (row.near().isPresent()
                    && row.micros().orElse(0) > 0
                    && (bytes > 0 || row.call().collective() == BARRIER)) {
                TimedCell near = row.near().get();
                TimedCell cell = near.ranks() == row.call().commSize() && near.bytes() == bytes
                        ? near
                        : near.at(row.call().commSize(), bytes);
                anchors.putIfAbsent(cell, near.at(Math.min(near.ranks(), cell.ranks()), near.bytes()));
                weights.merge(cell, PROFILE_CELLS * row.micros().orElse(0) / total, Double::sum);
            }
        }
        weights.forEach((cell, weight) -> targets.add(
                new Target(cell, simulatedOnly || cell.hasRivals() ? basis() : Basis.INTERPOLATED, weight)));
        if (targets.isEmpty()) {
            throw new InputException(
                    "nothing was timed near the profile's calls; 'collsim plan --profile' writes a campaign for them");
        }
    }

    /** The rank counts that were asked for. Beyond the measured ones, the simulator says how the algorithms grow. */
    private void addUnmeasured(
            Predictor predictor, Measurements measurements, List<String> notes, ProgressListener progress) {
        boolean knowsNetwork = options.machine().isPresent()
                || measurements.pingPongs().stream().anyMatch(PingPongTime::betweenNodes)
                || timed.stream().anyMatch(predictor::spansNodes);
        Set<Integer> unknown = new TreeSet<>();
        Set<TimedCell> wanted = new LinkedHashSet<>();
        for (List<Target> own : Grouping.sorted(targets, Target::collective).values()) {
            NavigableMap<Integer, List<Target>> byRanks =
                    Grouping.sorted(own, target -> target.cell().ranks());
            for (int ranks : options.ranks().stream()
                    .filter(count -> !byRanks.containsKey(count))
                    .toList()) {
                Integer below = byRanks.floorKey(ranks);
                Integer above = byRanks.ceilingKey(ranks);
                boolean between = below != null && above != null && above <= (long) MAX_SPAN * below;
                if (!between && !knowsNetwork && predictor.layout().spansNodes(ranks)) {
                    unknown.add(ranks);
                    continue;
                }
                for (Target near : requireNonNull(byRanks.get(below == null || between ? above : below))) {
                    TimedCell cell = near.cell().at(ranks, near.cell().bytes());
                    targets.add(new Target(cell, between ? Basis.INTERPOLATED : Basis.EXTRAPOLATED, 1));
                    Stream.of(ranks, near.cell().ranks(), requireNonNullElse(below, ranks))
                            .forEach(count -> wanted.add(near.cell().at(count, cell.bytes())));
                }
            }
        }
        if (!wanted.isEmpty()) {
            Predictor fitted = options.machine().isPresent()
                    ? predictor
                    : predictor.on(MachineFit.fit(
                            predictor,
                            Observation.of(measurements.cells(), predictor),
                            measurements.pingPongs(),
                            progress));
            Map<Collective, List<Choice>> choices = new EnumMap<>(Collective.class);
            new SimulatedTimes(fitted, SIMULATED_WORK, 2)
                    .predict(
                            List.copyOf(wanted),
                            cell -> choices.computeIfAbsent(
                                    cell.collective(),
                                    own -> candidates(own).stream()
                                            .flatMap(each -> Stream.ofNullable(each.choice()))
                                            .toList()),
                            progress)
                    .forEach(cell -> simulated.put(cell.at(cell.ranks(), cell.bytes()), cell));
        }
        if (!unknown.isEmpty()) {
            notes.add(
                    Words.list(unknown, "and")
                            + " ranks may span nodes, and no timing is known to, so they get no rules of their own; add --ppn if that is wrong, or a --machine");
        }
    }

    /** Every variant and the default's pick, on the rank counts of the options or else on the usual ones. */
    private List<TimedCell> simulateAll(Predictor predictor, ProgressListener progress) {
        Selector selector = predictor.selector();
        int perNode = predictor.layout().ranksPerNode();
        List<TimedCell> cells = new ArrayList<>();
        for (Collective collective : new TreeSet<>(options.scope().collectives())) {
            for (int ranks : options.ranks().isEmpty() ? RankCounts.upTo(SIMULATED_RANKS, perNode) : options.ranks()) {
                // The scans are basic's until a file names them, so there is no default to predict.
                if (TimingLookup.choice(selector.select(Call.of(collective, ranks, 1, Float.BYTES)))
                        .isPresent()) {
                    (collective == BARRIER
                                    ? LongStream.of(0)
                                    : LongStream.iterate(
                                            Float.BYTES, bytes -> bytes <= SIMULATED_BYTES, bytes -> 4 * bytes))
                            .forEach(bytes -> cells.add(new TimedCell(
                                    collective,
                                    ranks,
                                    bytes,
                                    0,
                                    new Conditions("", 0, perNode, "", ""),
                                    options.metric(),
                                    new TreeMap<>())));
                }
            }
        }
        if (cells.isEmpty()) {
            throw new InputException("nothing can be simulated: tuned does not decide these collectives by default");
        }
        return new SimulatedTimes(predictor, SIMULATED_WORK, 2)
                        .predict(
                                cells,
                                cell -> Stream.concat(
                                                Variants.of(
                                                        selector.configuration().tuned(),
                                                        cell.collective(),
                                                        cell.ranks(),
                                                        SIMULATED_BYTES)
                                                        .stream(),
                                                TimingLookup.choice(selector.select(cell.call())).stream())
                                        .toList(),
                                progress)
                        .stream()
                        .filter(TimedCell::hasRivals)
                        .toList();
    }
}
