package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Holds {@code trace --batch} to what the probe saw on several nodes. */
public final class NodeTraces {
    private static final int CASE_COLUMNS = 10;
    private static final List<String> SELECTED = List.of(
            "han_file", "component", "han_algorithm", "reason", "algorithm", "fanout", "segsize", "max_requests");

    private NodeTraces() {}

    /** Returns how many cases were compared in full; adapt and sm are not modelled. */
    public static int assertReproduces(String recorded, String version, Path files) {
        Cli cli = Cli.runWithInput(recorded, "trace --batch --ompi " + version + " --files '" + files + "'");
        assertThat(cli.status()).as(cli.err()).isZero();
        Map<String, List<Map<String, String>>> modelled = cases(cli.out());
        List<String> differences = new ArrayList<>();
        int compared = 0;
        for (var real : cases(recorded).entrySet()) {
            List<Map<String, String>> ours = modelled.get(real.getKey());
            if (ours.get(0).get("outcome").equals("unknown")) {
                assertThat(real.getValue())
                        .as(real.getKey())
                        .anyMatch(rank -> (rank.get("calls") + rank.get("setup")).matches(".*:(adapt|sm):.*"));
                continue;
            }
            Map<String, String> first = real.getValue().get(0);
            if (first.get("outcome").equals("ok")
                    && !ours.get(0).get("outcome").equals("ok")
                    && first.get("setup").matches(".*:up:tuned:allreduce:[^ ]*:error.*")) {
                continue; // Han took uneven nodes for even, and was lucky.
            }
            compared++;
            IntStream.range(0, ours.size())
                    .mapToObj(rank -> difference(real.getValue().get(rank), ours.get(rank)))
                    .flatMap(Optional::stream)
                    .findFirst()
                    .ifPresent(words -> differences.add(real.getKey() + ": " + words));
        }
        assertThat(differences.stream().limit(12))
                .as("%d of %d cases differ", differences.size(), compared)
                .isEmpty();
        return compared;
    }

    /** Of a call that fails, Open MPI promises neither how far each rank gets nor the kind of failure. */
    private static Optional<String> difference(Map<String, String> real, Map<String, String> ours) {
        boolean sound = real.get("outcome").equals("ok");

        if (sound != ours.get("outcome").equals("ok")) {
            return Optional.of(ours.get("outcome") + ", not " + real.get("outcome"));
        }
        List<String> columns =
                new ArrayList<>(real.get("outcome").matches("crash|hang") ? List.of("han_file") : SELECTED);
        columns.addAll(
                sound
                        ? List.of("operations")
                        : real.get("outcome").startsWith("MPI_") ? List.of("outcome") : List.of());
        // For libnbc the probe lists every algorithm that would post the same on this rank, and none for its own
        // choices.
        return columns.stream()
                .filter(column -> !List.of(real.get(column).split("\\|", -1)).contains(ours.get(column)))
                .filter(column -> !(column.equals("algorithm")
                        && real.get("component").equals("libnbc")
                        && (real.get(column).equals("-") || real.get("layout").length() == 1)))
                .findFirst()
                .map(column -> "rank " + real.get("rank") + " has " + column + " " + ours.get(column) + ", not "
                        + real.get(column));
    }

    static Map<String, List<Map<String, String>>> cases(String table) {
        List<String[]> rows = table.lines().map(line -> line.split("\t", -1)).toList();
        Map<String, List<Map<String, String>>> cases = new LinkedHashMap<>();
        for (String[] row : rows.subList(1, rows.size())) {
            Map<String, String> fields = new HashMap<>();
            for (int i = 0; i < row.length; i++) {
                fields.put(rows.get(0)[i], row[i]);
            }
            cases.computeIfAbsent(String.join(" ", List.of(row).subList(0, CASE_COLUMNS)), key -> new ArrayList<>())
                    .add(fields);
        }
        return cases;
    }
}
