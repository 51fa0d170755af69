package org.collsim.rules.ids;

import static org.collsim.mpi.Collective.ALLTOALLV;
import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.mpi.Collective.SCATTER;

import java.util.List;
import java.util.Optional;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;

/** The ids by which rule files name collectives, including those that load but are never used. */
public final class CollectiveIds {
    private static final List<String> NAMES = List.of(("allgather allgatherv allreduce alltoall alltoallv alltoallw"
                    + " barrier bcast exscan gather gatherv reduce reduce_scatter reduce_scatter_block scan scatter"
                    + " scatterv neighbor_allgather neighbor_allgatherv neighbor_alltoall neighbor_alltoallv"
                    + " neighbor_alltoallw")
            .split(" ", -1));

    private static final List<String> OLD_NAMES = NAMES.stream()
            .filter(name -> !name.matches("reduce_scatter_block|neighbor_.*"))
            .toList();

    private CollectiveIds() {}

    /** The names, by id. */
    public static List<String> names(Release release) {
        return release.has(SelectionTrait.OLD_COLLECTIVE_IDS) ? OLD_NAMES : NAMES;
    }

    /** A collective's id, or -1 if the release has none for it. */
    public static int of(Release release, Collective collective) {
        return names(release).indexOf(collective.toString());
    }

    /** The collective of an id, if that release's tuned ever consults its rules. */
    public static Optional<Collective> consulted(Release release, int id) {
        return Collective.find(names(release).get(id))
                .filter(collective -> !TunedAlgorithm.of(release, collective).isEmpty())
                .filter(collective -> !(release.has(SelectionTrait.RULES_WORLD_ONLY)
                        && List.of(ALLTOALLV, GATHER, SCATTER).contains(collective)));
    }
}
