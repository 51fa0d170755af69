package org.collsim.sim.time;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.UnmodelledComponent;
import org.collsim.sim.machine.Machine;
import org.jspecify.annotations.Nullable;

/**
 * Times several algorithms for each of several calls, on all cores. Only tuned's algorithms can be timed, so where
 * han or another component would take a call, it is timed as if tuned had it, and the ranking says so.
 */
public final class Ranker {
    private static final String TUNED_ONLY = "tuned,basic,libnbc,self";

    /** A candidate before its run. */
    private record Entry(Optional<Choice> choice, boolean selected, Batch.Run run) {}

    private final Selector configured;
    private final Simulator simulator;

    /** The machine's layout stands in for the configuration's. */
    public Ranker(Machine machine, Configuration configuration) {
        Configuration placed = configuration.withLayout(machine.layout());
        configured = Selector.of(placed);
        boolean starts = configured.startupFailure().isEmpty();
        simulator = new Simulator(
                machine,
                starts ? Selector.of(placed.with("coll", TUNED_ONLY).with("coll_basic_priority", "0")) : configured);
    }

    /** Runs single calls as the rankings do. */
    public Simulator simulator() {
        return simulator;
    }

    /** Every algorithm that the release has for a collective, with the arguments that it gets when forced. */
    public List<Choice> choices(Collective collective) {
        List<Choice> choices = new ArrayList<>();
        for (TunedAlgorithm algorithm : TunedAlgorithm.of(configured.release(), collective)) {
            choices.add(configured.configuration().tuned().forcedChoice(algorithm));
        }
        return choices;
    }

    /** The selection and all {@link #choices}. */
    public Ranking rank(Call call) {
        return rank(List.of(call), true, choices(call.collective()), fraction -> {})
                .get(0);
    }

    /**
     * Ranks the given algorithms for each call, and Open MPI's own selection too if asked.
     *
     * @param progress is told the fraction that is done, from any thread
     */
    public List<Ranking> rank(List<Call> calls, boolean withSelection, List<Choice> choices, DoubleConsumer progress) {
        Batch batch = new Batch(simulator);
        List<List<Entry>> entries = new ArrayList<>();
        for (Call call : calls) {
            entries.add(enter(call, withSelection, choices, batch));
        }
        batch.runAll(progress);
        List<Ranking> rankings = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            Call call = calls.get(i);
            List<Candidate> candidates = new ArrayList<>();
            for (Entry entry : entries.get(i)) {
                candidates.add(new Candidate(
                        entry.choice,
                        entry.run.execution.part(call.root()).executed(),
                        entry.selected,
                        entry.run.prediction().map(raw -> simulator.correct(raw, call, entry.choice)),
                        entry.run.whySkipped()));
            }
            rankings.add(new Ranking(call, candidates, withSelection ? otherComponent(call) : Optional.empty()));
        }
        return rankings;
    }

    private List<Entry> enter(Call call, boolean withSelection, List<Choice> choices, Batch batch) {
        List<Entry> entries = new ArrayList<>();
        if (withSelection) {
            Execution execution = Execution.of(simulator.selector(), call);
            entries.add(new Entry(Simulator.selected(execution), true, batch.add(execution)));
        }
        for (Choice choice : choices) {
            Execution execution = Execution.of(simulator.selector(), call, choice);
            // Algorithms that fall back to the same one share its run.
            Entry twin = twin(execution, entries);
            if (twin == null || !twin.choice.equals(Optional.of(choice))) {
                entries.add(new Entry(Optional.of(choice), false, twin == null ? batch.add(execution) : twin.run));
            }
        }
        return entries;
    }

    private static @Nullable Entry twin(Execution execution, List<Entry> entries) {
        for (Entry entry : entries) {
            if (executedByPart(entry.run.execution).equals(executedByPart(execution))) {
                return entry;
            }
        }
        return null;
    }

    private static List<Optional<Choice>> executedByPart(Execution execution) {
        return execution.parts().stream().map(Execution.Part::executed).toList();
    }

    private Optional<String> otherComponent(Call call) {
        try {
            Execution unused = Execution.of(configured, call);
            return Optional.empty();
        } catch (UnmodelledComponent e) {
            return Optional.ofNullable(e.getMessage());
        }
    }
}
