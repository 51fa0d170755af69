package org.collsim.cli.console;

import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.collsim.io.ProgressListener;
import org.jspecify.annotations.Nullable;

/**
 * A progress bar on standard error, which takes the fraction that is done from any thread. It shows only on a terminal
 * and only once the work has proved slow, and closing it wipes it.
 */
public final class Progress implements ProgressListener, AutoCloseable {
    private static final long PATIENCE_NANOS = 400_000_000;
    private static final int STEPS = 1000;
    private static final int COLUMNS = 72;
    private static final int REDRAW_MILLIS = 200;

    private final Console console;
    private final long patienceNanos;
    private String task;
    private long showAtNanos;
    private @Nullable ProgressBar bar;

    public Progress(Console console) {
        this(console, "working");
    }

    /** The task is a word such as {@code simulating}. */
    public Progress(Console console, String task) {
        this(console, task, PATIENCE_NANOS);
    }

    public Progress(Console console, String task, long patienceNanos) {
        this.console = console;
        this.task = task;
        this.patienceNanos = patienceNanos;
        showAtNanos = System.nanoTime() + patienceNanos;
    }

    @Override
    public synchronized Progress phase(String name) {
        close();
        task = name;
        showAtNanos = System.nanoTime() + patienceNanos;
        return this;
    }

    @Override
    public synchronized void accept(double fraction) {
        if (bar == null && console.terminal() && System.nanoTime() - showAtNanos >= 0) {
            bar = new ProgressBarBuilder()
                    .setTaskName(task)
                    .setInitialMax(STEPS)
                    .setStyle(ProgressBarStyle.ASCII)
                    .setUpdateIntervalMillis(REDRAW_MILLIS)
                    .setConsumer(new DelegatingProgressBarConsumer(this::draw, COLUMNS))
                    .build();
        }
        if (bar != null) {
            bar.stepTo(Math.max(bar.getCurrent(), Math.round(fraction * STEPS)));
        }
    }

    @Override
    public synchronized void close() {
        if (bar != null) {
            bar.close();
            draw(" ".repeat(COLUMNS));
            bar = null;
        }
    }

    /** Called on the bar's own thread, which closing waits for, so it must not take this object's lock. */
    private void draw(String line) {
        console.err().print(line + "\r");
        console.err().flush();
    }
}
