package org.collsim.cli.console;

import org.collsim.tune.calibrate.Phases;
import org.jspecify.annotations.Nullable;

/** Shows a {@link Progress} bar for each phase of a job in turn. */
public final class PhaseBar implements Phases, AutoCloseable {
    private final Console console;
    private String current = "";
    private @Nullable Progress bar;

    public PhaseBar(Console console) {
        this.console = console;
    }

    @Override
    public synchronized void update(String phase, long done, long total) {
        if (bar == null || !phase.equals(current)) {
            close();
            current = phase;
            bar = new Progress(console, phase);
        }
        bar.accept((double) done / Math.max(1, total));
    }

    @Override
    public synchronized void close() {
        if (bar != null) {
            bar.close();
        }
    }
}
