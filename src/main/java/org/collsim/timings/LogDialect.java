package org.collsim.timings;

import java.util.Map;
import java.util.Optional;

/** The comment lines of one benchmark suite, which say what the rows below them are. */
interface LogDialect {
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

    /**
     * Takes in a line that starts with {@code #}.
     *
     * @param facts updated with what the line states
     * @return the table, if this line is its header
     */
    Optional<Table> comment(String line, Map<Column, String> facts);
}
