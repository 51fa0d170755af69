package org.collsim.catalogue;

import static org.collsim.catalogue.TunedAlgorithm.Knob.FANOUT;
import static org.collsim.catalogue.TunedAlgorithm.Knob.MAX_REQUESTS;
import static org.collsim.catalogue.TunedAlgorithm.Knob.SEGMENT_SIZE;
import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLGATHERV;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.ALLTOALLV;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.EXSCAN;
import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.mpi.Collective.REDUCE;
import static org.collsim.mpi.Collective.REDUCE_SCATTER;
import static org.collsim.mpi.Collective.REDUCE_SCATTER_BLOCK;
import static org.collsim.mpi.Collective.SCAN;
import static org.collsim.mpi.Collective.SCATTER;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.Versions;
import org.collsim.release.trait.SelectionTrait;

/** Every algorithm that a rule or a parameter can name: collective, id, enumerator name, releases and arguments. */
public enum TunedAlgorithm {
    ALLGATHER_LINEAR(ALLGATHER, 1, "linear", "-"),
    ALLGATHER_BRUCK(ALLGATHER, 2, "bruck", "-"),
    ALLGATHER_RECURSIVE_DOUBLING(ALLGATHER, 3, "recursive_doubling", "-"),
    ALLGATHER_RING(ALLGATHER, 4, "ring", "-"),
    ALLGATHER_NEIGHBOR(ALLGATHER, 5, "neighbor", "-"),
    ALLGATHER_TWO_PROC(ALLGATHER, 6, "two_proc", "-"),
    ALLGATHER_SPARBIT(ALLGATHER, 7, "sparbit", "5.0-"),
    ALLGATHER_DIRECT_MESSAGING(ALLGATHER, 8, "direct-messaging", "6.0-"),

    ALLGATHERV_DEFAULT(ALLGATHERV, 1, "default", "-"),
    ALLGATHERV_BRUCK(ALLGATHERV, 2, "bruck", "-"),
    ALLGATHERV_RING(ALLGATHERV, 3, "ring", "-"),
    ALLGATHERV_NEIGHBOR(ALLGATHERV, 4, "neighbor", "-"),
    ALLGATHERV_TWO_PROC(ALLGATHERV, 5, "two_proc", "-"),
    ALLGATHERV_SPARBIT(ALLGATHERV, 6, "sparbit", "5.0-"),

    ALLREDUCE_BASIC_LINEAR(ALLREDUCE, 1, "basic_linear", "-"),
    ALLREDUCE_NONOVERLAPPING(ALLREDUCE, 2, "nonoverlapping", "-"),
    ALLREDUCE_RECURSIVE_DOUBLING(ALLREDUCE, 3, "recursive_doubling", "-"),
    ALLREDUCE_RING(ALLREDUCE, 4, "ring", "-"),
    ALLREDUCE_SEGMENTED_RING(ALLREDUCE, 5, "segmented_ring", "-", SEGMENT_SIZE),
    ALLREDUCE_RABENSEIFNER(ALLREDUCE, 6, "rabenseifner", "4.0-"),
    ALLREDUCE_ALLGATHER_REDUCE(ALLREDUCE, 7, "allgather_reduce", "6.0-"),

    ALLTOALL_LINEAR(ALLTOALL, 1, "linear", "-"),
    ALLTOALL_PAIRWISE(ALLTOALL, 2, "pairwise", "-"),
    ALLTOALL_MODIFIED_BRUCK(ALLTOALL, 3, "modified_bruck", "-"),
    ALLTOALL_LINEAR_SYNC(ALLTOALL, 4, "linear_sync", "-", MAX_REQUESTS),
    ALLTOALL_TWO_PROC(ALLTOALL, 5, "two_proc", "-"),

    ALLTOALLV_BASIC_LINEAR(ALLTOALLV, 1, "basic_linear", "-"),
    ALLTOALLV_PAIRWISE(ALLTOALLV, 2, "pairwise", "-"),

    BARRIER_LINEAR(BARRIER, 1, "linear", "-"),
    BARRIER_DOUBLE_RING(BARRIER, 2, "double_ring", "-"),
    BARRIER_RECURSIVE_DOUBLING(BARRIER, 3, "recursive_doubling", "-"),
    BARRIER_BRUCK(BARRIER, 4, "bruck", "-"),
    BARRIER_TWO_PROC(BARRIER, 5, "two_proc", "-"),
    BARRIER_TREE(BARRIER, 6, "tree", "-"),

    BCAST_BASIC_LINEAR(BCAST, 1, "basic_linear", "-"),
    BCAST_CHAIN(BCAST, 2, "chain", "-", FANOUT, SEGMENT_SIZE),
    BCAST_PIPELINE(BCAST, 3, "pipeline", "-", SEGMENT_SIZE),
    BCAST_SPLIT_BINARY_TREE(BCAST, 4, "split_binary_tree", "-", SEGMENT_SIZE),
    BCAST_BINARY_TREE(BCAST, 5, "binary_tree", "-", SEGMENT_SIZE),
    BCAST_BINOMIAL(BCAST, 6, "binomial", "-", SEGMENT_SIZE),
    BCAST_KNOMIAL(BCAST, 7, "knomial", "4.0-", FANOUT, SEGMENT_SIZE),
    BCAST_SCATTER_ALLGATHER(BCAST, 8, "scatter_allgather", "4.0-", SEGMENT_SIZE),
    BCAST_SCATTER_ALLGATHER_RING(BCAST, 9, "scatter_allgather_ring", "4.0-", SEGMENT_SIZE),

    EXSCAN_LINEAR(EXSCAN, 1, "linear", "4.0-"),
    EXSCAN_RECURSIVE_DOUBLING(EXSCAN, 2, "recursive_doubling", "4.0-"),

    GATHER_BASIC_LINEAR(GATHER, 1, "basic_linear", "-"),
    GATHER_BINOMIAL(GATHER, 2, "binomial", "-"),
    GATHER_LINEAR_SYNC(GATHER, 3, "linear_sync", "-", SEGMENT_SIZE),

    REDUCE_LINEAR(REDUCE, 1, "linear", "-"),
    REDUCE_CHAIN(REDUCE, 2, "chain", "-", FANOUT, SEGMENT_SIZE, MAX_REQUESTS),
    REDUCE_PIPELINE(REDUCE, 3, "pipeline", "-", SEGMENT_SIZE, MAX_REQUESTS),
    REDUCE_BINARY(REDUCE, 4, "binary", "-", SEGMENT_SIZE, MAX_REQUESTS),
    REDUCE_BINOMIAL(REDUCE, 5, "binomial", "-", SEGMENT_SIZE, MAX_REQUESTS),
    REDUCE_IN_ORDER_BINARY(REDUCE, 6, "in-order_binary", "-", SEGMENT_SIZE, MAX_REQUESTS),
    REDUCE_RABENSEIFNER(REDUCE, 7, "rabenseifner", "4.0-"),
    REDUCE_KNOMIAL(REDUCE, 8, "knomial", "6.0-", FANOUT, SEGMENT_SIZE, MAX_REQUESTS),

    REDUCE_SCATTER_NON_OVERLAPPING(REDUCE_SCATTER, 1, "non-overlapping", "-"),
    REDUCE_SCATTER_RECURSIVE_HALVING(REDUCE_SCATTER, 2, "recursive_halving", "-"),
    REDUCE_SCATTER_RING(REDUCE_SCATTER, 3, "ring", "-"),
    REDUCE_SCATTER_BUTTERFLY(REDUCE_SCATTER, 4, "butterfly", "4.0-"),

    REDUCE_SCATTER_BLOCK_BASIC_LINEAR(REDUCE_SCATTER_BLOCK, 1, "basic_linear", "4.0-"),
    REDUCE_SCATTER_BLOCK_RECURSIVE_DOUBLING(REDUCE_SCATTER_BLOCK, 2, "recursive_doubling", "4.0-"),
    REDUCE_SCATTER_BLOCK_RECURSIVE_HALVING(REDUCE_SCATTER_BLOCK, 3, "recursive_halving", "4.0-"),
    REDUCE_SCATTER_BLOCK_BUTTERFLY(REDUCE_SCATTER_BLOCK, 4, "butterfly", "4.0-"),

    SCAN_LINEAR(SCAN, 1, "linear", "4.0-"),
    SCAN_RECURSIVE_DOUBLING(SCAN, 2, "recursive_doubling", "4.0-"),

    SCATTER_BASIC_LINEAR(SCATTER, 1, "basic_linear", "-"),
    SCATTER_BINOMIAL(SCATTER, 2, "binomial", "-"),
    SCATTER_LINEAR_NB(SCATTER, 3, "linear_nb", "4.1-", MAX_REQUESTS);

    private static final TunedAlgorithm[] ALL = values();

    private final Collective collective;
    private final int id;
    private final String enumerator;
    private final String releases;
    private final int knobBits;

    TunedAlgorithm(Collective collective, int id, String enumerator, String releases, Knob... knobs) {
        this.collective = collective;
        this.id = id;
        this.enumerator = enumerator;
        this.releases = releases;
        int bits = 0;
        for (Knob knob : knobs) {
            bits |= 1 << knob.ordinal();
        }
        knobBits = bits;
    }

    /** A collective's algorithms in any release, by id. */
    public static List<TunedAlgorithm> of(Collective collective) {
        List<TunedAlgorithm> found = new ArrayList<>();
        for (TunedAlgorithm algorithm : ALL) {
            if (algorithm.collective == collective) {
                found.add(algorithm);
            }
        }
        return found;
    }

    /** The algorithms that a release has for a collective, by id, which counts from 1 without gaps. */
    public static List<TunedAlgorithm> of(Release release, Collective collective) {
        List<TunedAlgorithm> found = of(collective);
        while (!found.isEmpty() && !found.getLast().existsIn(release)) {
            found.removeLast();
        }
        return found;
    }

    /** The algorithm that an id means in a release; 0 and ids out of range mean none. */
    public static Optional<TunedAlgorithm> byId(Release release, Collective collective, long id) {
        List<TunedAlgorithm> known = of(release, collective);
        return id >= 1 && id <= known.size() ? Optional.of(known.get((int) id - 1)) : Optional.empty();
    }

    /** The algorithm of that enumerator name, in any letter case, as Open MPI matches it. */
    public static Optional<TunedAlgorithm> byName(Release release, Collective collective, String name) {
        for (TunedAlgorithm algorithm : of(release, collective)) {
            if (algorithm.nameIn(release).equalsIgnoreCase(name)) {
                return Optional.of(algorithm);
            }
        }
        return Optional.empty();
    }

    /** Reads an id or a name that a person typed; anything else is an error that lists the choices. */
    public static TunedAlgorithm parse(Release release, Collective collective, String idOrName) {
        List<String> choices = new ArrayList<>();
        String typed = idOrName.strip().replace('-', '_');
        for (TunedAlgorithm algorithm : of(release, collective)) {
            if (typed.equals(Integer.toString(algorithm.id))
                    || typed.equalsIgnoreCase(algorithm.enumerator.replace('-', '_'))
                    || typed.equalsIgnoreCase(algorithm.nameIn(release).replace('-', '_'))) {
                return algorithm;
            }
            choices.add(algorithm.id + " " + algorithm.nameIn(release));
        }
        throw new InputException("Open MPI " + release + " has no " + collective + " algorithm '" + idOrName
                + "'; it has " + (choices.isEmpty() ? "none in tuned" : Words.list(choices, "and")));
    }

    public Collective collective() {
        return collective;
    }

    public int id() {
        return id;
    }

    /** The usual enumerator name; see {@link #nameIn} for the two that a release spells differently. */
    public String enumerator() {
        return enumerator;
    }

    /** The enumerator name as that release's {@code ompi_info} prints it. */
    public String nameIn(Release release) {
        if (this == ALLGATHER_BRUCK && release.has(SelectionTrait.BRUCK_TAKES_RADIX)) {
            return "bruck-k-fanout";
        }
        if (this == REDUCE_SCATTER_RECURSIVE_HALVING && release.has(SelectionTrait.HALVING_MISSPELT)) {
            return "recursive_halfing";
        }
        return enumerator;
    }

    public boolean existsIn(Release release) {
        return releases.equals("-") || release.has(Versions.of(releases));
    }

    /** Whether the algorithm's function is given that argument. The radix of a k-nomial tree counts as a fanout. */
    public boolean takes(Knob knob, Release release) {
        return (knobBits & (1 << knob.ordinal())) != 0
                || (this == ALLGATHER_BRUCK && knob == FANOUT && release.has(SelectionTrait.BRUCK_TAKES_RADIX));
    }

    /** Whether a rule's column reaches the algorithm; two arguments always come from a parameter instead. */
    public boolean takesFromRule(Knob knob, Release release) {
        return takes(knob, release) && !(this == BCAST_KNOMIAL && knob == FANOUT) && this != SCATTER_LINEAR_NB;
    }

    /** Whether it works on exactly two ranks and no other number. */
    public boolean isTwoProc() {
        return enumerator.equals("two_proc");
    }

    /** A tuning argument that an algorithm may be given: a column of a rule, or an MCA parameter. */
    public enum Knob {
        FANOUT("fanout"),
        SEGMENT_SIZE("segment size"),
        MAX_REQUESTS("max requests");

        private final String words;

        Knob(String words) {
            this.words = words;
        }

        @Override
        public String toString() {
            return words;
        }
    }
}
