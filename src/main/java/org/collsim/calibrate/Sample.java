package org.collsim.calibrate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.collsim.calibrate.Predictor.Run;
import org.collsim.io.collect.Grouping;
import org.collsim.sim.Execution;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Prediction;

/** The observations that a fit predicts again and again: whole cells of each rank count, at random, within a budget. */
final class Sample {
    /** Bounds one evaluation of the loss, of which there are some hundreds. */
    private static final long WORK = 200_000;

    private static final int MAX_SIZE = 900;

    /** A rank count gets this many observations even if that is past its share of the work. */
    private static final int MIN_PER_RANK_COUNT = 12;

    private static final int CROWD = 8;

    private final Predictor model;
    private final List<Observation> observations = new ArrayList<>();
    private final List<Execution> executions = new ArrayList<>();

    /** Where each cell's observations end. */
    private final List<Integer> cellEnds = new ArrayList<>();

    Sample(Predictor model, List<Observation> all) {
        this.model = model;
        Map<Integer, List<List<Observation>>> byRanks = Grouping.sorted(
                Observation.byCell(all, each -> each),
                cell -> cell.getFirst().cell().ranks());
        long left = WORK;
        int groups = byRanks.size();
        for (List<List<Observation>> group : byRanks.values()) {
            left -= take(thinned(group), Math.max(0, left) / groups--, MAX_SIZE / byRanks.size());
        }
    }

    static <T> List<T> thinned(List<T> all) {
        return drawn(all, MAX_SIZE);
    }

    /** At most so many at random, the same on every run. */
    static <T> List<T> drawn(List<T> all, int most) {
        List<T> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, new Random(0));
        return shuffled.subList(0, Math.min(most, all.size()));
    }

    /** Leaves out the runs that fail, or that would use up the share. Returns the work of those that it takes. */
    private long take(List<List<Observation>> cells, long share, int most) {
        int before = size();
        long spent = 0;
        for (int i = 0; i < cells.size() && size() - before < most; i++) {
            long affordable = size() - before < MIN_PER_RANK_COUNT ? WORK / MIN_PER_RANK_COUNT : (share - spent) / 4;
            for (Observation observation : cells.get(i)) {
                Run run = observation.run();
                long work = model.work(run);
                if (work <= affordable && !Double.isNaN(model.uncorrectedMicros(run))) {
                    observations.add(observation);
                    executions.add(model.execution(run).orElseThrow());
                    spent += work;
                }
            }
            cellEnds.add(size());
        }
        return spent;
    }

    int size() {
        return observations.size();
    }

    /** Whether enough ranks share a node anywhere for its memory to limit them. */
    boolean crowdsANode() {
        return executions.stream().anyMatch(each -> each.call().ranksOnFirstNode() >= CROWD);
    }

    /** The logarithm of an observation's time on that machine over its measured time. */
    double logError(int index, Machine machine) {
        Observation observation = observations.get(index);
        Prediction prediction = new Simulator(machine, model.selector(), true).time(executions.get(index));
        return prediction.completes()
                ? Math.log(Predictor.micros(observation.run(), prediction) / observation.micros())
                : 0;
    }

    /** The errors with only a share left of what all algorithms of a cell have in common. */
    double[] contrasts(double[] errors, double share) {
        double[] contrasts = errors.clone();
        int from = 0;
        for (int to : cellEnds) {
            double common = to - from < 2 ? 0 : Arrays.stream(errors, from, to).sum() / (to - from);
            for (; from < to; from++) {
                contrasts[from] -= (1 - share) * common;
            }
        }
        return contrasts;
    }
}
