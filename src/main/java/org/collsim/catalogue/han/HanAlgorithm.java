package org.collsim.catalogue.han;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.collsim.mpi.Collective;
import org.collsim.release.HanTrait;
import org.collsim.release.Release;

/** The ways in which han serves a call. {@link #toString()} is Open MPI's spelling. */
public enum HanAlgorithm {
    /** Pipelines bcast, reduce and allreduce in segments. */
    INTRA,
    /** One blocking call for each level. */
    SIMPLE,
    /** Gives the whole call to tuned, or else to basic. */
    REPRODUCIBLE;

    /** A collective's algorithms, by id from 1; none if han does not split it in that release. */
    public static List<HanAlgorithm> of(Release release, Collective collective) {
        boolean later = release.has(HanTrait.HAS_BARRIER);
        return !release.has(HanTrait.HAS_HAN)
                ? List.of()
                : switch (collective) {
                    case BARRIER -> later ? List.of(SIMPLE) : List.of();
                    case SCATTER -> later ? List.of(INTRA, SIMPLE) : List.of(INTRA);
                    case ALLGATHER, BCAST, GATHER -> List.of(INTRA, SIMPLE);
                    case ALLREDUCE, REDUCE -> List.of(INTRA, SIMPLE, REPRODUCIBLE);
                    default -> List.of();
                };
    }

    /** The names that a parameter or an {@code @} may give for a collective, by id. */
    public static List<String> enumerators(Release release, String collective) {
        List<String> names = new ArrayList<>(List.of("default"));
        Collective.find(collective).ifPresent(known -> of(release, known).forEach(each -> names.add(each.toString())));
        if (release.has(HanTrait.EXTENDED) && collective.matches("alltoallv?|gatherv|scatterv")) {
            names.add(collective.startsWith("alltoall") ? "smsc" : "intra");
        }
        return names;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
