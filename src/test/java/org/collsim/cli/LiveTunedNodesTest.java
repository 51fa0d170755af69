package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.collsim.catalogue.HanFault;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.score.Score.CellScore;
import org.collsim.select.Configuration;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.collsim.tune.search.MadeUp;
import org.collsim.tune.search.Tuner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Gives the files and parameters that {@code tune} writes to real jobs of several nodes. */
@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_NODES_PREFIX", matches = ".+")
class LiveTunedNodesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"0, false", "1, true"})
    void bothFilesLoadAndSelectAsMeant(int turn, boolean assumeAll) throws IOException, InterruptedException {
        ProbedInstall install = new ProbedInstall(System.getenv("COLLSIM_NODES_PREFIX"), folder);
        Release release = install.release();
        Configuration untuned =
                Configuration.of(release).with("coll_han_priority", "100").withLayout(new Layout(2));
        TuneOptions options =
                assumeAll ? TuneOptions.SAFE.withAssumed(EnumSet.allOf(Assumption.class)) : TuneOptions.SAFE;
        Tuning tuning = Tuner.tune(untuned, MadeUp.rotatingAcrossNodes(untuned, turn), options);
        Files.writeString(folder.resolve("tuned"), tuning.text());
        Files.writeString(folder.resolve("han"), tuning.hanText().orElseThrow());
        String settings = tuning.parameters().entrySet().stream()
                .map(String::valueOf)
                .collect(Collectors.joining(" ", "\t1\t0\t-\tcoll_han_priority=100 ", "\than\ttuned\n"));
        StringBuilder cases = new StringBuilder(DrawnJob.HEADER);
        for (String layout : List.of("aabbcc", "abab", "aaabb")) {
            for (Collective collective : tuning.parts().keySet()) {
                // Han's own gather fails there in 4.1, with no file.
                if (collective == Collective.GATHER
                        && layout.equals("abab")
                        && release.has(HanFault.GATHER_NOT_REORDERED.releases())) {
                    continue;
                }
                for (int count : collective == Collective.BARRIER ? List.of(0) : List.of(32, 64, 1 << 15)) {
                    cases.append(layout + "\t" + collective + "\t" + count + "\t4" + settings);
                }
            }
        }

        String probed = install.trace(cases.toString(), "--nodes", "--files", folder.toString());

        assertThat(NodeTraces.assertReproduces(probed, release.toString(), folder))
                .isEqualTo(cases.toString().lines().count() - 1);
        List<Map<String, String>> rows = NodeTraces.cases(probed).values().stream()
                .map(ranks -> ranks.get(0))
                .toList();
        assertThat(rows)
                .allSatisfy(row ->
                        assertThat(row).containsEntry("han_file", "loaded").containsEntry("outcome", "ok"));
        List<Map<String, String>> timed =
                rows.stream().filter(row -> row.get("layout").equals("aabbcc")).toList();
        assertThat(timed).extracting(row -> row.get("component")).contains("han", "tuned");
        for (Map<String, String> row : timed) {
            CellScore meant = tuning.score().cells().stream()
                    .filter(each -> each.cell().ranks() == 6
                            && each.cell().collective().toString().equals(row.get("collective"))
                            && each.cell().bytes() == 4 * Long.parseLong(row.get("count")))
                    .findFirst()
                    .orElseThrow();
            assertThat(meant.selected())
                    .as("%s", row)
                    .startsWith(
                            row.get("component").equals("han")
                                    ? "coll/han " + row.get("han_algorithm")
                                    : TunedAlgorithm.parse(release, meant.cell().collective(), row.get("algorithm"))
                                            .nameIn(release));
        }
    }
}
