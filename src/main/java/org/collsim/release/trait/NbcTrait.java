package org.collsim.release.trait;

import org.collsim.release.Trait;
import org.collsim.release.Versions;

/** How releases differ in their non-blocking collectives. */
public enum NbcTrait implements Trait {
    /** The {@code coll_libnbc_i*_algorithm} parameters, which came with knomial, rabenseifner and recursive_doubling. */
    HAS_ALGORITHM_PARAMETERS("4.1-"),
    /** MPI_Ibcast returns at once for one rank or a count of 0, and MPI_Ireduce_scatter_block for a count of 0. */
    IBCAST_RETURNS_EARLY("4.1-"),
    /** Iscan posts nothing for a count of 0. */
    ISCAN_SKIPS_ZERO("4.1-"),
    /** The ring's blocks differ by one element at most; before, they were full until the vector ran out. */
    RING_BALANCES_BLOCKS("4.0.7-4.0, 4.1.2-"),
    /** With MPI_IN_PLACE the ring receives into a spare buffer, not over its own operand. */
    RING_TAKES_IN_PLACE("4.0.7-4.0, 4.1.2-"),
    /** Iallreduce's ring, ireduce's chain and iallgather all work out offsets in 64 bits. */
    OFFSETS_ARE_WIDE("4.1.4-");

    private final Versions versions;

    NbcTrait(String versions) {
        this.versions = Versions.of(versions);
    }

    @Override
    public Versions versions() {
        return versions;
    }
}
