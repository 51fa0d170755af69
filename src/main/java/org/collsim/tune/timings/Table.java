package org.collsim.tune.timings;

/**
 * Where the numbers stand in the rows of a benchmark's table. A position counts from 0, and is -1 if there is none.
 *
 * @param benchmark a collective's name, {@link #PING_PONG}, or the name of something that tuned does not decide
 * @param fields the least number of fields of a whole row
 * @param sizePerRank whether the size must be multiplied by the ranks to give OSU's
 */
record Table(String benchmark, int fields, int size, int mean, int slowest, boolean sizePerRank) {
    static final String PING_PONG = "pingpong";
}
