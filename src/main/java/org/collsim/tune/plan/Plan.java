package org.collsim.tune.plan;

import java.util.ArrayList;
import java.util.List;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.InputException;
import org.collsim.io.Sizes;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.tune.RankCounts;
import org.collsim.tune.Variants;
import org.collsim.tune.timings.TimedChoice;

/**
 * A benchmark campaign.
 *
 * @param configuration the release, the layout, and the parameters that every run gets
 */
public record Plan(Configuration configuration, Suite suite, long maxBytes, int repetitions, List<Task> tasks) {
    private static final long MIN_BYTES = 4;
    private static final long MAX_BYTES = 1 << 30;
    private static final int MAX_REPETITIONS = 1000;

    /** The runs whose times will be compared with each other, which therefore share one allocation. */
    public record Task(Collective collective, int ranks, List<TimedChoice> candidates) {
        public Task {
            candidates = List.copyOf(candidates);
        }
    }

    public Plan {
        tasks = List.copyOf(tasks);
        if (maxBytes < MIN_BYTES || maxBytes > MAX_BYTES) {
            throw new InputException("the largest size is from 4 B to 1 GiB, not " + Sizes.format(maxBytes));
        }
        if (repetitions < 1 || repetitions > MAX_REPETITIONS) {
            throw new InputException("repetitions are from 1 to " + MAX_REPETITIONS + ", not " + repetitions);
        }
    }

    /** The default and all {@link Variants}, for these collectives or, if none is named, for all that can be timed. */
    public static Plan of(
            Configuration configuration,
            Suite suite,
            List<Collective> collectives,
            List<Integer> ranks,
            long maxBytes,
            int repetitions) {
        List<Task> tasks = new ArrayList<>();
        for (Collective collective : Collective.values()) {
            boolean possible = Suite.canTime(collective)
                    && !TunedAlgorithm.of(configuration.release(), collective).isEmpty();
            if (!possible && collectives.contains(collective)) {
                throw new InputException(
                        Suite.canTime(collective)
                                ? "tuned has no algorithms for " + collective + " in Open MPI "
                                        + configuration.release()
                                : suite + " has no benchmark for " + collective);
            }
            if (possible && (collectives.isEmpty() || collectives.contains(collective))) {
                for (int count : RankCounts.checked(ranks)) {
                    List<TimedChoice> candidates = new ArrayList<>(List.of(TimedChoice.DEFAULT));
                    Variants.of(configuration.tuned(), collective, count, maxBytes)
                            .forEach(choice -> candidates.add(new TimedChoice(choice)));
                    tasks.add(new Task(collective, count, candidates));
                }
            }
        }
        if (tasks.isEmpty()) {
            throw new InputException("a campaign needs at least one rank count");
        }
        return new Plan(configuration, suite, maxBytes, repetitions, tasks);
    }

    /** How often mpirun is started, the ping-pongs included. */
    public long launches() {
        return repetitions
                * (pingPongNodes().size()
                        + tasks.stream()
                                .mapToLong(task -> task.candidates.size())
                                .sum());
    }

    public int mostRanks() {
        return tasks.stream().mapToInt(Task::ranks).max().orElse(2);
    }

    /** On how many nodes a ping-pong runs, for calibration: on one, on two, or both. */
    List<Integer> pingPongNodes() {
        if (configuration.layout().ranksPerNode() == 1) {
            return List.of(2);
        }
        return configuration.layout().spansNodes(mostRanks()) ? List.of(1, 2) : List.of(1);
    }

    Plan withTasks(List<Task> others) {
        return new Plan(configuration, suite, maxBytes, repetitions, others);
    }
}
