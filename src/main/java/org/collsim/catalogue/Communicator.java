package org.collsim.catalogue;

/** The kinds of communicator that calls are made on. Each orders the coll components in its own way. */
public enum Communicator {
    /** The application's own; for a sub-call, whichever its caller is on. */
    SAME("all", ""),
    /** The same ranks, with tuned first and han left out. */
    TUNED_FIRST("all", "tuned");

    private final String level;
    private final String preferred;

    Communicator(String level, String preferred) {
        this.level = level;
        this.preferred = preferred;
    }

    /** {@code all}, or han's {@code low} within a node and {@code up} across nodes. */
    public String level() {
        return level;
    }

    /** The component that goes before all others, whatever its priority; empty text if none does. */
    public String preferred() {
        return preferred;
    }
}
