package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.collsim.Collsim;
import org.collsim.check.CheckResult;
import org.collsim.check.CheckResult.FaultCase;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation;
import org.collsim.testkit.Any;
import org.collsim.testkit.Flaw;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the model to real jobs of several nodes. {@code -Dcollsim.nodes.cases} and {@code .seed} say how many and
 * which; {@code .files} under how many files witnesses are replayed; {@code .keep} names a folder that is to keep the rule files and what the probe saw.
 */
@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_NODES_PREFIX", matches = ".+")
class LiveNodesTest {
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

    /** Of the findings and known faults under drawn files, the witnesses that are small enough and sure to fail. */
    @Test
    void witnessesAcrossNodesFail() throws IOException, InterruptedException {
        Release release = install().release();
        Map<String, String> hanOn = Map.of("coll_han_priority", "100");
        List<RuleFile> files = Any.samples(
                Any.ruleFile().on(release.toString()).about(DrawnJob.OF_HAN).with(Flaw.careless()),
                Integer.getInteger("collsim.nodes.files", 20),
                Long.getLong("collsim.nodes.seed", 1));
        Set<Call> untuned = new HashSet<>();
        StringBuilder cases = new StringBuilder(DrawnJob.HEADER);
        for (int index = 0; index < files.size(); index++) {
            String name = index + ".tuned";
            Files.write(folder.resolve(name), files.get(index).text().bytes());
            Collsim site = Collsim.of(Configuration.of(release)
                    .with(hanOn)
                    .withRules(files.get(index))
                    .withLayout(new Layout(index % 2 * 3)));
            CheckResult result = site.check();
            Stream.concat(
                            result.findings().stream().flatMap(finding -> finding.witness().stream()),
                            result.knownFaults().stream()
                                    .map(FaultCase::witness)
                                    .filter(fault -> untuned.add(fault.call())))
                    .map(witness -> site.explain(witness.call()))
                    .filter(explanation -> !explanation.outcomes().contains(Outcome.OK))
                    .map(Explanation::call)
                    .filter(LiveNodesTest::suitsTheProbe)
                    .forEach(call -> cases.append(NodeTraces.row(call, hanOn, "-", name)));
        }

        Map<String, List<Map<String, String>>> probed =
                NodeTraces.cases(install().trace(cases.toString(), "--nodes", "--files", folder.toString()));

        System.out.println(probed.size() + " witnesses were replayed across nodes");
        assertThat(probed.keySet())
                .hasSizeGreaterThanOrEqualTo(files.size() / 4)
                .filteredOn(call -> probed.get(call).get(0).get("outcome").equals("ok"))
                .isEmpty();
    }

    /** In fewer than 16 bytes it may not notice a wrong order. */
    private static boolean suitsTheProbe(Call call) {
        return call.layout().spansNodes(call.commSize())
                && call.commSize() <= 12
                && call.blockBytes() <= 1 << 20
                && (call.commutative() || call.common().recvTypeBytes() >= 16);
    }
}
