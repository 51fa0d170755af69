package org.collsim.tune.search;

import java.util.Optional;
import java.util.function.Predicate;
import org.collsim.estimate.TimeModel;
import org.collsim.mpi.Collective;
import org.collsim.rules.Block;
import org.collsim.rules.RuleFile;
import org.collsim.timings.TimedCell;

/**
 * The file that rules are sought for, and how far they may go beyond the timings.
 *
 * @param old the file that is being updated
 * @param profiled whether only an application's calls are to be served
 * @param han for han's file, which calls it may hand to tuned
 */
record RuleExtent(Optional<RuleFile> old, boolean profiled, Optional<Predicate<TimedCell>> han) {
    /** Rank counts within this factor of each other speak for those between them. */
    private static final int MAX_GAP = 4;

    /** One element of the usual types. */
    private static final long ELEMENT_BYTES = 8;

    static boolean areClose(int ranks, int otherRanks) {
        return Math.max(ranks, otherRanks) <= (long) MAX_GAP * Math.min(ranks, otherRanks);
    }

    RuleExtent ofHan(Predicate<TimedCell> mayHandOn) {
        return new RuleExtent(old, profiled, Optional.of(mayHandOn));
    }

    /** Whether the rules for the smallest size that was timed also serve all below it. */
    boolean goesDown(long bytes, boolean thresholds) {
        return (profiled && !thresholds)
                || bytes <= (isNarrow() && thresholds ? ELEMENT_BYTES : TimeModel.LATENCY_BYTES);
    }

    boolean goesUp(long bytes, boolean thresholds) {
        return (profiled && !thresholds) || (bytes >= TimeModel.BANDWIDTH_BYTES && !(isNarrow() && thresholds));
    }

    /** The first rank count that the rules for a measured one do not serve, given the next measured one or 0. */
    int endRanks(Collective collective, int ranks, int next) {
        int end = next > 0 && areClose(ranks, next) ? next : isNarrow() ? ranks + 1 : 2 * ranks;
        // A site's block for other rank counts was made for them, and these timings say nothing against it.
        return old.flatMap(file -> file.section(collective)).stream()
                .flatMap(section -> section.blocks().stream())
                .map(Block::minRanks)
                .filter(start -> start > ranks)
                .reduce(end, Math::min);
    }

    /** What the rules are compared with, as in {@code 60% of the default's time}. */
    String rival() {
        return han.isPresent() ? "han's usual" : old.isPresent() ? "the former" : "the default's";
    }

    private boolean isNarrow() {
        return profiled || old.isPresent();
    }

    /** Whether an application makes no call for so long between two sizes that rules should leave those alone. */
    static boolean leavesGap(long bytes, long nextBytes) {
        return nextBytes > MAX_GAP * bytes;
    }
}
