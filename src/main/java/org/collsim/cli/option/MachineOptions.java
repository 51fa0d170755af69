package org.collsim.cli.option;

import org.collsim.io.InputException;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.MachineFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which machine to simulate. */
public final class MachineOptions {
    @Option(
            names = "--machine",
            paramLabel = "FILE",
            description =
                    "A machine file, or a built-in illustrative one: infiniband (default), ethernet, workstation.")
    private @Nullable String file;

    @Option(names = "--skew", paramLabel = "NS", description = "Ranks start at random times up to this.")
    private @Nullable Long skewNanos;

    @Option(names = "--seed", paramLabel = "N", description = "Decides those times.")
    private @Nullable Long seed;

    /** The machine with what the options override. */
    public Machine machine(LayoutOptions layout) {
        if (skewNanos != null && skewNanos < 0) {
            throw new InputException("--skew cannot be negative");
        }
        Machine machine = find(file);
        return layout.applyTo(machine)
                .withSkew(new Machine.Skew(
                        skewNanos == null ? machine.skew().maxNanos() : skewNanos,
                        seed == null ? machine.skew().seed() : seed));
    }

    public boolean namesMachine() {
        return file != null;
    }

    /** The standard machine if none is named. */
    public static Machine find(@Nullable String name) {
        return name == null ? MachineFile.standard() : MachineFile.find(name);
    }
}
