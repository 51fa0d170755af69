package org.collsim.mpi;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;

/** MPI's 17 collectives on an ordinary intracommunicator. {@link #toString()} is Open MPI's spelling. */
public enum Collective {
    ALLGATHER,
    ALLGATHERV,
    ALLREDUCE,
    ALLTOALL,
    ALLTOALLV,
    ALLTOALLW,
    BARRIER,
    BCAST,
    EXSCAN,
    GATHER,
    GATHERV,
    REDUCE,
    REDUCE_SCATTER,
    REDUCE_SCATTER_BLOCK,
    SCAN,
    SCATTER,
    SCATTERV;

    /** In alphabetical order. */
    public static final List<Collective> ALL = List.of(values());

    private static final Map<String, Collective> BY_NAME = new HashMap<>();

    static {
        for (Collective collective : values()) {
            BY_NAME.put(collective.label, collective);
            BY_NAME.put(collective.label.replace("_", ""), collective);
        }
    }

    private final String label = name().toLowerCase(Locale.ROOT);

    /** Finds a collective in any usual spelling: {@code bcast}, {@code MPI_Bcast}, {@code reduce-scatter}. */
    public static Optional<Collective> find(String name) {
        Collective exact = BY_NAME.get(name);
        if (exact != null) {
            return Optional.of(exact);
        }
        String plain = name.strip().toLowerCase(Locale.ROOT).replaceAll("^mpi_|[-_ ]", "");
        return Optional.ofNullable(BY_NAME.get(plain.equals("broadcast") ? "bcast" : plain));
    }

    /** Finds the collective whose non-blocking form has that name, such as {@code ibcast} or {@code MPI_Ibcast}. */
    public static Optional<Collective> findNonBlocking(String name) {
        String plain = name.strip().toLowerCase(Locale.ROOT).replaceFirst("^mpi_", "");
        return plain.startsWith("i") ? find(plain.substring(1)) : Optional.empty();
    }

    /** As {@link #find}, but an unknown name is an error that lists the known ones. */
    public static Collective parse(String name) {
        return find(name)
                .orElseThrow(() -> new InputException("there is no collective '" + name + "'; choose from "
                        + Words.list(Arrays.asList(values()), "and")));
    }

    /** Whether the call names a root. */
    public boolean isRooted() {
        return this == BCAST || this == REDUCE || gathers() || scatters();
    }

    /** Whether it is gather or gatherv. */
    public boolean gathers() {
        return this == GATHER || this == GATHERV;
    }

    /** Whether it is scatter or scatterv. */
    public boolean scatters() {
        return this == SCATTER || this == SCATTERV;
    }

    /** Whether it is alltoall, alltoallv or alltoallw. */
    public boolean exchanges() {
        return this == ALLTOALL || this == ALLTOALLV || this == ALLTOALLW;
    }

    /** Whether coll/tuned has algorithms for it. No rule file affects the other three. */
    public boolean isTunable() {
        return this != ALLTOALLW && this != GATHERV && this != SCATTERV;
    }

    /** Whether the call takes an operation, which may be non-commutative. */
    public boolean isReduction() {
        return switch (this) {
            case ALLREDUCE, EXSCAN, REDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK, SCAN -> true;
            default -> false;
        };
    }

    public boolean isReduceScatter() {
        return this == REDUCE_SCATTER || this == REDUCE_SCATTER_BLOCK;
    }

    /** Whether the call takes an array of counts. */
    public boolean takesCounts() {
        return this == ALLGATHERV || this == ALLTOALLV || this == REDUCE_SCATTER || !isTunable();
    }

    /** Whether the call has a count and a type for sending and others for receiving. */
    public boolean hasTwoSides() {
        return !isReduction() && this != BARRIER && this != BCAST;
    }

    /** Whether the count is that of one rank's block, rather than of the whole vector. */
    public boolean hasBlockPerRank() {
        return hasTwoSides() || this == REDUCE_SCATTER || this == REDUCE_SCATTER_BLOCK;
    }

    /** Whether {@code MPI_IN_PLACE} is legal. */
    public boolean allowsInPlace() {
        return this != BARRIER && this != BCAST;
    }

    @Override
    public String toString() {
        return label;
    }
}
