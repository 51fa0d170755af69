package org.collsim.catalogue;

/** The kinds of communicator that calls are made on. Each orders the coll components in its own way. */
public enum Communicator {
    /** The application's own; for a sub-call, whichever its caller is on. */
    SAME("all", ""),
    /** The same ranks, with tuned first and han left out. */
    TUNED_FIRST("all", "tuned"),
    /** The same ranks, once han has left them or while it sets them up. */
    WITHOUT_HAN("all", ""),
    /** The same ranks, with han passed over for one call but not for that call's own sub-calls. */
    BELOW_HAN("all", ""),
    /** The same ranks, with only the components whose priority is below that of coll/sync. */
    BELOW_SYNC("all", ""),
    /** The newer pair of han's communicators, where its selector has the first word. */
    LOW("low", "han"),
    UP("up", "han"),
    /** That pair before 5.0. */
    LOW_BY_PRIORITY("low", ""),
    UP_BY_PRIORITY("up", ""),
    /** The older four, of which {@code coll_han_*_low_module} and {@code _up_module} pick two. */
    LOW_TUNED("low", "tuned"),
    LOW_SM("low", "sm"),
    UP_LIBNBC("up", "libnbc"),
    UP_ADAPT("up", "adapt");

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

    public boolean isLow() {
        return level.equals("low");
    }

    public boolean isUp() {
        return level.equals("up");
    }

    public boolean admitsHan() {
        return this == SAME || this == BELOW_SYNC || this == LOW || this == UP;
    }
}
