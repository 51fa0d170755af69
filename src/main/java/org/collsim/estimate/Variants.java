package org.collsim.estimate;

import java.util.ArrayList;
import java.util.List;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;

/** The algorithms, with the arguments that are worth trying, which a rule of a release can name. */
public final class Variants {
    /** Unsegmented; below the usual eager limits; and large enough to hide a rendezvous. */
    private static final List<Integer> SEGMENT_BYTES = List.of(0, 8 << 10, 64 << 10);

    private static final List<Integer> FANOUTS = List.of(2, 4);
    private static final List<Integer> MAX_REQUESTS = List.of(0, 8);

    private Variants() {}

    /** Every algorithm that works on that many ranks, for messages up to that size. */
    public static List<Choice> of(TunedParameters parameters, Collective collective, int ranks, long maxBytes) {
        Release release = parameters.parameters().release();
        List<Choice> choices = new ArrayList<>();
        for (TunedAlgorithm algorithm : TunedAlgorithm.of(release, collective)) {
            if (algorithm.isTwoProc() && ranks != 2) {
                continue;
            }
            for (int fanout : fanouts(release, algorithm, ranks)) {
                for (int segment : segments(algorithm, ranks, maxBytes)) {
                    for (int requests : requests(release, algorithm, ranks)) {
                        choices.add(parameters.choice(algorithm, fanout, segment, requests));
                    }
                }
            }
        }
        return choices.stream().distinct().toList();
    }

    private static List<Integer> fanouts(Release release, TunedAlgorithm algorithm, int ranks) {
        // With no more ranks than that, every fanout gives the same flat tree.
        boolean matters = algorithm.takesFromRule(Knob.FANOUT, release) && ranks > 3;
        return matters ? FANOUTS : FANOUTS.subList(1, 2);
    }

    private static List<Integer> segments(TunedAlgorithm algorithm, int ranks, long maxBytes) {
        return switch (algorithm) {
            // They are given a segment size, and do not use it.
            case BCAST_SCATTER_ALLGATHER, BCAST_SCATTER_ALLGATHER_RING -> List.of(0);
            // Unsegmented it is the ring, and so it is below one segment for each rank.
            case ALLREDUCE_SEGMENTED_RING ->
                SEGMENT_BYTES.subList(1, (long) SEGMENT_BYTES.get(2) * ranks <= maxBytes ? 3 : 2);
            default -> SEGMENT_BYTES.stream().filter(bytes -> bytes < maxBytes).toList();
        };
    }

    private static List<Integer> requests(Release release, TunedAlgorithm algorithm, int ranks) {
        boolean matters = algorithm == TunedAlgorithm.ALLTOALL_LINEAR_SYNC
                && release.has(SelectionTrait.VERSION_HEADER)
                && ranks > MAX_REQUESTS.get(1) + 1;
        return matters ? MAX_REQUESTS : MAX_REQUESTS.subList(0, 1);
    }
}
