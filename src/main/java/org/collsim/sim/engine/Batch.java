package org.collsim.sim.engine;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.collsim.io.ProgressListener;
import org.collsim.sim.time.Prediction;

/** Independent simulations, run on all cores with the longest first. One that is too large is skipped. */
public final class Batch {
    private static final String NO_MEMORY = Heap.tooSmall("more memory");

    /** One simulation, and what came of it. */
    public static final class TimedRun {
        private final long messages;
        private final Function<LongConsumer, Optional<Prediction>> simulation;
        private Optional<Prediction> prediction = Optional.empty();
        private String whySkipped = "";
        private long done;

        private TimedRun(long messages, Function<LongConsumer, Optional<Prediction>> simulation) {
            this.messages = Math.min(messages, Simulator.MAX_MESSAGES);
            this.simulation = simulation;
        }

        public Optional<Prediction> prediction() {
            return prediction;
        }

        String whySkipped() {
            return whySkipped;
        }

        private void attempt(LongConsumer progress) {
            try {
                prediction = simulation.apply(more -> progress.accept(advance(more)));
                whySkipped = "";
            } catch (LimitException e) {
                whySkipped = String.valueOf(e.getMessage());
            } catch (OutOfMemoryError e) {
                whySkipped = NO_MEMORY; // All that the run held is garbage now, so the others can go on.
            }
            progress.accept(advance(messages));
        }

        /** A run counts for its estimate, whether it leaves rounds out or takes several attempts. */
        private long advance(long more) {
            long counted = Math.min(more, messages - done);
            done += counted;
            return counted;
        }
    }

    private final List<TimedRun> runs = new ArrayList<>();
    private long messages;

    public Batch() {}

    /** The simulation is given a listener for the messages that it has got through. */
    public TimedRun add(long estimatedMessages, Function<LongConsumer, Optional<Prediction>> simulation) {
        TimedRun run = new TimedRun(estimatedMessages, simulation);
        runs.add(run);
        messages += run.messages;
        return run;
    }

    public void runAll(ProgressListener fractionDone) {
        runAll(Integer.MAX_VALUE, fractionDone);
    }

    void runAll(long mostAtOnce, ProgressListener fractionDone) {
        AtomicLong done = new AtomicLong();
        LongConsumer progress = more -> fractionDone.accept(Math.min(1, done.addAndGet(more) / (messages + 1.0)));
        int threads = (int)
                Math.min(Math.min(mostAtOnce, runs.size()), Runtime.getRuntime().availableProcessors());
        if (threads > 1) {
            runs.sort(comparingLong(run -> -run.messages));
            AtomicInteger next = new AtomicInteger();
            IntStream.range(0, threads).parallel().forEach(thread -> {
                for (int i = next.getAndIncrement(); i < runs.size(); i = next.getAndIncrement()) {
                    runs.get(i).attempt(progress);
                }
            });
        }
        for (TimedRun run : runs) {
            // What did not fit beside the others gets the memory to itself.
            if (threads <= 1 || run.whySkipped.equals(NO_MEMORY)) {
                run.attempt(progress);
            }
        }
    }
}
