package org.collsim.profile;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Region;

/**
 * Calls of one kind and size, or those of one of mpiP's buckets.
 *
 * @param samples the calls that stand for these in equal parts: just one where the profile is exact
 * @param bucket the calls that these may be, where the profile is not exact
 * @param kinds the ways of making the call that the profile does not rule out
 * @param calls how many a rank makes
 * @param totalMicros what a rank spends in all of them
 */
public record ProfiledCalls(
        List<Call> samples, Optional<Region> bucket, Set<CallKind> kinds, long calls, OptionalDouble totalMicros) {

    /** A typical one. */
    public Call call() {
        return samples.get(samples.size() / 2);
    }

    public Region region() {
        return bucket.orElseGet(() -> like(call(), Interval.of(call().commSize())));
    }

    /** The calls that differ from this one at most in their number of ranks. */
    static Region like(Call call, Interval ranks) {
        Region region = Region.all(call.collective()).narrow(Measure.RANKS, ranks);
        for (Measure measure : List.of(Measure.COMMUTATIVE, Measure.COUNT, Measure.TYPE_BYTES)) {
            region = region.narrow(measure, Interval.of(measure.of(call)));
        }
        return region;
    }
}
