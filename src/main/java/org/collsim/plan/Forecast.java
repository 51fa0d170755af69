package org.collsim.plan;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.catalogue.Choice;
import org.collsim.estimate.SimulatedTimes;
import org.collsim.estimate.TimingLookup;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Collective;
import org.collsim.plan.CampaignRound.PlannedRun;
import org.collsim.release.Release;
import org.collsim.timings.Measurements;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;

/** One task as far as it is known: how often each candidate was timed, and how long a launch of it would take. */
final class Forecast {
    /** Before any result, launches are priced by simulating calls of up to this many messages, at every fifth doubling of the size. */
    private static final int SIMULATED_WORK = 5000;

    private static final int SIMULATED_DOUBLINGS = 5;

    final Task task;
    final List<TimedCell> cells;

    /** By candidate and size. */
    final double[][] micros;

    final int[][] repetitions;

    /** By size: the candidate that runs tuned's own pick, or else the default. */
    final int[] picked;

    final boolean hanTakes;

    private Forecast(Plan plan, Task task, List<TimedCell> cells) {
        this.task = task;
        this.cells = cells;
        micros = new double[task.candidates().size()][task.sizes()];
        repetitions = new int[micros.length][task.sizes()];
        hanTakes = plan.hanTakes(cells.getFirst().call());
        Release release = plan.configuration().release();
        picked = cells.stream()
                .mapToInt(cell -> {
                    UnaryOperator<TimedChoice> sending = each -> TimingLookup.sending(release, each, cell.call());
                    TimedChoice pick = new TimedChoice(plan.picked(cell.call()).orElse(null));
                    return Math.max(
                            0,
                            task.candidates().contains(pick)
                                    ? task.candidates().indexOf(pick)
                                    : task.candidates().stream()
                                            .map(sending)
                                            .toList()
                                            .indexOf(sending.apply(pick)));
                })
                .toArray();
    }

    /** One for each task. Times come from the nearest results, or from the simulator if there are none. */
    static List<Forecast> of(Plan plan, Measurements results, ProgressListener progress) {
        List<Forecast> forecasts = plan.tasks().stream()
                .map(task -> new Forecast(
                        plan,
                        task,
                        IntStream.range(0, task.sizes())
                                .mapToObj(s -> plan.cell(task.collective(), task.ranks(), task.nodes(), task.bytes(s)))
                                .toList()))
                .toList();
        Map<List<Object>, List<Choice>> choices = forecasts.stream()
                .collect(toMap(
                        each -> List.of(each.task.collective(), each.task.ranks()),
                        each -> each.task.candidates().stream()
                                .flatMap(timed -> Stream.ofNullable(timed.choice()))
                                .toList(),
                        (one, other) -> one));
        List<TimedCell> known = !results.cells().isEmpty()
                ? results.cells().stream()
                        .filter(cell -> cell.conditions().buffers().isEmpty())
                        .toList()
                : new SimulatedTimes(plan.model(), SIMULATED_WORK, SIMULATED_DOUBLINGS)
                        .predict(
                                forecasts.stream()
                                        .flatMap(each -> each.cells.stream())
                                        .toList(),
                                cell -> choices.getOrDefault(
                                        List.<Object>of(cell.collective(), cell.ranks()), List.of()),
                                progress);
        Map<Collective, List<TimedCell>> byCollective =
                known.stream().filter(cell -> !cell.times().isEmpty()).collect(groupingBy(TimedCell::collective));
        forecasts.forEach(each -> each.fill(
                byCollective.getOrDefault(each.task.collective(), List.of()),
                !results.cells().isEmpty()));
        return forecasts;
    }

    private void fill(List<TimedCell> known, boolean measured) {
        List<TimedCell> nearestFirst = known.stream()
                .filter(cell -> measured ? cell.ranks() <= task.ranks() : cell.ranks() == task.ranks())
                .sorted(comparingInt(cell -> -cell.ranks()))
                .toList();
        for (int s = 0; s < task.sizes(); s++) {
            long bytes = task.bytes(s);
            TimedChoice pick = task.candidates().get(picked[s]);
            // If it never ran under its own name, the default stands for it.
            picked[s] =
                    measured && known.stream().noneMatch(cell -> cell.times().containsKey(pick)) ? 0 : picked[s];
            List<TimedCell> usable = nearestFirst.stream()
                    .filter(cell -> cell.bytes() < 2 * Math.max(1, bytes))
                    .sorted(comparingDouble(cell -> growth(cell, bytes) * task.ranks() / cell.ranks()))
                    .toList();
            for (int c = 0; c < micros.length; c++) {
                // What was never timed is taken to cost as much as tuned's pick.
                for (TimedChoice timed : List.of(
                        task.candidates().get(picked[s]), task.candidates().get(c))) {
                    TimedCell near = usable.stream()
                            .filter(cell -> cell.times().containsKey(timed))
                            .findFirst()
                            .orElse(null);
                    micros[c][s] = near == null ? micros[c][s] : near.medianMicros(timed) * growth(near, bytes);
                    repetitions[c][s] =
                            measured && near != null && near.ranks() == task.ranks() && task.sizeOf(near.bytes()) == s
                                    ? near.timesOf(timed).repetitions()
                                    : 0;
                }
            }
        }
    }

    /** Time grows with the bytes, and with the ranks too if each has a block of its own; otherwise about with their root. */
    private double growth(TimedCell from, long bytes) {
        double ranks = (double) task.ranks() / from.ranks();
        return Math.max(1, (double) bytes / Math.max(1, from.bytes()))
                * (task.collective().hasTwoSides() ? ranks : Math.sqrt(ranks));
    }

    /** The sizes from one position to another, which is included. */
    PlannedRun launch(int candidate, int from, int to) {
        double seconds = IntStream.rangeClosed(from, to)
                .mapToDouble(s -> micros[candidate][s] / 1e6 * PlannedRun.iterations(task.bytes(s)))
                .sum();
        return new PlannedRun(
                task,
                task.candidates().get(candidate),
                task.bytes(from),
                task.bytes(to),
                PlannedRun.START_SECONDS + seconds);
    }

    /** The candidates that were timed at any size. */
    IntStream timed() {
        return IntStream.range(0, repetitions.length)
                .filter(c -> Arrays.stream(repetitions[c]).anyMatch(count -> count > 0));
    }
}
