package org.collsim.sim.engine;

/** Simulated time: whole nanoseconds, kept so far below 2^63 that adding a few cannot overflow. */
public final class Nanos {
    /** About nine years. */
    private static final long MAX = 1L << 58;

    private Nanos() {}

    /** Rounds a cost. */
    public static long of(double nanos) {
        return checked((long) (nanos + 0.5));
    }

    /** Returns a time that is within the limit. */
    public static long checked(long nanos) {
        if (nanos > MAX) {
            throw new LimitException("the simulated time passes the limit of 2^58 ns (nine years)");
        }
        return nanos;
    }
}
