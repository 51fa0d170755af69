package org.collsim.sim.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.select.Components.Component;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.engine.Batch.TimedRun;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Ranking;
import org.collsim.sim.time.Ranking.Candidate;
import org.jspecify.annotations.Nullable;

/**
 * Times several algorithms for each of several calls, on all cores. Where another component takes a call,
 * tuned's algorithms are timed as if tuned had it, and the ranking says so.
 */
public final class Ranker {
    /** Han's pipelines seldom settle, so its small segments would take longer than all algorithms together. */
    private static final long MOST_MESSAGES_OF_A_VARIANT = 5_000_000;

    /** A candidate before its run. */
    private record Entrant(Optional<Choice> choice, boolean selected, Execution execution, TimedRun run) {}

    private final Simulator simulator;

    public Ranker(Machine machine, Configuration configuration) {
        this(new Simulator(machine, Selector.of(configuration)));
    }

    public Ranker(Simulator simulator) {
        this.simulator = simulator;
    }

    /** Runs single calls as the rankings do. */
    public Simulator simulator() {
        return simulator;
    }

    /** Every algorithm that the release has for a collective, with the arguments that it gets when forced. */
    public List<Choice> choices(Collective collective) {
        List<Choice> choices = new ArrayList<>();
        for (TunedAlgorithm algorithm : TunedAlgorithm.of(simulator.selector().release(), collective)) {
            choices.add(simulator.selector().configuration().tuned().forcedChoice(algorithm));
        }
        return choices;
    }

    /** The selection and all {@link #choices}. */
    public Ranking rank(Call call) {
        return rank(List.of(call), true, choices(call.collective()), fraction -> {})
                .getFirst();
    }

    /**
     * Ranks the given algorithms for each call, and Open MPI's own selection too if asked; if that is han's, so are
     * han's other algorithms and segment sizes.
     *
     * @param progress is told the fraction that is done, from any thread
     */
    public List<Ranking> rank(
            List<Call> calls, boolean withSelection, List<Choice> choices, ProgressListener progress) {
        Batch batch = new Batch();
        List<List<Entrant>> entries = new ArrayList<>();
        for (Call call : calls) {
            entries.add(enter(call, withSelection, choices, batch));
        }
        batch.runAll(
                Heap.runsThatFit(calls.stream().mapToInt(Call::commSize).max().orElse(1)), progress);
        List<Ranking> rankings = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            Call call = simulator.placed(calls.get(i));
            List<Candidate> candidates = new ArrayList<>();
            for (Entrant entry : entries.get(i)) {
                candidates.add(new Candidate(
                        entry.choice,
                        Simulator.ofTuned(entry.execution.tree().root().running()),
                        entry.selected,
                        entry.run.prediction().map(raw -> simulator.correct(raw, call, entry.choice)),
                        entry.run.whySkipped(),
                        entry.execution.tree().root().selection()));
            }
            rankings.add(new Ranking(call, candidates, withSelection ? otherComponent(call) : Optional.empty()));
        }
        return rankings;
    }

    private List<Entrant> enter(Call call, boolean withSelection, List<Choice> choices, Batch batch) {
        List<Entrant> entries = new ArrayList<>();
        if (withSelection) {
            Execution execution = simulator.execution(call);
            entries.add(new Entrant(Simulator.selected(execution), true, execution, add(execution, batch)));
        }
        if (withSelection
                && !choices.isEmpty()
                && entries.getFirst().execution.tree().root().selection().isBy(Component.HAN)) {
            for (HanChoice choice :
                    simulator.selector().configuration().han().variants(call.collective(), call.blockBytes())) {
                simulator
                        .execution(call, choice)
                        .filter(execution -> twin(execution, entries) == null && isWorthTiming(execution, choice))
                        .ifPresent(execution ->
                                entries.add(new Entrant(Optional.empty(), false, execution, add(execution, batch))));
            }
        }
        for (Choice choice : call.blocking() ? choices : List.<Choice>of()) {
            Execution execution = simulator.execution(call, choice);
            // Algorithms that fall back to the same one share its run.
            Entrant twin = twin(execution, entries);
            if (twin == null || !twin.choice.equals(Optional.of(choice))) {
                entries.add(new Entrant(
                        Optional.of(choice), false, execution, twin == null ? add(execution, batch) : twin.run));
            }
        }
        return entries;
    }

    private boolean isWorthTiming(Execution execution, HanChoice choice) {
        HanChoice usual = simulator
                .selector()
                .configuration()
                .han()
                .choice(execution.call().collective(), choice.algorithm());
        return simulator.exact() || choice.equals(usual) || execution.estimatedMessages() <= MOST_MESSAGES_OF_A_VARIANT;
    }

    private TimedRun add(Execution execution, Batch batch) {
        return batch.add(
                execution.estimatedMessages(), progress -> Optional.of(simulator.run(execution, null, progress)));
    }

    private static @Nullable Entrant twin(Execution execution, List<Entrant> entries) {
        for (Entrant entry : entries) {
            if (entry.execution.tree().algorithms().equals(execution.tree().algorithms())) {
                return entry;
            }
        }
        return null;
    }

    private Optional<String> otherComponent(Call call) {
        Selection other = simulator.selector().select(call);
        return other.displacesTuned()
                ? Optional.of(other.component() + " runs this " + call.name() + " (" + other.reason()
                        + "); tuned's algorithms are timed as if tuned had it")
                : Optional.empty();
    }
}
