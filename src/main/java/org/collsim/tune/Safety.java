package org.collsim.tune;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.Hazard;
import org.collsim.catalogue.Hazards;
import org.collsim.catalogue.KnownFaults;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.TunedFault;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;
import org.collsim.select.Measure;
import org.collsim.select.MessageSize;
import org.collsim.select.Prognosis;
import org.collsim.select.Selector;

/**
 * What the rules of one collective may say so that no legal call of ordinary size fails through them. It puts each
 * {@link CallKind} to the catalogue and the lookup, and knows no algorithm's faults itself.
 */
public final class Safety {
    /** Enough ranks, and enough elements for them, that no algorithm hides a fault by falling back. */
    private static final int RANKS = 8;

    private static final int COUNT = 1 << 22;
    private static final int TYPE_BYTES = 8;

    private final Release release;
    private final Selector untuned;
    private final Collective collective;
    private final MessageSize lookup;
    private final List<CallKind> kinds;
    private final List<Call> calls;
    private final Set<Collective> withMendedFaults = EnumSet.noneOf(Collective.class);
    private final Map<List<Object>, Boolean> passesByChoiceAndRanks = new HashMap<>();

    public Safety(Selector untuned, Collective collective, Set<Assumption> assumed) {
        this.untuned = untuned;
        this.collective = collective;
        release = untuned.release();
        lookup = MessageSize.forRules(release, collective);
        kinds = CallKind.of(collective, assumed);
        calls = calls(RANKS, COUNT, 0);
        for (TunedFault fault : KnownFaults.all()) {
            if (release.has(fault.releases()) && KnownFaults.hazardOf(fault) == Hazard.MENDED_FAULT) {
                fault.algorithms().forEach(algorithm -> withMendedFaults.add(algorithm.collective()));
            }
        }
    }

    /** Whether both guard against the same kinds of call, and so allow the same. */
    public boolean isAsStrictAs(Safety other) {
        return kinds.equals(other.kinds);
    }

    /** Whether the lookup follows a null pointer, as it then does under any block, even one of algorithm 0. */
    public boolean lookupCrashes() {
        return calls.stream()
                .anyMatch(call -> call.distinctRanks().stream().anyMatch(rank -> lookup.crashes(call, rank)));
    }

    /** False if ranks can land on different sides of a threshold, or if the lookup does not see the message's size. */
    public boolean allowsThresholds() {
        for (Call call : calls) {
            for (int rank : call.distinctRanks()) {
                if (lookup.bytes(call, rank) != lookup.bytes(call, call.root())) {
                    return false;
                }
            }
        }
        return lookup.measure() != Measure.NOTHING && lookup.measure() != Measure.TYPE_BYTES_TIMES_RANKS;
    }

    /** Whether a rule can say this choice, and it passes every kind of call. Two_proc passes on two ranks. */
    public boolean allows(Choice choice) {
        if (!isExpressible(choice) || lookupCrashes()) {
            return false;
        }
        for (Call call : calls) {
            if (!choice.algorithm().isTwoProc() && fails(choice, call)) {
                return false;
            }
            // A nested call would hand the differing arguments on to algorithms that the default may pick badly.
            if (!call.isUniform()
                    && !call.arguments(call.root()).inPlace()
                    && (Hazards.needsEqualCounts(release, choice) || passesOnDifferences(choice, call))) {
                return false;
            }
        }
        return true;
    }

    /** Whether a choice that it {@link #allows} also holds on this many ranks. */
    public boolean allowsOn(Choice choice, int ranks) {
        if (choice.algorithm().isTwoProc() && ranks != 2) {
            return false;
        }
        // The segmented ring multiplies ranks by elements per segment in 32 bits; unsegmented, that is all elements.
        if (choice.algorithm() == TunedAlgorithm.ALLREDUCE_SEGMENTED_RING
                && (choice.segmentBytes() <= 0 || (long) ranks * choice.segmentBytes() > Integer.MAX_VALUE)) {
            return false;
        }
        return !mayMeetMendedFault(choice)
                || passesByChoiceAndRanks.computeIfAbsent(List.of(choice, ranks), unused -> passesOn(choice, ranks));
    }

    /** Whether it may be a block's first rule, which also gets the calls with an empty datatype. */
    public boolean allowsFirst(Choice choice) {
        Call plain = Call.of(collective, choice.algorithm().isTwoProc() ? 2 : RANKS, RANKS, TYPE_BYTES);
        return !fails(choice, CallKind.EMPTY_TYPE.apply(plain));
    }

    /** Only such faults hide on {@link #RANKS} ranks, and looking for them takes time. */
    private boolean mayMeetMendedFault(Choice choice) {
        return withMendedFaults.contains(collective)
                || choice.subCalls(release, calls.get(0)).stream()
                        .anyMatch(nested ->
                                withMendedFaults.contains(nested.call().collective()));
    }

    /** Tries counts below the ranks, counts that they divide with and without a rest, and roots at both ends. */
    private boolean passesOn(Choice choice, int ranks) {
        for (int count : new int[] {1, 3, ranks - 1, ranks, ranks + 1, 2 * ranks + 3, RANKS * COUNT / ranks + 1}) {
            for (int root : collective.isRooted() ? List.of(0, ranks - 1) : List.of(0)) {
                if (calls(ranks, count, root).stream().anyMatch(call -> fails(choice, call))) {
                    return false;
                }
            }
        }
        return true;
    }

    private List<Call> calls(int ranks, int count, int root) {
        Call plain = Call.of(collective, ranks, count, TYPE_BYTES).withRoot(root);
        return kinds.stream()
                .filter(kind -> kind != CallKind.EMPTY_TYPE)
                .map(kind -> kind.apply(plain))
                .toList();
    }

    /** An overflow is no reason to give up ordinary sizes. What the algorithm calls may be left to the default. */
    private boolean fails(Choice choice, Call call) {
        return Prognosis.of(untuned, call, choice)
                .trouble()
                .filter(trouble -> !trouble.hazard().equals(Optional.of(Hazard.COUNT_OVERFLOW)))
                .isPresent();
    }

    private boolean passesOnDifferences(Choice choice, Call call) {
        Choice executed = Fallbacks.executed(release, choice, call, call.root());
        return executed.subCalls(release, call).stream()
                .anyMatch(nested -> !nested.call().isUniform());
    }

    private boolean isExpressible(Choice choice) {
        int requests = release.has(SelectionTrait.VERSION_HEADER) ? choice.maxRequests() : 0;
        return choice.equals(untuned.configuration()
                .tuned()
                .choice(choice.algorithm(), choice.fanout(), choice.segmentBytes(), requests));
    }
}
