package org.collsim.tune;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;

/** One example of each kind of call that MPI allows and that the user has not promised to avoid. */
final class LegalCalls {
    private LegalCalls() {}

    /** The examples, with {@code count} elements of 8 bytes, or twice as many of 4. The first is the plain call. */
    static List<Call> of(Collective collective, int ranks, int count, Set<Assumption> assumed) {
        if (collective == Collective.BARRIER) {
            return List.of(Call.of(collective, ranks, 0, 0));
        }
        Call plain = Call.of(collective, ranks, count, 8);
        List<Call> calls = new ArrayList<>(List.of(plain));
        if (collective.isReduction()) {
            calls.add(plain.inPlace());
            if (!assumed.contains(Assumption.COMMUTATIVE)) {
                calls.addAll(List.of(
                        plain.withCommutative(false),
                        plain.withCommutative(false).inPlace()));
            }
        } else if (!assumed.contains(Assumption.SAME_ARGUMENTS)) {
            calls.add(plain.withArguments(1, Arguments.of(2 * count, 4)));
            if (collective.hasTwoSides()) {
                calls.add(plain.inPlace());
                calls.add(plain.withCommon(plain.common().withRecv(2 * count, 4)));
                calls.add(plain.withArguments(1, plain.common().withSend(2 * count, 4)));
            }
            if (collective == Collective.SCATTER) {
                calls.add(withOthersSending(plain, 0));
                calls.add(withOthersSending(plain, Arguments.NULL_POINTER));
            }
        }
        return calls;
    }

    private static Call withOthersSending(Call plain, long typeBytes) {
        return plain.withCommon(plain.common().withSend(0, typeBytes)).withArguments(plain.root(), plain.common());
    }
}
