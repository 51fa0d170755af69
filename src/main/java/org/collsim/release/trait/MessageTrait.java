package org.collsim.release.trait;

import org.collsim.release.Trait;
import org.collsim.release.Versions;

/** How releases differ in what their algorithms send, and in what those check first. */
public enum MessageTrait implements Trait {
    /** Messages were compared with a real install of this release. */
    MESSAGES_RECORDED("3.1.4, 4.0.5, 4.1.4, 4.1.6, 5.0.5, 5.0.11, 6.0.0"),
    /** The algorithms predate coll/base; collsim runs those of 3.1 in their place. */
    OLDER_THAN_MODELLED_MESSAGES("-3.0"),
    /** A two_proc algorithm returns an error on any other number of ranks. */
    TWO_PROC_CHECKS_SIZE("2.0.1-"),
    /** Alltoall and alltoallv accept MPI_IN_PLACE. */
    ALLTOALL_TAKES_IN_PLACE("1.7.3-"),
    /** An in-place alltoall(v) meets its peers by distance, not in rank order. */
    IN_PLACE_ALLTOALL_BY_DISTANCE("4.1.2-"),
    /** An in-place alltoallv sizes its spare block by a rank's own block, not by the largest. */
    IN_PLACE_SPARE_IS_OWN_BLOCK("4.1.2"),
    /** Bcast's scatter_allgather posts a relayed receive for the rest of the message, not for all of it. */
    BCAST_RELAY_POSTS_REMAINDER("4.0.0-4.0.3"),
    /** Linear_sync alltoall stores each of its first requests one slot too far. */
    LINEAR_SYNC_SHIFTS_REQUESTS("3.0-4.0.1"),
    /** Linear alltoallv posts nothing for a count of 0. */
    ALLTOALLV_LINEAR_SKIPS_ZERO_COUNTS("-3.0, 4.1.6-"),
    /** Both alltoallv algorithms post nothing for 0 bytes, and pairwise sends a rank's own block as a message. */
    ALLTOALLV_SKIPS_ZERO_BYTES("5.0.3-"),
    /** Rank 0 of the double ring computes -1 for its left neighbour, which is MPI_ANY_SOURCE. */
    DOUBLE_RING_CLOSES_WITH_ANY_SOURCE("-4.0.6, 4.1.0-4.1.1"),
    /** Binomial scatter serves the largest subtree first. */
    SCATTER_SERVES_LARGEST_FIRST("4.0-"),
    /** An inner rank of binomial scatter posts a receive for its subtree, not for all ranks. */
    SCATTER_POSTS_SUBTREE("4.0.6-4.0, 4.1.1-"),
    /** An inner rank of binomial scatter divides what it has received by its datatype's size. */
    SCATTER_DIVIDES_BY_TYPE_SIZE("4.0.0-4.0.5, 4.1.0"),
    /** Reduce_scatter_block looks out for a vector of more than 2^31-1 elements. */
    BLOCK_CHECKS_TOTAL_COUNT("4.1.3-"),
    /** Basic's gatherv and scatterv post nothing for a datatype of size 0. */
    BASIC_SKIPS_EMPTY_TYPES("5.0-"),
    /** The root of basic's gatherv posts all its receives at once. */
    GATHERV_POSTS_ALL("6.0-"),
    /** Rabenseifner's allreduce also runs with fewer elements than ranks. */
    RABENSEIFNER_TAKES_ANY_COUNT("6.0-"),
    /** The segmented ring multiplies ranks by elements per segment in 64 bits. */
    RING_PRODUCT_IS_WIDE("6.0-");

    private final Versions versions;

    MessageTrait(String versions) {
        this.versions = Versions.of(versions);
    }

    @Override
    public Versions versions() {
        return versions;
    }
}
