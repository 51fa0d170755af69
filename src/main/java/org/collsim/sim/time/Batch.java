package org.collsim.sim.time;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleConsumer;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.collsim.sim.Execution;
import org.jspecify.annotations.Nullable;

/** Independent simulations, run on all cores with the longest first. One that is too large is skipped. */
final class Batch {
    private static final String NO_MEMORY = "more messages are under way at once than fit in memory";

    static final class TimedRun {
        final Execution execution;
        private final long messages;
        private @Nullable Prediction prediction;
        private String whySkipped = "";

        private TimedRun(Execution execution) {
            this.execution = execution;
            long estimate = execution.estimatedMessages();
            messages = estimate > Simulator.MAX_MESSAGES ? 0 : estimate;
        }

        Optional<Prediction> prediction() {
            return Optional.ofNullable(prediction);
        }

        String whySkipped() {
            return whySkipped;
        }
    }

    private final Simulator simulator;
    private final List<TimedRun> runs = new ArrayList<>();
    private long messages;

    Batch(Simulator simulator) {
        this.simulator = simulator;
    }

    TimedRun add(Execution execution) {
        TimedRun run = new TimedRun(execution);
        runs.add(run);
        messages += run.messages;
        return run;
    }

    void runAll(DoubleConsumer fractionDone) {
        AtomicLong done = new AtomicLong();
        LongConsumer progress = more -> fractionDone.accept(Math.min(1, done.addAndGet(more) / (messages + 1.0)));
        int threads = Math.min(runs.size(), Runtime.getRuntime().availableProcessors());
        if (threads > 1) {
            runs.sort(Comparator.comparingLong(run -> -run.messages));
            AtomicInteger next = new AtomicInteger();
            IntStream.range(0, threads).parallel().forEach(thread -> {
                for (int i = next.getAndIncrement(); i < runs.size(); i = next.getAndIncrement()) {
                    attempt(runs.get(i), progress);
                }
            });
        }
        for (TimedRun run : runs) {
            // What did not fit beside the others gets the memory to itself.
            if (threads <= 1 || run.whySkipped.equals(NO_MEMORY)) {
                attempt(run, progress);
            }
        }
    }

    private void attempt(TimedRun run, LongConsumer progress) {
        try {
            run.prediction = simulator.run(run.execution, null, progress);
            run.whySkipped = "";
        } catch (LimitException e) {
            run.whySkipped = String.valueOf(e.getMessage());
        } catch (OutOfMemoryError e) {
            run.whySkipped = NO_MEMORY; // All that the run held is garbage now, so the others can go on.
        }
    }
}
