package org.collsim.sim.time;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Which algorithms are timed for a call. An argument that is null is left as Open MPI would force it.
 *
 * @param algorithm the only one: an id, a name, or {@code selected}; null for the selection and all others
 * @param exact whether every message is simulated, also in a loop that has reached a steady state
 */
public record Contenders(
        @Nullable String algorithm,
        @Nullable Integer fanout,
        @Nullable Integer segmentBytes,
        @Nullable Integer maxRequests,
        boolean exact) {
    public static final Contenders ALL = new Contenders(null, null, null, null);
    public static final Contenders SELECTED = new Contenders("selected", null, null, null);

    public Contenders(
            @Nullable String algorithm,
            @Nullable Integer fanout,
            @Nullable Integer segmentBytes,
            @Nullable Integer maxRequests) {
        this(algorithm, fanout, segmentBytes, maxRequests, false);
    }

    /** Whether what Open MPI would select is among them. */
    public boolean includeSelection() {
        return algorithm == null || algorithm.equalsIgnoreCase(SELECTED.algorithm);
    }

    /** Those of tuned that are timed whatever would be selected. */
    public List<Choice> forced(Configuration configuration, Collective collective) {
        Release release = configuration.release();
        List<TunedAlgorithm> named = algorithm == null
                ? TunedAlgorithm.of(release, collective)
                : includeSelection() ? List.of() : List.of(TunedAlgorithm.parse(release, collective, algorithm));
        return named.stream()
                .map(configuration.tuned()::forcedChoice)
                .map(usual -> Choice.of(
                        release,
                        usual.algorithm(),
                        requireNonNullElse(fanout, usual.fanout()),
                        requireNonNullElse(segmentBytes, usual.segmentBytes()),
                        requireNonNullElse(maxRequests, usual.maxRequests())))
                .toList();
    }
}
