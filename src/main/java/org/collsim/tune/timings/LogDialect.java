package org.collsim.tune.timings;

import java.util.Map;
import java.util.Optional;

/** The comment lines of one benchmark suite, which say what the rows below them are. */
interface LogDialect {
    /**
     * Takes in a line that starts with {@code #}.
     *
     * @param facts updated with what the line states
     * @return the table, if this line is its header
     */
    Optional<Table> comment(String line, Map<Column, String> facts);
}
