package org.collsim.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.Findings.Topic;
import org.collsim.check.Findings.Wording;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.rules.Block;
import org.collsim.rules.Section;
import org.collsim.select.Cell;
import org.collsim.select.Condition;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Origin;
import org.collsim.select.Prognosis;
import org.collsim.select.Region;
import org.collsim.select.Selection;
import org.collsim.sim.verify.Verdict;

/**
 * Legal calls in which ranks pass different arguments, and so select or segment differently. Some algorithms happen to
 * understand each other, so only executing a call tells whether it fails.
 */
final class DisagreementCheck {
    /** Trees differ from each other, and from a flat pattern, only on several ranks. */
    private static final List<Integer> TRIED_RANKS = List.of(2, 4, 8);

    /** How many calls that work are executed for one pair of algorithms before it counts as harmless. */
    private static final int MAX_TRIALS = 9;

    /** The ways in which programs legally differ from rank to rank. */
    private enum Habit {
        ROOT_IN_PLACE(Collective.GATHER, "if the root passes MPI_IN_PLACE with send count 0"),
        ZERO_SEND_COUNT(Collective.SCATTER, "if the other ranks pass 0 for the send count, which MPI ignores there"),
        NULL_SEND_TYPE(
                Collective.SCATTER,
                "if the other ranks pass a null pointer for the send type, which MPI ignores there"),
        ONE_BIG_ELEMENT(Collective.BCAST, "if the root passes one big element and the others many small ones"),
        OTHER_SEND_TYPE(Collective.ALLGATHERV, "if one rank sends its block as one big element");

        private final Collective collective;
        private final String condition;

        Habit(Collective collective, String condition) {
            this.collective = collective;
            this.condition = condition;
        }

        Call apply(Call plain) {
            Arguments own = plain.common();
            return switch (this) {
                case ROOT_IN_PLACE -> plain.inPlace();
                case ZERO_SEND_COUNT -> plain.withCommon(own.withSend(0, 0)).withArguments(0, own);
                case NULL_SEND_TYPE ->
                    plain.withCommon(own.withSend(0, Arguments.NULL_POINTER)).withArguments(0, own);
                case ONE_BIG_ELEMENT -> plain.withArguments(0, Arguments.of(1, own.recvBytes()));
                case OTHER_SEND_TYPE -> plain.withArguments(0, own.withSend(1, own.sendBytes()));
            };
        }
    }

    /** What the two kinds of rank run. */
    private record Pair(Habit habit, TunedAlgorithm first, TunedAlgorithm others, boolean segmented) {}

    private final Subject subject;
    private final Subject.View view;
    private final Map<Pair, Integer> harmlessTrials = new HashMap<>();
    private final Set<Pair> failing = new HashSet<>();

    private DisagreementCheck(Subject subject, Subject.View view) {
        this.subject = subject;
        this.view = view;
    }

    static void run(Subject subject, Subject.View view) {
        DisagreementCheck check = new DisagreementCheck(subject, view);
        for (Habit habit : Habit.values()) {
            if (view.touches(habit.collective) && !subject.assumes(Assumption.SAME_ARGUMENTS)) {
                view.cells(habit.collective).forEach(cell -> check.examine(habit, cell));
            }
        }
    }

    private void examine(Habit habit, Cell cell) {
        if (!(cell.selection() instanceof Selection.Tuned tuned)) {
            return;
        }
        for (Call plain : candidates(habit, tuned, cell.region())) {
            Call call = habit.apply(plain);
            Prognosis prognosis = Prognosis.of(view.selector, call);
            if (prognosis.parts().get(1).selection() instanceof Selection.Fatal) {
                crash(habit, call);
                return;
            }
            Optional<Choice> first = prognosis.parts().get(0).executed();
            Optional<Choice> others = prognosis.parts().get(1).executed();
            Optional<Spot> spot = Subject.spot(tuned)
                    .or(() -> Subject.spot(prognosis.parts().get(0).selection()))
                    .or(() -> Subject.spot(prognosis.parts().get(1).selection()));
            if (first.isEmpty()
                    || others.isEmpty()
                    || spot.isEmpty()
                    || prognosis.trouble().isPresent()) {
                return;
            }
            boolean segmented = others.get().segmentBytes() != 0 && habit == Habit.ONE_BIG_ELEMENT;
            if (first.equals(others) && !segmented) {
                continue;
            }
            Pair pair = new Pair(habit, first.get().algorithm(), others.get().algorithm(), segmented);
            if (failing.contains(pair) || tryOut(pair, spot.get(), call)) {
                subject.findings.addSmallest(key(habit), spot.get(), Long.MAX_VALUE, () -> unconfirmed(pair, call));
                return;
            }
        }
    }

    private static List<Call> candidates(Habit habit, Selection.Tuned tuned, Region region) {
        Region sized = region.narrow(Measure.TYPE_BYTES, Interval.from(1));
        if (habit == Habit.ONE_BIG_ELEMENT) {
            if (tuned.origin() instanceof Origin.Fixed) {
                return List.of(); // both kinds of rank look up the same size, so no rule has a part in this
            }
            long segmentBytes = Integer.toUnsignedLong(tuned.choice().segmentBytes());
            sized = sized.narrow(Condition.Line.COUNT_BELOW_RANKS.negate());
            Region segmented = sized.narrow(Measure.BLOCK_BYTES, Interval.from(2 * segmentBytes + 2));
            sized = segmented.isEmpty()
                    ? sized.narrow(Measure.BLOCK_BYTES, Interval.from(segmentBytes + 1))
                    : segmented;
        } else if (habit == Habit.OTHER_SEND_TYPE) {
            sized = sized.narrow(Measure.COUNT, Interval.from(2));
        }
        List<Call> calls = new ArrayList<>();
        for (int ranks : habit == Habit.NULL_SEND_TYPE ? List.of(2) : TRIED_RANKS) {
            if (calls.isEmpty() || calls.get(calls.size() - 1).commSize() < ranks) {
                Region part = sized.narrow(Measure.RANKS, Interval.from(ranks));
                part.smallestCall().ifPresent(calls::add);
                if (habit == Habit.OTHER_SEND_TYPE) {
                    // The odd rank looks up its count times too much, so the largest count reaches furthest.
                    long most =
                            Math.min(1 << 15, part.interval(Measure.BLOCK_BYTES).max());
                    part.narrow(Measure.COUNT, Interval.of(most)).smallestCall().ifPresent(calls::add);
                }
            }
        }
        return calls;
    }

    /** Executes a call of a pair not yet known to fail. One too large for that is taken to, if the algorithms differ. */
    private boolean tryOut(Pair pair, Spot spot, Call call) {
        if (harmlessTrials.getOrDefault(pair, 0) >= MAX_TRIALS) {
            return false;
        }
        Optional<Outcome> outcome = Trials.run(view.selector, call).map(Verdict::outcome);
        if (outcome.isEmpty()) {
            return !harmlessTrials.containsKey(pair);
        }
        if (outcome.get() == Outcome.OK
                || Trials.run(subject.untuned(), call)
                        .filter(verdict -> verdict.outcome() != Outcome.OK)
                        .isPresent()) {
            harmlessTrials.merge(pair, 1, Integer::sum);
            return false;
        }
        failing.add(pair);
        subject.findings.addSmallest(
                key(pair.habit),
                spot,
                FailureWords.size(call),
                () -> new Wording(
                        view.proviso() + FailureWords.failure(call, Set.of(outcome.get())) + " " + because(pair),
                        remedy(pair),
                        view.real ? Optional.of(new Witness(call, outcome.get(), true)) : Optional.empty()));
        return true;
    }

    private void crash(Habit habit, Call call) {
        Section section = view.selector
                .configuration()
                .rules()
                .flatMap(file -> file.section(habit.collective))
                .orElseThrow();
        boolean template = section.blocks().stream().noneMatch(Block::namesAlgorithm);
        Set<Outcome> crash = Set.of(Outcome.CRASH);
        subject.findings.addSmallest(
                new Topic(Code.RANK_DISAGREEMENT, template ? Severity.NOTE : Severity.WARNING, habit.name()),
                Spot.at(section.offset()),
                FailureWords.size(call),
                () -> new Wording(
                        view.proviso() + FailureWords.failure(call, crash) + " " + habit.condition
                                + ": the lookup reads its size",
                        "pass a valid datatype on every rank, or say --assume same-arguments",
                        FailureWords.witness(view, call, crash)));
    }

    private Wording unconfirmed(Pair pair, Call call) {
        return new Wording(
                view.proviso() + call.collective() + " on " + call.commSize() + " ranks may fail" + " " + because(pair),
                remedy(pair));
    }

    private String because(Pair pair) {
        return pair.habit.condition + ": "
                + (pair.first == pair.others
                        ? "they cut different segments"
                        : "rank 0 runs " + pair.first.nameIn(subject.release) + ", the others "
                                + pair.others.nameIn(subject.release));
    }

    private static String remedy(Pair pair) {
        return (pair.habit == Habit.ONE_BIG_ELEMENT
                        ? "use an unsegmented tree here"
                        : "give each " + pair.habit.collective + " block one algorithm for all sizes")
                + ", or say --assume same-arguments";
    }

    private static Topic key(Habit habit) {
        return new Topic(Code.RANK_DISAGREEMENT, Severity.WARNING, habit.name());
    }
}
