package org.collsim.select;

import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.mpi.Outcome.OK;

import java.util.Optional;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.mca.Parameters;
import org.collsim.mca.syntax.ComponentList;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;

/**
 * What Open MPI does with buffers in GPU memory, from its source code. Messages and local copies can handle them. A
 * reduction's operation runs on the CPU and cannot, so the data must be copied to the host first.
 */
final class GpuBuffers {
    private GpuBuffers() {}

    /** The component that copies calls through the host. */
    public static String component(Release release) {
        return release.has(SelectionTrait.COLL_ACCELERATOR) ? "accelerator" : "cuda";
    }

    /** False if the build or a parameter suggests that Open MPI takes a GPU pointer for a host pointer. */
    static boolean areRecognised(Parameters parameters) {
        Release release = parameters.release();
        String name = release.has(SelectionTrait.ACCELERATOR_FRAMEWORK) ? "accelerator" : "opal_cuda_support";
        ComponentList devices = ComponentList.parse(parameters.text(name));
        return release.has(SelectionTrait.GPU_SUPPORT)
                && parameters
                        .built("coll")
                        .map(all -> all.contains(component(release)))
                        .orElse(true)
                && (name.equals("accelerator")
                        ? devices.allows("cuda") || devices.allows("rocm") || devices.allows("ze")
                        : parameters.find(name).isEmpty() || parameters.flag(name));
    }

    /** Whether that component copies such a call, if it gets it. */
    static boolean areCopied(Parameters parameters, Call call) {
        Collective collective = call.collective();
        boolean extended = parameters.release().has(SelectionTrait.COLL_ACCELERATOR);
        return switch (collective) {
            case BCAST, ALLGATHER, ALLTOALL ->
                extended
                        && call.rootArguments().sendBytes()
                                <= parameters.integer(
                                        "coll_accelerator_" + collective + "_thresh",
                                        collective == BCAST ? 256 : 65536);
            case REDUCE_SCATTER -> extended;
            default -> collective.isReduction();
        };
    }

    /**
     * How a reduction that nothing has copied ends: it crashes if the operation gets a pointer into the user's buffers.
     *
     * @param algorithm one that applies the operation itself; empty for libnbc's two reduce_scatters
     * @param nested whether it is a sub-call, whose result may go to a host buffer of its caller's
     */
    static Outcome ofOperation(Release release, Call call, Optional<SelectedAlgorithm> algorithm, boolean nested) {
        String name = algorithm.map(each -> each.nameIn(release)).orElse("");
        return switch (call.collective()) {
            // The blocking algorithms all work on host copies of their own.
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> call.blocking() ? OK : CRASH;
            // On fewer ranks, no rank combines anything with its result.
            case EXSCAN -> call.commSize() < (name.equals("linear") ? 3 : 4) ? OK : CRASH;
            // In the other cases it depends on the root's place in the tree.
            case REDUCE ->
                (name.equals("linear") && call.root() < call.commSize() - 1)
                                || (call.commutative()
                                        && !call.rootArguments().inPlace()
                                        && !(nested && name.matches("linear|rabenseifner")))
                        ? CRASH
                        : Outcome.UNKNOWN;
            default -> name.equals("allgather_reduce") ? OK : CRASH;
        };
    }
}
