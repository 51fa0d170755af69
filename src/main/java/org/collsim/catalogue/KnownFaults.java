package org.collsim.catalogue;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.mpi.Call;
import org.collsim.release.Release;

/** Looks up the {@link TunedFault}s of all tables. */
final class KnownFaults {
    static final List<TunedFault> ALL = Stream.<TunedFault[]>of(
                    FixedFault.values(), DatatypeFault.values(), Overflow.values())
            .flatMap(Stream::of)
            .toList();

    private static final Map<TunedAlgorithm, List<TunedFault>> BY_ALGORITHM = new EnumMap<>(TunedAlgorithm.class);

    static {
        ALL.forEach(fault -> fault.algorithms()
                .forEach(algorithm -> BY_ALGORITHM
                        .computeIfAbsent(algorithm, _ -> new ArrayList<>())
                        .add(fault)));
    }

    private KnownFaults() {}

    /** The first fault that strikes when that algorithm runs the call. */
    static Optional<AlgorithmFailure> strike(Release release, Choice executed, Call call) {
        for (TunedFault fault : BY_ALGORITHM.getOrDefault(executed.algorithm(), List.of())) {
            if (fault.strikes(release, executed, call)) {
                return Optional.of(fault.failure());
            }
        }
        return Optional.empty();
    }
}
