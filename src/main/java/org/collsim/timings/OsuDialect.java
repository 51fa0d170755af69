package org.collsim.timings;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The OSU Micro-Benchmarks, 5 to 7, with and without {@code -f}. */
final class OsuDialect implements LogDialect {
    static final String TITLE_START = "# OSU MPI";

    static final String ANY_TITLE_START = "# OSU ";

    /** The ends of the names of the columns, most of which are several words. */
    private static final Pattern COLUMN = Pattern.compile("Size|\\(us\\)|Iterations|Validation");

    private static final Pattern TITLE = Pattern.compile("# OSU MPI(?:-(\\w+))? (.*?) ?(?:Latency )?Test.*");

    private String benchmark = "";

    @Override
    public Optional<Table> comment(String line, Map<Column, String> facts) {
        Matcher title = TITLE.matcher(line);
        if (title.matches()) {
            benchmark =
                    title.group(2).isEmpty() ? Table.PING_PONG : title.group(2).replace(" Personalized Exchange", "");
            // A plain title leaves the buffers to the echoed command.
            facts.compute(Column.BUFFERS, (column, earlier) -> title.group(1));
            facts.remove(Column.TYPE_SIZE);
        } else if (line.startsWith(ANY_TITLE_START)) {
            benchmark = line.substring(ANY_TITLE_START.length());
        } else if (line.startsWith("# Datatype:")) {
            facts.put(Column.TYPE_SIZE, line.contains("MPI_CHAR") ? "1" : "4");
        } else if (!benchmark.isEmpty() && (line.startsWith("# Size") || line.startsWith("# Avg"))) {
            int size = line.startsWith("# Size") ? 0 : -1;
            boolean full = line.toLowerCase(Locale.ROOT).contains("max latency");
            // With a derived datatype, Size is the extent of the buffer, and this column has the bytes that move.
            int transmit = line.indexOf("Transmit Size");
            int bytes = transmit < 0
                    ? size
                    : (int) COLUMN.matcher(line.substring(0, transmit))
                            .results()
                            .count();
            return Optional.of(new Table(
                    benchmark,
                    Math.max(bytes + 1, size + (full ? 5 : 2)),
                    bytes,
                    size + 1,
                    full ? size + 3 : -1,
                    false));
        }
        return Optional.empty();
    }
}
