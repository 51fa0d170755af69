package org.collsim.report;

import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.TOTAL_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES_TIMES_RANKS;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.io.text.Json;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Region;
import org.collsim.select.RegionWords;
import org.jspecify.annotations.Nullable;

/** A region for a program: its ranks, its other bounds if it has any, and its smallest call. */
record RegionView(
        Collective collective,
        String region,
        Bounds ranks,
        Map<?, ?> sizeFields,
        Optional<Boolean> commutative,
        Optional<List<String>> conditions,
        CallView example) {
    private static final List<Measure> SIZES =
            List.of(BLOCK_BYTES, TOTAL_BYTES, COUNT, TYPE_BYTES, TYPE_BYTES_TIMES_RANKS);

    /** Both ends are included, and {@code max} is null if there is no end. */
    record Bounds(long min, @Nullable Long max) {
        static Bounds of(Interval sizes) {
            return new Bounds(sizes.min(), sizes.isEndless() ? null : sizes.max());
        }

        static Bounds ofRanks(Interval ranks) {
            return new Bounds(ranks.min(), ranks.reachesIntLimit() ? null : ranks.max());
        }
    }

    static RegionView of(Region region) {

        return new RegionView(
                region.collective(),
                region.toString(),
                Bounds.ofRanks(region.ranks()),
                Json.object(
                        SIZES.stream().filter(region::limits).toList(),
                        Words::lowerCase,
                        size -> Bounds.of(region.interval(size))),
                Json.when(
                        region.limits(COMMUTATIVE), region.interval(COMMUTATIVE).contains(1)),
                Json.unlessEmpty(
                        region.conditions().stream().map(RegionWords::condition).toList()),
                CallView.of(region.smallestCall().orElseThrow()));
    }
}
