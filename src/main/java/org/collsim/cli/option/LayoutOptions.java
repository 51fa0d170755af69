package org.collsim.cli.option;

import org.collsim.io.InputException;
import org.collsim.mpi.Layout;
import org.collsim.sim.machine.Machine;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where the ranks are. */
public final class LayoutOptions {
    @Option(names = "--ppn", paramLabel = "N", description = "Ranks per node.")
    private @Nullable Integer ranksPerNode;

    @Option(names = "--map-by", paramLabel = "core|node", description = "How ranks are dealt to nodes, as for mpirun.")
    private Machine.@Nullable Mapping mapping;

    @Option(
            names = "--layout",
            paramLabel = "NODES",
            description = "Instead: each rank's node, as in aabb, or each node's ranks, as in 128,128,64.")
    private @Nullable String listed;

    @Option(
            names = "--created-comm",
            description = "The communicator is not MPI_COMM_WORLD. This matters to the one-per-node blocks of 6.0.")
    private boolean created;

    private @Nullable Layout parsed;

    public Layout layout() {
        if (listed != null && (ranksPerNode != null || mapping != null)) {
            throw new InputException("--layout stands instead of --ppn and --map-by");
        }
        if (ranksPerNode != null && ranksPerNode < 1) {
            throw new InputException("--ppn is at least 1, not " + ranksPerNode);
        }
        if (parsed == null) {
            parsed = listed != null
                    ? Layout.parse(listed)
                    : ranksPerNode == null
                            ? Layout.UNKNOWN
                            : mapping == Machine.Mapping.NODE ? Layout.byNode(ranksPerNode) : new Layout(ranksPerNode);
        }
        return created ? parsed.created() : parsed;
    }

    /** A machine fills in what the options leave out. */
    public Machine applyTo(Machine machine) {
        return machine.withLayout(
                layout().isKnown() ? layout().ranksPerNode() : machine.ranksPerNode(),
                mapping == null ? machine.mapping() : mapping);
    }
}
