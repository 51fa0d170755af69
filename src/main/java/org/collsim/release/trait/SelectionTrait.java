package org.collsim.release.trait;

import org.collsim.release.Trait;
import org.collsim.release.Versions;

/** How releases differ in reading rule files and parameters, and in choosing an algorithm. */
public enum SelectionTrait implements Trait {
    /** Numbers in a rule file are decimal and 32-bit, and so is the size that is looked up. */
    INT_RULES("-1.4"),
    /** There are 16 collective ids, with scan 13, scatter 14 and scatterv 15. */
    OLD_COLLECTIVE_IDS("-1.4"),
    /** Counts, ids and fanouts are cut to 32 bits before their sign is checked, and allocations are not checked. */
    CUTS_BEFORE_SIGN_CHECK("-4.0"),
    /** The reader knows the {@code rule-file-version-N} header and the fifth column. */
    VERSION_HEADER("4.1.8-4.1, 5.0.7-"),
    /** A rule file is tried as JSON first, and blocks and rules are matched as ranges. */
    JSON_RULES("6.0-"),
    /** A classic block covers the ranks from the previous block's size up to just below its own. */
    CLASSIC_BLOCKS_SHIFTED("6.0-"),

    /** Rules apply to {@code MPI_COMM_WORLD} only, and never to alltoallv, gather or scatter. */
    RULES_WORLD_ONLY("-1.3.3"),
    /** With dynamic rules on and no file loaded, every collective follows an uninitialised rule pointer. */
    STALE_RULE_POINTER("1.3.4-1.4.2"),
    /** A forced algorithm is consulted before the rule file. */
    FORCED_BEATS_RULES("5.0-"),

    /** Gather and scatter look up their count too, and allgatherv divides by the ranks. */
    LOOKUP_SIZES_OF_4_1("4.1-"),
    /** Counts are {@code size_t}, so multiplying them by the ranks does not wrap. */
    WIDE_COUNTS("6.0-"),
    /** The fixed decisions are bands of ranks and then of sizes. */
    BANDED_FIXED_DECISIONS("4.1-"),
    /** The fixed allgather and reduce decisions pass fanout 2 rather than 0. */
    FIXED_FANOUT_2("6.0-"),
    /** With {@code MPI_IN_PLACE}, the fixed allgather(v) and alltoall decisions use the receive type. */
    IN_PLACE_USES_RECV_TYPE("4.0.1-"),
    /** Alltoall returns at once for a type of size 0, as it does for count 0. */
    ALLTOALL_SKIPS_EMPTY_TYPE("3.1-"),
    /** {@code MPI_Reduce_scatter_block} exists. */
    HAS_REDUCE_SCATTER_BLOCK("3.1-"),
    /** Reduce_scatter_block returns at once for count 0. */
    REDUCE_SCATTER_BLOCK_SKIPS_ZERO("4.1-"),

    /** Parameters are plain C integers: {@code true}, algorithm names and k, m and g mean nothing. */
    PLAIN_INTEGER_PARAMETERS("-1.4"),
    /** A forced alltoall's max requests is {@code coll_tuned_init_max_requests} unless it is set above 1. */
    ALLTOALL_REQUESTS_DEFAULT_TO_128("-1.4"),
    /** The launcher is PRRTE rather than ORTE, and ranks tune files below the user's parameter file. */
    PRRTE_LAUNCHER("5.0-"),
    /** Allgather 2 is a k-ary Bruck, whose radix is the fanout. */
    BRUCK_TAKES_RADIX("6.0-"),
    /** The enumerator of reduce_scatter 2 is spelt recursive_halfing. */
    HALVING_MISSPELT("3.1"),

    /** A build can have GPU support. */
    GPU_SUPPORT("3.1-"),
    /** The {@code accelerator} framework recognises GPU pointers, and {@code opal_cuda_support} no longer matters. */
    ACCELERATOR_FRAMEWORK("5.0-"),
    /** Coll/cuda is named accelerator, and also copies reduce_scatter and small bcasts, allgathers and alltoalls. */
    COLL_ACCELERATOR("6.0-"),
    /** In place, coll/cuda copies only the first block of a reduce_scatter_block's operand. */
    GPU_COPY_TOO_SHORT("-5.0.10"),
    /** Han changed much between this release's candidates; in rc10 its allreduce corrupts data. */
    HAN_BROKEN_IN_PRERELEASES("5.0.0"),

    /** {@code MPI_Init} insists on a component for the non-blocking collectives. */
    NEEDS_LIBNBC("3.1-"),
    /** UCC fails to start, with a message, unless basic and libnbc are below it. */
    UCC_COMPLAINS_IF_FIRST("-5.0.6"),
    /** UCC has persistent collectives. */
    UCC_TAKES_PERSISTENT("6.0-"),
    /** Of equal priorities, tuned's beats han's and UCC's beats all. This follows the build's load order; seen on 5.0.11 and not on 5.0.5. */
    TUNED_WINS_TIES("5.0.11-5.0");

    private final Versions versions;

    SelectionTrait(String versions) {
        this.versions = Versions.of(versions);
    }

    @Override
    public Versions versions() {
        return versions;
    }
}
