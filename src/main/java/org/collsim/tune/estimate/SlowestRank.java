package org.collsim.tune.estimate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.tune.Pricing;
import org.collsim.tune.calibrate.Model;
import org.collsim.tune.timings.Conditions;
import org.collsim.tune.timings.Metric;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;

/**
 * Keeps the mean over ranks from flattering an algorithm that most ranks leave early. The slowest rank's time is the
 * mean times a <i>lag</i>, which is measured where it can be and else simulated. Only that ratio comes from the model.
 */
public final class SlowestRank {
    /** A candidate this many times slower than the default in the mean is not simulated, and not chosen. */
    private static final double HOPELESS = 2;

    /** Where every rank talks to every other, the lag hardly changes with the ranks, so no more are simulated. */
    private static final int ALL_PAIRS_RANKS = 32;

    private record Contest(TimedCell cell, Optional<Model.Run> untuned, Map<TimedChoice, Model.Run> rivals) {}

    private final Model model;
    private final Pricing pricing;
    private final Map<Model.Run, Double> lags = new HashMap<>();

    private SlowestRank(Model model) {
        this.model = model;
        pricing = new Pricing(model.selector().configuration());
    }

    /** The same evidence, with handicaps in the cells that hold the mean. */
    public static List<RatedCell> guard(Model model, List<RatedCell> evidence, ProgressListener progress) {
        SlowestRank guard = new SlowestRank(model);
        Map<Integer, Contest> contests = new HashMap<>();
        for (int i = 0; i < evidence.size(); i++) {
            if (evidence.get(i).cell().metric() == Metric.MEAN) {
                contests.put(i, guard.contest(evidence.get(i).cell()));
            }
        }
        List<Model.Run> runs = List.copyOf(guard.lags.keySet());
        double[] lags = model.lags(runs, progress.phase("simulating the slowest rank"));
        for (int i = 0; i < lags.length; i++) {
            guard.lags.put(runs.get(i), lags[i]);
        }
        List<RatedCell> guarded = new ArrayList<>(evidence);
        contests.forEach((i, contest) ->
                guarded.set(i, new RatedCell(contest.cell, evidence.get(i).basis(), guard.handicaps(contest))));
        return guarded;
    }

    private Contest contest(TimedCell cell) {
        Call call = cell.call();
        double untunedMicros = untuned(cell).map(cell::medianMicros).orElseGet(cell::slowestMicros);
        Map<TimedChoice, Model.Run> rivals = new HashMap<>();
        cell.times().forEach((candidate, times) -> {
            if (candidate.choice() != null && times.medianMicros() < HOPELESS * untunedMicros) {
                rivals.put(candidate, run(cell, call, candidate.choice()));
            }
        });
        return new Contest(cell, Pricing.choice(pricing.select(call)).map(picked -> run(cell, call, picked)), rivals);
    }

    private Optional<TimedChoice> untuned(TimedCell cell) {
        return pricing.picked(cell, cell.call()).or(() -> Pricing.defaultRows(cell));
    }

    private Model.Run run(TimedCell cell, Call call, Choice selected) {
        Choice choice = Pricing.running(pricing.release(), selected, call);
        Model.Run run = model.run(cell, choice);
        long ranks = cell.ranks();
        if (ranks > ALL_PAIRS_RANKS && choice.segmentBytes() == 0 && model.work(run) > ranks * ranks / 2) {
            int nodes = Math.min(run.call().layout().nodes(cell.ranks()), ALL_PAIRS_RANKS);
            Layout fewer =
                    new Conditions("", nodes, 0, cell.conditions().mapBy(), "").layout(ALL_PAIRS_RANKS, model.layout());
            run = new Model.Run(cell.withRanks(ALL_PAIRS_RANKS).call().withLayout(fewer), choice, Metric.MEAN);
        }
        lags.put(run, Double.NaN);
        return run;
    }

    /** A default that cannot be simulated is taken to have no lag, and such a candidate is not chosen. */
    private Map<TimedChoice, Double> handicaps(Contest contest) {
        TimedCell cell = contest.cell;
        double measured = untuned(cell).map(timed -> cell.timesOf(timed).lag()).orElse(Double.NaN);
        double simulated =
                contest.untuned.map(lags::get).filter(Double::isFinite).orElse(1.0);
        Map<TimedChoice, Double> handicaps = new HashMap<>();
        cell.times().forEach((candidate, times) -> {
            double own = Double.isNaN(times.lag())
                    ? lags.getOrDefault(contest.rivals.get(candidate), Double.NaN)
                    : times.lag();
            double ratio = own / (Double.isNaN(measured) ? simulated : measured);
            handicaps.put(candidate, Double.isNaN(ratio) ? Double.POSITIVE_INFINITY : Math.max(0, Math.log(ratio)));
        });
        return handicaps;
    }
}
