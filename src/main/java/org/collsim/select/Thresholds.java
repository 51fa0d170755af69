package org.collsim.select;

import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.COUNT;

import java.util.function.BiPredicate;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.select.Decision.Reading;

/** The branches of libnbc's and basic's decisions, in which each rank goes by its own arguments. */
final class Thresholds {
    /** The first number that does not fit in an {@code int}. */
    static final long PAST_INT = 1L << 31;

    private Thresholds() {}

    static Decision below(Measure measure, long limit, Decision then, Decision otherwise) {
        return new Decision.Fork(new Condition.Limit(measure, limit, true), new OwnMeasure(measure), then, otherwise);
    }

    /** Whether the counts of all blocks add up to an {@code int}, as they do in every call of a region. */
    static Decision totalCountFits(Decision then, Decision otherwise) {
        return new Decision.Fork(new Condition.Limit(COUNT, PAST_INT, true), Call::sumOfRecvCounts, then, otherwise);
    }

    private record OwnMeasure(Measure measure) implements Reading {
        @Override
        public long of(Call call, int rank) {
            Arguments own = call.arguments(rank);
            return switch (measure) {
                case COUNT -> own.recvCount();
                case BLOCK_BYTES -> own.recvBytes();
                case TOTAL_BYTES -> Measure.times(call.sumOfRecvCounts(rank), own.recvTypeBytes());
                default -> measure.of(call);
            };
        }
    }

    /** One way for a non-commutative operation and for the calls that a test picks out, which must lie in no region; else the other. */
    static Decision unless(BiPredicate<Call, Integer> unusual, Decision then, Decision otherwise) {
        return new Decision.Fork(
                Condition.NON_COMMUTATIVE,
                (call, rank) -> unusual.test(call, rank) ? 0 : COMMUTATIVE.of(call),
                then,
                otherwise);
    }
}
