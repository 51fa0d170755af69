package org.collsim.tune.timings;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The OSU Micro-Benchmarks, 5 to 7, with and without {@code -f}. */
final class OsuDialect implements LogDialect {
    static final String TITLE_START = "# OSU MPI";

    private static final Pattern TITLE = Pattern.compile("# OSU MPI(?:-(\\w+))? (.*?) ?(?:Latency )?Test.*");

    private String benchmark = "";

    @Override
    public Optional<Table> comment(String line, Map<Column, String> facts) {
        Matcher title = TITLE.matcher(line);
        if (title.matches()) {
            benchmark =
                    title.group(2).isEmpty() ? Table.PING_PONG : title.group(2).replace(" Personalized Exchange", "");
            facts.put(Column.BUFFERS, title.group(1) == null ? "" : title.group(1));
            facts.remove(Column.TYPE_SIZE);
        } else if (line.startsWith("# Datatype:")) {
            facts.put(Column.TYPE_SIZE, line.contains("MPI_CHAR") ? "1" : "4");
        } else if (!benchmark.isEmpty() && (line.startsWith("# Size") || line.startsWith("# Avg"))) {
            int size = line.startsWith("# Size") ? 0 : -1;
            boolean full = line.toLowerCase(Locale.ROOT).contains("max latency");
            return Optional.of(
                    new Table(benchmark, size + (full ? 5 : 2), size, size + 1, full ? size + 3 : -1, false));
        }
        return Optional.empty();
    }
}
