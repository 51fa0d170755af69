package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.collsim.Collsim;
import org.collsim.select.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeployCommandTest {
    private static final String RULES = "1\n7\n1\n2\n2\n0 6 0 0\n4096 3 0 1024\n";

    @TempDir
    Path folder;

    private Cli deploy(String rules, String options) throws IOException {
        return Cli.run("deploy " + Files.writeString(folder.resolve("site.rules"), rules) + " --ompi 5.0.11 -o "
                + folder.resolve("out") + " " + options);
    }

    @ParameterizedTest
    @ValueSource(strings = {"openmpi-mca-params.conf", "env.sh", "modulefile", "modulefile.lua"})
    void eachWayToInstallItReadsBack(String name) throws IOException {
        Path home = folder.resolve("odd $name [1]");
        assertThat(deploy(RULES, "--install-dir '" + home + "'").status()).isZero();
        Files.move(folder.resolve("out"), home);
        assertThat(home.resolve("tuned.rules")).hasContent(RULES);
        assertThat(Cli.run("explain --ompi 5.0.11 --collective bcast --np 8 --bytes 8KiB --params '"
                                + home.resolve(name) + "'")
                        .out())
                .containsPattern("executed +pipeline");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1 7 1 2 2 0 6 0 0", "1 6 1 2 1 0 5 0 0"})
    void aDroppedOrHarmfulFileIsNotDeployed(String rules) throws IOException {
        Cli run = deploy(rules, "");
        assertThat(run.status()).isOne();
        assertThat(run.out()).startsWith("Do not deploy: ");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void nothingThatWasThereIsLost() throws IOException {
        Path readme =
                Files.writeString(Files.createDirectory(folder.resolve("out")).resolve("README.md"), "mine");
        assertThat(deploy(RULES, "").err()).contains("choose another folder");
        assertThat(readme).hasContent("mine");
        Files.delete(readme);
        deploy(RULES, "");
        deploy(RULES.replace("4096", "8192"), "");
        assertThat(folder.resolve("out/tuned.rules.1.bak")).hasContent(RULES);
    }

    @Test
    void onlyAFolderThatSetsSomethingListsTheInstallSteps() {
        Configuration plain = Configuration.of("5.0.11");
        assertThat(readme(plain)).contains("you need not install them").doesNotContain("env.sh", "verify.sh");
        assertThat(readme(plain.with("coll", "^han").with("btl", "self,tcp")))
                .containsOnlyOnce("env.sh")
                .containsOnlyOnce("verify.sh")
                .doesNotContain("need not");
    }

    private String readme(Configuration configuration) {
        return Collsim.of(configuration)
                .deploy(Set.of(), folder)
                .files()
                .get("README.md")
                .latin1();
    }

    @Test
    void perRankSizesBecomeTotalsOnce() throws IOException {
        Path file = Files.writeString(folder.resolve("a"), "1\n3\n1\n16\n2\n0 3 0 0\n256 2 0 0\n");
        for (int time = 0; time < 2; time++) {
            Cli.run("check " + file + " --ompi 4.1.6 --fix --per-rank-sizes -o " + file);
            assertThat(file).content().startsWith("1\n3\n1\n16\n2\n0 3 0 0\n4096 2 0 0\n");
        }
    }

    @Test
    void anUpgradeNamesTheSettingThatKeepsTodaysBehaviour() {
        assertThat(Cli.run("diff rules/examples/site.rules --ompi 4.1.6 --to 5.0.11")
                        .out())
                .contains("set coll = ^han");
    }

    @Test
    void unevenNodesGetLayoutsThatKeepHan() {
        String call = "explain --ompi 5.0.11 --collective bcast --bytes 1MiB --np 600 --ppn ";
        assertThat(Cli.run(call + 128).out()).contains("--np 600 --ppn 120 (5 nodes)", "--np 640 --ppn 128");
        assertThat(Cli.run(call + 120).out()).containsPattern("component +han").doesNotContain("keep han");
    }
}
