package org.collsim.sim.verify;

import java.util.Arrays;
import org.collsim.mpi.Call;
import org.jspecify.annotations.Nullable;

/** A reduction's operation, applied to symbolic data. */
final class Operation {
    private final boolean commutative;
    private final long vectorBytes;
    private final Contributors[] single;

    Operation(Call call, Contract contract) {
        commutative = call.commutative();
        vectorBytes = Math.max(1, contract.inputStart(1));
        single = new Contributors[call.collective().isReduction() ? call.commSize() : 0];
        Arrays.setAll(single, rank -> Contributors.ranks(rank, rank));
    }

    /** {@code front op back}, for operands of the same length. */
    @Nullable
    Run apply(@Nullable Run front, @Nullable Run back) {
        Run.Chain result = new Run.Chain();
        Run.Cursor left = new Run.Cursor(front);
        Run.Cursor right = new Run.Cursor(back);
        while (left.available() > 0 && right.available() > 0) {
            long bytes = Math.min(left.available(), right.available());
            long offset = offset(left);
            Contributors first = contributors(left);
            Contributors second = contributors(right);
            if (first.isMarker() || second.isMarker() || offset != offset(right) || offset + bytes > vectorBytes) {
                result.add(bytes, offset, Contributors.GARBAGE);
            } else {
                result.add(bytes, offset, commutative ? first.plus(second) : first.then(second));
            }
            left.skip(bytes);
            right.skip(bytes);
        }
        return result.first();
    }

    private long offset(Run.Cursor operand) {
        return operand.contributors() == Contributors.RAW ? operand.origin() % vectorBytes : operand.origin();
    }

    private Contributors contributors(Run.Cursor operand) {
        return operand.contributors() == Contributors.RAW && single.length > 0
                ? single[(int) (operand.origin() / vectorBytes)]
                : operand.contributors();
    }
}
