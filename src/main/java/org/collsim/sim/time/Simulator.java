package org.collsim.sim.time;

import java.util.Locale;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Failure;
import org.collsim.catalogue.Hazards;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.machine.Machine;
import org.jspecify.annotations.Nullable;

/**
 * Predicts how long calls take on one machine. Immutable, thread-safe and free to create. A call past the limits gets
 * a {@link LimitException} before it starts.
 *
 * @param selector chooses the algorithm where none is given, and always those of nested collectives
 */
public record Simulator(Machine machine, Selector selector) {
    public static final int MAX_RANKS = Execution.MAX_RANKS;
    public static final long MAX_MESSAGES = 2_000_000_000L;

    /** The time of the algorithm that Open MPI selects, with the machine's correction for it. */
    public Prediction predict(Call call) {
        Execution execution = Execution.of(selector, call);
        return correct(run(execution, null, messages -> {}), call, selected(execution));
    }

    /** The time of the given algorithm, or of what it falls back to, with the machine's correction for it. */
    public Prediction predict(Call call, Choice choice) {
        return correct(predictUncorrected(call, choice), call, Optional.of(choice));
    }

    /** The model's own time, which a calibration compares with measurements. */
    public Prediction predictUncorrected(Call call, Choice choice) {
        return run(Execution.of(selector, call, choice), null, messages -> {});
    }

    /** About how many messages the algorithm sends, which is what a prediction's own cost follows. */
    public long estimatedMessages(Call call, Choice choice) {
        return Execution.of(selector, call, choice).estimatedMessages();
    }

    /** Runs a call for its timeline. The times are uncorrected, as are those that the observer hears. */
    public Prediction observe(Execution execution, Activity.Observer observer) {
        return run(execution, observer, messages -> {});
    }

    /** Half the round trip of a ping-pong, as {@code osu_latency} and IMB measure it. */
    public static double pingPongNanos(Machine machine, boolean betweenNodes, long bytes) {
        return PingPong.halfRoundTripNanos(machine, betweenNodes, bytes);
    }

    /** The algorithm that the root enters; empty if the call returns or fails before that. */
    static Optional<Choice> selected(Execution execution) {
        Execution.Part root = execution.part(execution.call().root());
        Selection selection =
                root.selection() instanceof Selection.Undefined undefined ? undefined.whenHarmless() : root.selection();
        return selection instanceof Selection.Tuned tuned ? Optional.of(tuned.choice()) : root.executed();
    }

    /** Refuses a call of more than that many messages. */
    public static void requireWithin(long maxMessages, String purpose, Execution execution) {
        long messages = execution.estimatedMessages();
        if (messages > maxMessages) {
            throw new LimitException(String.format(
                    Locale.ROOT, "about %,d messages, past the limit of %,d for %s", messages, maxMessages, purpose));
        }
    }

    Prediction correct(Prediction prediction, Call call, Optional<Choice> choice) {
        return choice.isEmpty()
                ? prediction
                : prediction.scaled(
                        machine.correction(call, choice.get().algorithm().id()));
    }

    Prediction run(Execution execution, Activity.@Nullable Observer observer, LongConsumer progress) {
        requireWithin(MAX_MESSAGES, "one simulation", execution);
        Prediction prediction = new Engine(machine, execution.size(), execution::program, observer, progress).run();
        return prediction.completes() ? prediction.withOutcome(hazard(execution)) : prediction;
    }

    /** Timing follows no data, so a wrong result is known only from the catalogue. */
    private static Outcome hazard(Execution execution) {
        for (Execution.Part part : execution.parts()) {
            Optional<Failure> failure = part.executed().isEmpty()
                    ? Optional.empty()
                    : Hazards.of(execution.release(), part.executed().get(), execution.call());
            if (failure.isPresent()) {
                return failure.get().outcomes().stream()
                        .filter(outcome -> outcome != Outcome.OK)
                        .findFirst()
                        .orElse(Outcome.WRONG);
            }
            for (Execution nested : part.nested()) {
                Outcome inner = hazard(nested);
                if (inner != Outcome.OK) {
                    return inner;
                }
            }
        }
        return Outcome.OK;
    }
}
