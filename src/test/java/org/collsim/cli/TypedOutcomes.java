package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.collsim.Collsim;
import org.collsim.batch.table.RankArguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation;

/** Compares what {@code explain} says of calls with how they really ended. */
public final class TypedOutcomes {
    static final String HEADER = DrawnJob.HEADER.strip() + "\toutcome\n";

    final List<String> falseAssurances = new ArrayList<>();
    final List<String> falseAlarms = new ArrayList<>();
    final Set<String> faultsMet = new TreeSet<>();
    int working;
    int failing;

    /** @param table the probe's output, or a recording with one row for each call */
    TypedOutcomes(Release release, String table) {
        for (List<Map<String, String>> ranks : NodeTraces.cases(table).values()) {
            Map<String, String> row = ranks.get(0);
            Explanation said =
                    Collsim.of(Configuration.of(release).with(parameters(row))).explain(call(row));
            boolean works = row.get("outcome").equals("ok");
            boolean saidOk = said.outcomes().equals(Set.of(Outcome.OK));
            working += works ? 1 : 0;
            failing += works ? 0 : 1;
            if (works != saidOk) {
                (works ? falseAlarms : falseAssurances)
                        .add(line(row).strip() + " " + said.outcomes() + " "
                                + said.knownFault().or(said.tree()::unmodelled).orElse(""));
            } else if (!works) {
                said.tree()
                        .failure()
                        .flatMap(CallTree.CallFailure::fault)
                        .ifPresent(fault -> faultsMet.add(fault.label()));
            }
        }
    }

    /** Prints the tally of the probe's output on standard input, and each call that differs. The argument is the release. */
    public static void main(String[] args) throws IOException {
        TypedOutcomes tally =
                new TypedOutcomes(Release.of(args[0]), new String(System.in.readAllBytes(), StandardCharsets.UTF_8));
        tally.falseAssurances.forEach(call -> System.out.println("said ok: " + call));
        tally.falseAlarms.forEach(call -> System.out.println("works: " + call));
        System.out.println(tally);
    }

    void assertTrustworthy() {
        assertThat(falseAssurances).as("%s", this).isEmpty();
        assertThat(falseAlarms.size()).as("%s", falseAlarms).isLessThanOrEqualTo(working / 20);
        assertThat(failing).isPositive();
    }

    static Call call(Map<String, String> row) {
        Layout layout = Layout.parse(row.get("layout"));
        Call call = Call.named(
                        row.get("collective"),
                        row.get("layout").length(),
                        Integer.parseInt(row.get("count")),
                        Long.parseLong(row.get("type_size")))
                .withLayout(layout)
                .withRoot(Integer.parseInt(row.get("root")))
                .withCommutative(row.get("commutative").equals("1"));
        for (String item : row.get("settings").split(",(?![^=:)]*\\))")) {
            if (item.startsWith("counts=")) {
                call = call.withCounts(
                        Stream.of(item.substring("counts=".length()).split("/"))
                                .map(Integer::valueOf)
                                .toList());
            } else if (!item.equals("-")) {
                call = RankArguments.apply(call, List.of(item));
            }
        }
        return call;
    }

    private static Map<String, String> parameters(Map<String, String> row) {
        return Stream.of(row.get("mca").split(" "))
                .filter(item -> !item.equals("-"))
                .map(item -> item.split("=", 2))
                .collect(Collectors.toMap(item -> item[0], item -> item[1]));
    }

    private static String line(Map<String, String> row) {
        return Stream.of(HEADER.strip().split("\t")).map(row::get).collect(Collectors.joining("\t", "", "\n"));
    }

    @Override
    public String toString() {
        return failing + " calls failed, of which " + falseAssurances.size() + " were called ok; " + working
                + " worked, of which " + (working - falseAlarms.size()) + " were called ok";
    }
}
