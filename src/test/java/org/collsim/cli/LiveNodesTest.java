package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.collsim.Collsim;
import org.collsim.check.Witness;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Holds the model to real jobs of several nodes. {@code -Dcollsim.nodes.cases} and {@code .seed} say how many and
 * which; {@code .keep} names a folder that is to keep the rule files and what the probe saw.
 */
@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_NODES_PREFIX", matches = ".+")
class LiveNodesTest {
    private static final Path RULES = Path.of("src/test/resources/recorded/han/rules");

    @TempDir
    Path folder;

    static LongStream seeds() {
        long first = Long.getLong("collsim.nodes.seed", 1);
        return LongStream.range(
                first, first + Math.max(1, Integer.getInteger("collsim.nodes.cases", 400) / DrawnJob.CALLS));
    }

    private ProbedInstall install() {
        return new ProbedInstall(System.getenv("COLLSIM_NODES_PREFIX"), folder);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void drawnCallsMatch(long seed) throws IOException, InterruptedException {
        Release release = install().release();
        Path kept = Files.createDirectories(Path.of(System.getProperty("collsim.nodes.keep", folder.toString())));
        String cases = DrawnJob.HEADER + new DrawnJob(release, seed, kept).calls();

        String probed = install().trace(cases, "--nodes", "--files", kept.toString());

        Files.writeString(kept.resolve(release + "-" + seed + ".tsv"), probed);
        assertThat(NodeTraces.assertReproduces(probed, release.toString(), kept))
                .isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"barrier-two-proc-small-only", "allgather-two-proc", "reduce-unknown", "gather-unknown"})
    void witnessesAcrossNodesFail(String name) throws IOException, InterruptedException {
        String file = name + ".tuned";
        Configuration site = Configuration.of(install().release())
                .with("coll_han_priority", "100")
                .withRules(RULES.resolve(file));
        List<String> cases = Stream.of(site, site.withLayout(new Layout(3)))
                .flatMap(configuration -> Collsim.of(configuration).check().findings().stream())
                .flatMap(finding -> finding.witness().stream())
                .map(Witness::call)
                .filter(call -> call.layout().spansNodes(call.commSize()) && call.commSize() <= 12)
                .map(call -> NodeTraces.row(call, Map.of("coll_han_priority", "100"), "-", file))
                .distinct()
                .toList();
        assertThat(cases).isNotEmpty();

        String probed =
                install().trace(DrawnJob.HEADER + String.join("", cases), "--nodes", "--files", RULES.toString());

        assertThat(NodeTraces.cases(probed))
                .allSatisfy((call, ranks) ->
                        assertThat(ranks.get(0).get("outcome")).as(call).isNotEqualTo("ok"));
    }
}
