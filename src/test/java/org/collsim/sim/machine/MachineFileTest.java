package org.collsim.sim.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.collsim.io.InputException;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.machine.Machine.Contention;
import org.collsim.sim.machine.Machine.Correction;
import org.collsim.sim.time.Prediction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineFileTest {
    private static final String SMALL = """
            {"version": 1, "ranks_per_node": 2,
             "within_node": {"eager_limit_bytes": 100, "shared_ns_per_byte": 0, "pieces": [
              {"from_bytes": 0, "latency_ns": 10, "overhead_ns": 1, "gap_ns": 2, "ns_per_byte": 0.5}]},
             "between_nodes": {"eager_limit_bytes": 200, "shared_ns_per_byte": 1, "pieces": [
              {"from_bytes": 0, "latency_ns": 90, "overhead_ns": 3, "gap_ns": 4, "ns_per_byte": 1},
              {"from_bytes": 64, "latency_ns": 95, "overhead_ns": 3, "gap_ns": 4, "ns_per_byte": 1}]},
             "compute": {"reduce_ns_per_byte": 0.25, "copy_ns_per_byte": 0.125}}
            """;

    private static final List<Correction> CORRECTIONS = List.of(
            new Correction(Collective.BCAST, 6, 4, 0, 2),
            new Correction(Collective.BCAST, 6, 4, 1024, 3),
            new Correction(Collective.BCAST, 6, 16, 8, 5));

    @Test
    void everyShippedMachineIsLabelledAndSurvivesWriting() throws IOException {
        for (String name : MachineFile.SHIPPED) {
            assertThat(MachineFile.find(name).source()).startsWith("illustrative");
            Machine machine = MachineFile.find(name)
                    .withSkew(new Machine.Skew(500, Long.MAX_VALUE - 1))
                    .withLayout(3, Machine.Mapping.NODE)
                    .withContention(new Contention(1, 2, 3, 4, 5, 6))
                    .withCorrections(CORRECTIONS);
            machine = machine.withLinks(machine.withinNode().withEagerLimits(7, 8), machine.betweenNodes());
            StringWriter text = new StringWriter();
            MachineFile.write(machine, text);
            assertThat(MachineFile.parse("m.json", text.toString())).isEqualTo(machine);
        }
    }

    /** The file is the built-in machine of the last release, and the times are those that its manual printed. */
    @Test
    void aFileOfVersion1OpensWholeAndPredictsAsItDid() {
        Machine machine = MachineFile.read(Path.of("src/test/resources/machines/version-1.json"));
        assertThat(machine.contention()).isEqualTo(Contention.NONE);
        assertThat(machine.betweenNodes()).isEqualTo(MachineFile.standard().betweenNodes());
        Prediction prediction = new Simulator(machine, Selector.of(Configuration.of("4.1.6")))
                .predict(Call.ofBytes(Collective.ALLREDUCE, 96, 256 << 10));
        assertThat(prediction.finishNanos()).isBetween(483_095L, 483_105L);
        assertThat(prediction.meanNanos()).isBetween(455_795L, 455_805L);
    }

    @Test
    void readsAFileSavedOnWindows(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("m.json"), "\uFEFF// ours\r\n" + SMALL.replace("\n", "\r\n"));
        assertThat(MachineFile.read(file)).isEqualTo(MachineFile.parse(file.toString(), SMALL));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "latency_ns": 90    | "latency_ns": -90       | m.json:5: "latency_ns" cannot be negative
            "latency_ns": 90    | "latency_ns": 1e999     | m.json:5: "latency_ns" must be at most
            "latency_ns": 90,   | ''                      | m.json:5: "latency_ns" is missing from this entry of "pieces"
            "latency_ns": 90    | "latncy_ns": 90         | m.json:5: "latncy_ns" is not a field of this entry of "pieces"; did you mean latency_ns?
            "latency_ns": 90    | "latency_ns": "90"      | m.json:5: "latency_ns" must be a number
            "gap_ns": 2         | "gap_ns": 2,"gap_ns": 3 | m.json:3: not valid JSON: Duplicate Object property
            "from_bytes": 64    | "from_bytes": 0         | m.json:4: "pieces" must rise
            "ranks_per_node": 2 | "ranks_per_node": 0     | m.json:1: "ranks_per_node" must be at least 1
            "ranks_per_node": 2 | "ranks_per_node": 2.5   | m.json:1: "ranks_per_node" must be a whole number
            "version": 1        | "version": 3, "new": 1  | m.json:1: "version" is 3
            "version": 1,       | ''                      | m.json:1: "version" is missing
            0.125}}             | 0.125}                  | m.json:8: not valid JSON
            """)
    void namesTheFieldAndItsLine(String good, String bad, String message) {
        assertThatThrownBy(() -> MachineFile.parse("m.json", SMALL.replace(good, bad)))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith(message);
    }

    @ParameterizedTest
    @CsvSource({"2,1,6,2", "4,1023,6,2", "15,1024,6,3", "16,4096,6,5", "99,1,6,5", "16,4096,5,1"})
    void correctionsAreLookedUpLikeRules(int ranks, int bytes, int algorithm, double factor) {
        Machine machine = MachineFile.standard().withCorrections(CORRECTIONS);
        assertThat(machine.correction(Call.of(Collective.BCAST, ranks, bytes, 1), algorithm))
                .isEqualTo(factor);
    }

    @Test
    void mapsRanksAsMpirunDoes() {
        Machine byCore = MachineFile.parse("m.json", SMALL);
        Machine byNode = byCore.withLayout(2, Machine.Mapping.NODE);
        assertThat(IntStream.range(0, 5).map(rank -> byCore.layout().nodeOf(rank, 5)))
                .containsExactly(0, 0, 1, 1, 2);
        assertThat(IntStream.range(0, 5).map(rank -> byNode.layout().nodeOf(rank, 5)))
                .containsExactly(0, 1, 2, 0, 1);
    }
}
