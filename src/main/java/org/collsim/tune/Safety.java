package org.collsim.tune;

import java.util.List;
import java.util.Set;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.Hazards;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;
import org.collsim.select.Measure;
import org.collsim.select.MessageSize;

/**
 * What the rules of one collective may say so that no legal call fails through them. It puts {@link LegalCalls} to the
 * catalogue and the lookup, and knows no algorithm's faults itself.
 */
final class Safety {
    /** Enough ranks, and enough elements for them, that no algorithm hides a fault by falling back. */
    private static final int RANKS = 8;

    private static final int COUNT = 1 << 22;

    private final Release release;
    private final TunedParameters parameters;
    private final Collective collective;
    private final MessageSize lookup;
    private final List<Call> calls;

    Safety(TunedParameters parameters, Collective collective, Set<Assumption> assumed) {
        this.parameters = parameters;
        this.collective = collective;
        release = parameters.parameters().release();
        lookup = MessageSize.forRules(release, collective);
        calls = LegalCalls.of(collective, RANKS, COUNT, assumed);
    }

    /** False if the lookup itself can crash, as it then does under any block, even one of algorithm 0. */
    boolean allowsBlocks() {
        return TunedAlgorithm.of(release, collective).size() > 0
                && calls.stream().noneMatch(call -> call.common().sendTypeBytes() == Arguments.NULL_POINTER);
    }

    /** False if ranks can land on different sides of a threshold, or if the lookup does not see the message's size. */
    boolean allowsThresholds() {
        for (Call call : calls) {
            for (int rank : call.distinctRanks()) {
                if (lookup.bytes(call, rank) != lookup.bytes(call, call.root())) {
                    return false;
                }
            }
        }
        return lookup.measure() != Measure.NOTHING && lookup.measure() != Measure.TYPE_BYTES_TIMES_RANKS;
    }

    /** Whether a rule can say this choice, and it passes every legal call. Two_proc passes on two ranks. */
    boolean allows(Choice choice) {
        if (!isExpressible(choice)) {
            return false;
        }
        for (Call call : calls) {
            Choice executed = Fallbacks.executed(release, choice, call, call.root());
            if (!choice.algorithm().isTwoProc()
                    && Hazards.of(release, executed, call).isPresent()) {
                return false;
            }
            // A nested call would hand the differing arguments on to algorithms that the default may pick badly.
            if (!call.isUniform()
                    && !call.arguments(call.root()).inPlace()
                    && (Hazards.needsEqualCounts(release, choice) || passesOnDifferences(executed, call))) {
                return false;
            }
        }
        return true;
    }

    /** Whether it also holds in a block that starts from a measurement on this many ranks. */
    boolean allowsOn(Choice choice, int ranks) {
        if (choice.algorithm().isTwoProc()) {
            return ranks == 2;
        }
        // The segmented ring multiplies ranks by elements per segment in 32 bits; unsegmented, that is all elements.
        return choice.algorithm() != TunedAlgorithm.ALLREDUCE_SEGMENTED_RING
                || (choice.segmentBytes() > 0
                        && (long) Coverage.MAX_GAP * ranks * choice.segmentBytes() <= Integer.MAX_VALUE);
    }

    /** Whether it may be a block's first rule, which also gets the calls with an empty datatype. */
    boolean allowsFirst(Choice choice) {
        Call empty = Call.of(collective, choice.algorithm().isTwoProc() ? 2 : RANKS, RANKS, 0);
        return Hazards.of(release, Fallbacks.executed(release, choice, empty, 0), empty)
                .isEmpty();
    }

    private boolean passesOnDifferences(Choice executed, Call call) {
        return executed.subCalls(release, call).stream()
                .anyMatch(nested -> !nested.call().isUniform());
    }

    private boolean isExpressible(Choice choice) {
        int requests = release.has(SelectionTrait.VERSION_HEADER) ? choice.maxRequests() : 0;
        return choice.equals(parameters.choice(choice.algorithm(), choice.fanout(), choice.segmentBytes(), requests));
    }
}
