package org.collsim.plan;

import java.util.List;
import org.collsim.io.text.Sizes;
import org.collsim.mpi.Collective;
import org.collsim.timings.TimedChoice;

/**
 * The runs whose times are compared with each other, and which therefore share an allocation.
 *
 * @param candidates the default comes first
 * @param minBytes the first size, from which the others double; 0 for barrier
 * @param weights how much each size matters; 1 each without a profile
 */
public record Task(
        Collective collective,
        int ranks,
        int nodes,
        List<TimedChoice> candidates,
        long minBytes,
        List<Double> weights) {
    public Task {
        candidates = List.copyOf(candidates);
        weights = List.copyOf(weights);
    }

    int sizes() {
        return weights.size();
    }

    long bytes(int size) {
        return minBytes << size;
    }

    /** The position of the largest size that is not above these bytes; it may lie outside the task. */
    int sizeOf(long bytes) {
        return Sizes.log2(bytes) - Sizes.log2(minBytes);
    }
}
