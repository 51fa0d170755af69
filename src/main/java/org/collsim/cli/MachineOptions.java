package org.collsim.cli;

import org.collsim.io.InputException;
import org.collsim.mpi.Layout;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.MachineFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which machine to simulate. */
final class MachineOptions {
    @Option(
            names = "--machine",
            paramLabel = "FILE",
            description =
                    "A machine file, or a built-in illustrative one: infiniband (default), ethernet, workstation.")
    private @Nullable String file;

    @Option(names = "--map-by", paramLabel = "core|node", description = "How ranks are dealt to nodes, as for mpirun.")
    private Machine.@Nullable Mapping mapping;

    @Option(names = "--skew", paramLabel = "NS", description = "Ranks start at random times up to this.")
    private @Nullable Long skewNanos;

    @Option(names = "--seed", paramLabel = "N", description = "Decides those times.")
    private @Nullable Long seed;

    /** The machine with what the options override; a known layout overrides its ranks per node. */
    Machine machine(Layout layout) {
        if (skewNanos != null && skewNanos < 0) {
            throw new InputException("--skew cannot be negative");
        }
        Machine machine = file == null ? MachineFile.standard() : MachineFile.find(file);
        return machine.withLayout(
                        layout.isKnown() ? layout.ranksPerNode() : machine.ranksPerNode(),
                        mapping == null ? machine.mapping() : mapping)
                .withSkew(new Machine.Skew(
                        skewNanos == null ? machine.skew().maxNanos() : skewNanos,
                        seed == null ? machine.skew().seed() : seed));
    }

    boolean namesMachine() {
        return file != null;
    }
}
