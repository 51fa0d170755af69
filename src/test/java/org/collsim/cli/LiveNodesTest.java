package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.collsim.Collsim;
import org.collsim.check.Witness;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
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
                .isPositive();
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
                .map(call -> row(call) + "\tcoll_han_priority=100\t-\t" + file + "\n")
                .distinct()
                .toList();
        assertThat(cases).isNotEmpty();

        String probed =
                install().trace(DrawnJob.HEADER + String.join("", cases), "--nodes", "--files", RULES.toString());

        assertThat(NodeTraces.cases(probed))
                .allSatisfy((call, ranks) ->
                        assertThat(ranks.get(0).get("outcome")).as(call).isNotEqualTo("ok"));
    }

    private static String row(Call call) {
        Arguments common = call.common();
        StringJoiner settings = new StringJoiner(",").setEmptyValue("-");
        if (!call.counts().isEmpty()) {
            settings.add(call.counts().stream().map(String::valueOf).collect(Collectors.joining("/", "counts=", "")));
        }
        Arguments plain = Arguments.of(
                call.significant(call.root()).recvCount(),
                call.significant(call.root()).recvTypeBytes());
        if (!common.equals(plain) || !call.isUniform()) {
            IntStream.range(0, call.commSize())
                    .forEach(rank -> own(call, rank).forEach(item -> settings.add(rank + ":" + item)));
        }
        return "%s\t%s\t%d\t%d\t%d\t%d\t%s"
                .formatted(
                        call.layout().letters(call.commSize()).orElseThrow(),
                        call.name(),
                        plain.recvCount(),
                        plain.recvTypeBytes(),
                        call.commutative() ? 1 : 0,
                        call.root(),
                        settings);
    }

    private static List<String> own(Call call, int rank) {
        Arguments own = call.arguments(rank);
        List<String> items = new ArrayList<>(own.inPlace() ? List.of("in-place") : List.of());
        boolean twoSides = call.collective().hasTwoSides();
        items.addAll(side(twoSides ? "recv-" : "", own.recvCount(), own.recvTypeBytes()));
        items.addAll(twoSides ? side("send-", own.sendCount(), own.sendTypeBytes()) : List.of());
        return items;
    }

    private static List<String> side(String prefix, int count, long typeBytes) {
        return List.of(
                prefix + "count=" + count,
                prefix + "type-size=" + (typeBytes == Arguments.NULL_POINTER ? "null" : typeBytes));
    }
}
