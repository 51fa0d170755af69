package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;

/** Holds {@code trace --batch} to what the probe saw on several nodes. */
public final class NodeTraces {
    private static final int CASE_COLUMNS = 10;
    private static final List<String> SELECTED = List.of(
            "han_file", "component", "han_algorithm", "reason", "algorithm", "fanout", "segsize", "max_requests");

    private NodeTraces() {}

    /** What became of a case. */
    enum Agreement {
        /** It was valid, and matches in component, algorithm and every rank's operations. */
        SOUND,
        /** It failed, and the model says so. */
        FAILS,
        /** It reached adapt, sm, xhc or acoll, and the model says unknown. */
        UNMODELLED,
        /** Han took uneven nodes for even and was lucky, where the model says that it fails. */
        LUCKY
    }

    /** Returns how many cases were compared in full. */
    public static int assertReproduces(String recorded, String version, Path files) {
        Map<Agreement, Integer> counts = assertAgrees(recorded, version, files);
        return counts.getOrDefault(Agreement.SOUND, 0) + counts.getOrDefault(Agreement.FAILS, 0);
    }

    /** Returns how many cases there were of each kind. */
    static Map<Agreement, Integer> assertAgrees(String recorded, String version, Path files) {
        Cli cli = Cli.runWithInput(recorded, "trace --batch --ompi " + version + " --files '" + files + "'");
        assertThat(cli.status()).as(cli.err()).isZero();
        Map<String, List<Map<String, String>>> modelled = cases(cli.out());
        List<String> differences = new ArrayList<>();
        Map<Agreement, Integer> counts = new EnumMap<>(Agreement.class);
        cases(recorded).forEach((call, real) -> {
            List<Map<String, String>> ours = modelled.get(call);
            Agreement agreement = expected(real, ours.get(0).get("outcome"));
            counts.merge(agreement, 1, Integer::sum);
            if (agreement == Agreement.SOUND || agreement == Agreement.FAILS) {
                boolean setUpFailed =
                        real.stream().anyMatch(rank -> rank.get("setup").contains(":error"));
                IntStream.range(0, ours.size())
                        .mapToObj(rank -> difference(real.get(rank), ours.get(rank), setUpFailed))
                        .flatMap(Optional::stream)
                        .findFirst()
                        .ifPresent(words -> differences.add(call + ": " + words));
            }
        });
        assertThat(differences).as("differences among %s", counts).isEmpty();
        return counts;
    }

    private static Agreement expected(List<Map<String, String>> real, String modelled) {
        // Derived datatypes are claimed only where they were tested, and LiveTypesTest holds how many that are.
        if (modelled.equals("unknown") && real.get(0).get("settings").contains("-type=")) {
            return Agreement.UNMODELLED;
        }
        if (modelled.equals("unknown")
                && real.stream()
                        .anyMatch(rank ->
                                (rank.get("calls") + rank.get("setup")).matches(".*:(adapt|sm|xhc|acoll):.*"))) {
            return Agreement.UNMODELLED;
        }
        if (!real.get(0).get("outcome").equals("ok")) {
            return Agreement.FAILS;
        }
        return !modelled.equals("ok") && real.get(0).get("setup").matches(".*:up:tuned:allreduce:[^ ]*:error.*")
                ? Agreement.LUCKY
                : Agreement.SOUND;
    }

    /** Of a call that fails, Open MPI promises neither how far each rank gets nor the kind of failure. */
    private static Optional<String> difference(
            Map<String, String> real, Map<String, String> ours, boolean setUpFailed) {
        boolean valid = real.get("outcome").equals("ok");

        if (valid != ours.get("outcome").equals("ok") || ours.get("outcome").equals("unknown")) {
            return Optional.of(ours.get("outcome") + ", not " + real.get("outcome"));
        }
        // After a failed set-up each rank goes by leftover bytes, and may meet any other error on its way.
        if (setUpFailed
                && real.get("outcome").startsWith("MPI_")
                && ours.get("outcome").equals("crash")) {
            return Optional.empty();
        }
        List<String> columns =
                new ArrayList<>(real.get("outcome").matches("crash|hang") ? List.of("han_file") : SELECTED);
        columns.addAll(
                valid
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

    /** A call with a layout, as a line under {@link DrawnJob#HEADER}. */
    public static String row(Call call, Map<String, String> mca, String hanRules, String tunedRules) {
        Arguments significant = call.significant(call.root());
        Arguments plain = Arguments.of(significant.recvCount(), significant.recvTypeBytes());
        StringJoiner settings = new StringJoiner(",").setEmptyValue("-");
        if (!call.counts().isEmpty()) {
            settings.add(call.counts().stream().map(String::valueOf).collect(Collectors.joining("/", "counts=", "")));
        }
        if (!call.common().equals(plain)) {
            items(call, call.common()).forEach(item -> settings.add("all:" + item));
        }
        new TreeMap<>(call.byRank())
                .forEach((rank, own) -> items(call, own).forEach(item -> settings.add(rank + ":" + item)));
        StringJoiner parameters = new StringJoiner(" ").setEmptyValue("-");
        mca.forEach((name, value) -> parameters.add(name + "=" + value));
        return Stream.of(
                        call.layout().letters(call.commSize()).orElseThrow(),
                        call.name(),
                        plain.recvCount(),
                        plain.recvTypeBytes(),
                        call.commutative() ? 1 : 0,
                        call.root(),
                        settings,
                        parameters,
                        hanRules,
                        tunedRules)
                .map(String::valueOf)
                .collect(Collectors.joining("\t", "", "\n"));
    }

    private static List<String> items(Call call, Arguments own) {
        List<String> items = new ArrayList<>(own.inPlace() ? List.of("in-place") : List.of());
        boolean twoSides = call.collective().hasTwoSides();
        items.addAll(side(twoSides ? "recv-" : "", own.ofRecvType(own.recvCount())));
        items.addAll(twoSides ? side("send-", own.ofSendType(own.sendCount())) : List.of());
        return items;
    }

    private static List<String> side(String prefix, Arguments side) {
        long typeBytes = side.recvTypeBytes();
        return List.of(
                prefix + "count=" + side.recvCount(),
                prefix
                        + (side.recvShape().isContiguous()
                                ? "type-size=" + (typeBytes == Arguments.NULL_POINTER ? "null" : typeBytes)
                                : "type=" + side.recvShape()));
    }
}
