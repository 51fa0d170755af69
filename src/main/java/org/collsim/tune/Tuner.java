package org.collsim.tune;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import org.collsim.io.InputException;
import org.collsim.io.ProgressListener;
import org.collsim.io.Words;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.tune.calibrate.Model;
import org.collsim.tune.estimate.Estimator;
import org.collsim.tune.estimate.RatedCell;
import org.collsim.tune.estimate.Simulated;
import org.collsim.tune.estimate.SlowestRank;
import org.collsim.tune.timings.Measurements;
import org.collsim.tune.timings.Metric;
import org.collsim.tune.timings.TimedCell;

/** Makes a short, safe rule file from timings, a machine model, or both. */
public final class Tuner {
    /** What an assumption must gain in a collective to be worth naming. */
    private static final double NOTABLE_GAIN = 1.005;

    private final Configuration base;
    private final TuneOptions options;
    private final List<String> notes = new ArrayList<>();

    private Tuner(Configuration configuration, TuneOptions options) {
        base = configuration.withoutRules();
        this.options = options;
    }

    /** Tunes for the configuration's release, parameters and layout. */
    public static Tuning tune(Configuration configuration, Measurements measurements, TuneOptions options) {
        return tune(configuration, measurements, options, ProgressListener.SILENT);
    }

    public static Tuning tune(
            Configuration configuration, Measurements measurements, TuneOptions options, ProgressListener progress) {
        return new Tuner(configuration, options).run(measurements, progress);
    }

    private Tuning run(Measurements measurements, ProgressListener progress) {
        Configuration direct = base.withoutHan();
        List<RatedCell> evidence = new ArrayList<>();
        for (TimedCell cell : measurements.cells()) {
            if (cell.hasRivals()) {
                evidence.add(new RatedCell(cell, Basis.MEASURED));
            }
        }
        List<TimedCell> scored = cells(evidence);
        Basis basis = scored.isEmpty() ? Basis.SIMULATED : Basis.MEASURED;
        if (options.machine().isEmpty() || !measurements.cells().isEmpty()) {
            Score.requireRivals(measurements);
        }
        requireNothingForced();
        if (scored.isEmpty()) {
            scored = Simulated.cells(direct, options, progress);
            scored.forEach(cell -> evidence.add(new RatedCell(cell, Basis.SIMULATED)));
        } else if (!options.ranks().isEmpty()) {
            evidence.addAll(
                    new Estimator(direct, measurements, options.machine(), progress).estimate(options.ranks(), notes));
        }
        long means =
                scored.stream().filter(cell -> cell.metric() == Metric.MEAN).count();
        if (means > 0 && options.metric() != Metric.MEAN) {
            Model model = Estimator.placed(direct, measurements, options.machine());
            Collections.copy(evidence, SlowestRank.guard(model, evidence, progress));
            notes.add("in " + Words.count(means, "cell") + " only the mean over ranks is known, so a rule must also"
                    + " be no worse for the slowest rank, as predicted on the machine '"
                    + model.machine().name() + "'. Run OSU"
                    + " with -f to measure that, or add --metric mean if the mean is what you want");
        } else if (options.machine().isPresent()
                && basis == Basis.MEASURED
                && options.ranks().isEmpty()) {
            notes.add("the machine is not used: with these timings, it serves only the rank counts of --ranks");
        }
        DefaultRows defaultRows = DefaultRows.judge(base, measurements.cells());

        Optimiser optimiser = new Optimiser(direct, evidence, defaultRows, options.assumed());
        Solution solution = solve(optimiser);
        Map<String, String> parameters = new LinkedHashMap<>(Map.of(TunedParameters.USE_DYNAMIC_RULES, "1"));
        if (Selector.of(base).hanIsOn()) {
            Configuration trial = RuleFiles.readBack(direct, RuleFiles.write(base, List.of(), solution.parts));
            Han han = new Han(
                    base,
                    cells(evidence),
                    defaultRows,
                    new Scorer(trial, direct, defaultRows, Score.DefaultCost.PICKED).score(measurements.cells()));
            if (evidence.removeIf(each -> han.keeps(each.cell()))) {
                optimiser = new Optimiser(direct, evidence, defaultRows, options.assumed());
                solution = solve(optimiser);
            }
            parameters.putAll(han.parameters());
            notes.addAll(han.notes());
            if (!base.layout().isKnown()
                    && scored.stream().noneMatch(cell -> cell.layout().isKnown())) {
                notes.add(
                        "the timings count as from one node. Across nodes han outranks tuned: if they are not, add --ppn");
            }
        }
        if (optimiser.cellsWithoutDefault() > 0) {
            notes.add("in " + Words.count(optimiser.cellsWithoutDefault(), "cell") + " nothing counts as a gain: the"
                    + " algorithm that Open MPI " + base.release() + " picks was not timed, "
                    + defaultRows.doubt().map(why -> "and " + why).orElse("nor was the default"));
        }
        if (!optimiser.barred().isEmpty()) {
            notes.add("no rules for " + Words.list(optimiser.barred(), "or") + ": under any, Open MPI " + base.release()
                    + " crashes on a null pointer for a datatype that MPI ignores, as in MPI_Allgather(MPI_IN_PLACE, 0, 0,"
                    + " ...). If your programs pass none, add --assume " + Assumption.VALID_TYPES);
        }
        return result(optimiser, solution, parameters, scored, basis, defaultRows);
    }

    private record Solution(Settings settings, Map<Collective, Optimiser.Solved> parts) {}

    private Solution solve(Optimiser optimiser) {
        Settings chosen = optimiser.chooseSettings();
        Settings settings = new Settings(options.price().orElse(chosen.price()), chosen.neighbourWeight());
        Map<Collective, Optimiser.Solved> parts = optimiser.solve(settings);
        while (parts.values().stream().mapToInt(Optimiser.Solved::rules).sum() > options.maxRules()) {
            settings = new Settings(Math.max(0.01, settings.price() * 1.25), settings.neighbourWeight());
            parts = optimiser.solve(settings);
        }
        return new Solution(settings, parts);
    }

    private Tuning result(
            Optimiser optimiser,
            Solution solution,
            Map<String, String> parameters,
            List<TimedCell> scored,
            Basis basis,
            DefaultRows defaultRows) {
        String text = RuleFiles.write(
                base, RuleFiles.header(base.release(), basis, options, scored.size(), parameters), solution.parts);
        Configuration switchedOn = base;
        for (var parameter : parameters.entrySet()) {
            switchedOn = switchedOn.with(parameter.getKey(), parameter.getValue());
        }
        switchedOn = RuleFiles.readBack(switchedOn, text);
        RuleFiles.requireSelectsAsMeant(switchedOn.withoutHan(), solution.parts);

        Map<Collective, Tuning.CollectiveResult> parts = new EnumMap<>(Collective.class);
        Validation.Result heldOut = Validation.Result.NONE;
        for (var part : solution.parts.entrySet()) {
            heldOut = heldOut.plus(part.getValue().heldOut());
            parts.put(
                    part.getKey(),
                    new Tuning.CollectiveResult(
                            part.getValue().rules(), gain(part.getValue().heldOut())));
        }
        return new Tuning(
                text,
                parameters,
                switchedOn,
                options.assumed(),
                solution.settings,
                basis,
                new Scorer(switchedOn, base, defaultRows, Score.DefaultCost.PICKED)
                        .score(scored)
                        .timedOnly(),
                optimiser.isRepeated() ? Tuning.HeldOut.REPETITIONS : Tuning.HeldOut.RANK_COUNTS,
                gain(heldOut),
                parts,
                unlocked(optimiser, solution.settings),
                List.copyOf(notes));
    }

    private Map<Assumption, Tuning.Unlocked> unlocked(Optimiser optimiser, Settings settings) {
        Map<Assumption, Tuning.Unlocked> unlocked = new EnumMap<>(Assumption.class);
        for (Assumption assumption : Assumption.values()) {
            Set<Assumption> more = EnumSet.of(assumption);
            more.addAll(options.assumed());
            if (!assumption.followsFrom(options.assumed())) {
                Map<Collective, Double> gains = new EnumMap<>(Collective.class);
                Validation.Result total = Validation.Result.NONE;
                for (var change : optimiser.changeUnder(more, settings).entrySet()) {
                    total = total.plus(change.getValue());
                    gains.put(change.getKey(), gain(change.getValue()).orElse(1));
                }
                gains.values().removeIf(gain -> gain < NOTABLE_GAIN);
                unlocked.put(
                        assumption, new Tuning.Unlocked(Math.max(1, gain(total).orElse(1)), gains));
            }
        }
        return unlocked;
    }

    /** A forced algorithm either beats the file or takes the place of algorithm 0, depending on the release. */
    private void requireNothingForced() {
        for (Collective collective : Collective.values()) {
            if (base.tuned().forcedId(collective) != 0) {
                throw new InputException(TunedParameters.algorithmName(collective)
                        + " forces an algorithm, which would compete with the rules; leave it out");
            }
        }
    }

    private static OptionalDouble gain(Validation.Result result) {
        return result.cells() == 0 ? OptionalDouble.empty() : OptionalDouble.of(Math.exp(-result.meanLoss()));
    }

    private static List<TimedCell> cells(List<RatedCell> evidence) {
        return evidence.stream().map(RatedCell::cell).toList();
    }
}
