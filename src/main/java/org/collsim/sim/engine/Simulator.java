package org.collsim.sim.engine;

import static org.collsim.mpi.Outcome.OK;

import java.util.Collections;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Prediction;
import org.collsim.sim.verify.Verifier.Trials;
import org.jspecify.annotations.Nullable;

/**
 * Predicts how long calls take on one machine. Immutable, thread-safe and free to create. A call past the limits gets
 * a {@link LimitException} before it starts.
 *
 * @param selector chooses the algorithm where none is given, and always those of nested collectives
 * @param exact whether every message is simulated, also where one node can stand for all or a loop has reached a steady state
 */
public record Simulator(Machine machine, Selector selector, boolean exact) {
    public static final int MAX_RANKS = Execution.MAX_RANKS;
    public static final long MAX_MESSAGES = 2_000_000_000L;

    /** A call of fewer messages is simulated to its end. */
    private static final long ALWAYS_EXACT_MESSAGES = 200_000;

    public Simulator(Machine machine, Selector selector) {
        this(machine, selector, false);
    }

    /** The call with its own layout, or else the configuration's, or else the machine's. */
    public Call placed(Call call) {
        return call.placed(selector.configuration().layout().or(machine.layout()));
    }

    /** What Open MPI runs. */
    public Execution execution(Call call) {
        return Execution.of(selector, placed(call));
    }

    /** What runs if tuned has the call and its sub-calls, and is given that algorithm. */
    public Execution execution(Call call, Choice choice) {
        return Execution.of(selector.on(Communicator.TUNED_FIRST), placed(call), choice);
    }

    /** What runs if han is told to use that algorithm; empty if han would not keep the call. */
    public Optional<Execution> execution(Call call, HanChoice choice) {
        Configuration configuration = selector.configuration();
        Execution execution =
                Execution.of(Selector.of(configuration.with(configuration.han().forcing(choice))), placed(call));
        return Optional.of(execution).filter(run -> run.tree().root().running().equals(Optional.of(choice)));
    }

    /** The time of the algorithm that Open MPI selects, with the machine's correction for it. */
    public Prediction predict(Call call) {
        Execution execution = execution(call);
        return correct(run(execution, null, messages -> {}), call, selected(execution));
    }

    /** The time of the given algorithm, or of what it falls back to, with the machine's correction for it. */
    public Prediction predict(Call call, Choice choice) {
        return correct(predictUncorrected(call, choice), call, Optional.of(choice));
    }

    /** The model's own time, which a calibration compares with measurements. */
    public Prediction predictUncorrected(Call call, Choice choice) {
        return predictUncorrected(execution(call, choice));
    }

    public Prediction predictUncorrected(Execution execution) {
        return run(execution, null, _ -> {});
    }

    /** The same, for one of thousands: it takes the shortcuts of a large call at any size that repays them. */
    public Prediction estimate(Execution execution) {
        return judge(execution, () -> time(execution, null, _ -> {}, ALWAYS_EXACT_MESSAGES / 20));
    }

    /** About how many messages the algorithm sends, which is what a prediction's own cost follows. */
    public long estimatedMessages(Call call, Choice choice) {
        return execution(call, choice).estimatedMessages();
    }

    /** Runs a call for its timeline. The times are uncorrected, as are those that the observer hears. */
    public Prediction observe(Execution execution, Activity.Listener observer) {
        return run(execution, observer, messages -> {});
    }

    /** Half the round trip of a ping-pong, as {@code osu_latency} and IMB measure it. */
    public static double pingPongNanos(Machine machine, boolean betweenNodes, long bytes) {
        return PingPong.halfRoundTripNanos(machine, betweenNodes, bytes);
    }

    /** The algorithm of tuned's that the root enters, also where basic borrows it. */
    static Optional<Choice> selected(Execution execution) {
        return ofTuned(execution.tree().root().selection().atBest().algorithm());
    }

    static Optional<Choice> ofTuned(Optional<SelectedAlgorithm> algorithm) {
        return algorithm.filter(Choice.class::isInstance).map(Choice.class::cast);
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
                : scaled(
                        prediction,
                        machine.correction(call, choice.get().algorithm().id()));
    }

    Prediction run(Execution execution, Activity.@Nullable Listener observer, LongConsumer progress) {
        return judge(execution, () -> time(execution, observer, progress, ALWAYS_EXACT_MESSAGES));
    }

    private Prediction judge(Execution execution, Supplier<Prediction> timing) {
        CallTree tree = execution.tree();
        if (tree.unmodelled().isPresent()) {
            return new Prediction(Collections.max(tree.outcomes()), 0, 0, 0, 0);
        }
        Prediction timed = timing.get();
        // Timing follows no data, so the judge has the last word.
        Set<Outcome> judged = Trials.outcomes(selector, tree);
        Outcome failure = judged.stream().filter(Outcome::isFailure).findFirst().orElse(OK);
        return timed.outcome().isFailure() && (judged.contains(timed.outcome()) || failure == OK)
                ? timed
                : timed.withOutcome(failure);
    }

    /** The uncorrected times alone, of a call that is known to complete. For trying one call on many machines. */
    public Prediction time(Execution execution) {
        return time(execution, null, _ -> {}, ALWAYS_EXACT_MESSAGES);
    }

    private Prediction time(
            Execution execution, Activity.@Nullable Listener observer, LongConsumer progress, long exactMessages) {
        Timing timing = new Timing(machine, execution, placed(execution.call()).layout(), progress);
        return (exact || observer != null || execution.estimatedMessages() < exactMessages
                        ? Optional.<Prediction>empty()
                        : timing.folded().or(timing::steady))
                .orElseGet(() -> {
                    requireWithin(MAX_MESSAGES, "one simulation", execution);
                    return timing.exact(observer);
                });
    }

    private static Prediction scaled(Prediction seen, double factor) {
        return new Prediction(
                seen.outcome(),
                Nanos.of(seen.finishNanos() * factor),
                Nanos.of(seen.meanNanos() * factor),
                seen.messages(),
                seen.bytes(),
                seen.extrapolated());
    }
}
