package org.collsim.timings;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** IMB-MPI1, of the Intel MPI Benchmarks. */
final class ImbDialect implements LogDialect {
    static final String TITLE_START = "# Benchmarking ";

    private static final Pattern VERSION = Pattern.compile("#.*MPI Benchmark\\D*(\\d{1,4})(.*)");
    private static final Pattern PROCESSES = Pattern.compile("# #processes = (\\d+).*");

    private String benchmark = "";

    /** Reduce_scatter's size was the whole vector until 2019 Update 1 made it one rank's block. */
    private boolean scattersBlocks = true;

    /** Whether a run's output starts with this line. */
    static boolean isBanner(String line) {
        return line.contains("MPI Benchmark") && VERSION.matcher(line).matches();
    }

    @Override
    public Optional<Table> comment(String line, Map<Column, String> facts) {
        Matcher version = VERSION.matcher(line);
        Matcher processes = PROCESSES.matcher(line);
        if (version.matches()) {
            int year = Integer.parseInt(version.group(1));
            scattersBlocks = year > 2019 || (year == 2019 && version.group(2).contains("Update"));
        } else if (line.startsWith(TITLE_START)) {
            benchmark = line.substring(TITLE_START.length()).strip();
        } else if (processes.matches()) {
            facts.put(Column.RANKS, processes.group(1));
        } else if (line.contains("#repetitions")) {
            return Optional.of(table(List.of(line.split("\\s+"))));
        }
        return Optional.empty();
    }

    private Table table(List<String> columns) {
        return new Table(
                benchmark.equals("PingPong") ? Table.PING_PONG : benchmark,
                columns.size(),
                columns.indexOf("#bytes"),
                Math.max(columns.indexOf("t_avg[usec]"), columns.indexOf("t[usec]")),
                columns.indexOf("t_max[usec]"),
                benchmark.equals("Reduce_scatter_block") || (scattersBlocks && benchmark.equals("Reduce_scatter")));
    }
}
