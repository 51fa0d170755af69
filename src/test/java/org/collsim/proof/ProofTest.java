package org.collsim.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.plan.Suite;
import org.collsim.proof.Proof.ProofResult;
import org.collsim.proof.Proof.ProofResult.Standing;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The two samples are rank 0's output of IMB's bcast under 4.1.4: with a linear rule in force, and with an inert file. */
class ProofTest {
    private static final Path USED = Path.of("src/test/resources/profiles/monitoring-rules-used.0.prof");
    private static final Path INERT = Path.of("docs/examples/bcast-np4-1024B.0.prof");
    private static final Call BCAST = Call.ofBytes(Collective.BCAST, 4, 1024);
    private static final String LINEAR = "1 7 1 2 1 0 1 0 0";

    @TempDir
    Path folder;

    private static Proof proof(String rules) {
        return Proof.of(Configuration.of("4.1.4").withRules(RuleText.of("it's.rules", rules)));
    }

    private ProofResult readEdited(UnaryOperator<String> edit) throws IOException {
        Path file = Files.writeString(folder.resolve("edited.prof"), edit.apply(Files.readString(USED)));
        return proof(LINEAR).read(List.of(file, control(INERT)), BCAST);
    }

    @Test
    void tellsTheFilesAlgorithmFromTheDefaultAndFromAThird() throws IOException {
        assertThat(proof(LINEAR).read(List.of(USED, control(INERT)), BCAST).standing())
                .isEqualTo(Standing.IN_FORCE);
        assertThat(proof(LINEAR).read(List.of(INERT), BCAST).reason())
                .isEqualTo("the default, binary_tree, ran instead of basic_linear");
        ProofResult third = proof("1 7 1 2 1 0 3 0 0").read(List.of(USED), BCAST);
        assertThat(third.standing()).isEqualTo(Standing.NOT_IN_FORCE);
        assertThat(third.reason()).startsWith("basic_linear").endsWith("ran instead of pipeline");
    }

    @Test
    void cannotTellAlikeAlgorithmsAnotherSizeOrSilence() throws IOException {
        assertThat(proof("1 7 1 2 1 0 6 0 0").read(List.of(INERT), BCAST).standing())
                .isEqualTo(Standing.CANNOT_TELL);
        assertThat(proof(LINEAR)
                        .read(List.of(USED), Call.ofBytes(Collective.BCAST, 4, 4096))
                        .standing())
                .isEqualTo(Standing.CANNOT_TELL);
        assertThat(readEdited(text -> text.replaceAll("(?m)^I\t.*\n", "")).reason())
                .startsWith("too few messages");
    }

    @Test
    void readsACopyFromWindowsAndNamesWhatIsWrongWithOthers() throws IOException {
        assertThat(readEdited(text -> "\uFEFF" + text.replace("\n", "\r\n").replace("\t", "  "))
                        .standing())
                .isEqualTo(Standing.IN_FORCE);
        assertThatThrownBy(() -> readEdited(text -> text.substring(0, 200))).hasMessageContaining("edited.prof:3");
        assertThatThrownBy(() -> proof(LINEAR).read(List.of(USED, INERT), BCAST))
                .hasMessageContaining("a second file for rank 0");
        assertThatThrownBy(() -> proof(LINEAR).read(List.of(USED))).hasMessageContaining("give --collective");
    }

    @Test
    void aCollectiveWhoseRunLeftNothingIsNotProved() throws IOException {
        Files.copy(USED, folder.resolve("bcast-np4-1024B.0.prof"));
        control(INERT);

        List<ProofResult> all = proof("2 2 1 2 1 0 4 0 0 7 1 2 1 0 1 0 0").read(List.of(folder));

        assertThat(all).extracting(ProofResult::standing).containsExactly(Standing.CANNOT_TELL, Standing.IN_FORCE);
        assertThat(all.get(0).reason()).startsWith("its run left no .prof files");
    }

    @Test
    void theJobMakesACallAtWhichTheFileDiffersFromTheDefault() {
        String job = proof("1 7 1 2 2 0 0 0 0 1000000 5 0 0").job(4, Suite.OSU, "my results", "");

        assertThat(job).contains("osu_bcast -i 240 -x 0 -m 1048576:1048576", "it'\\''s.rules", "'my results'");
        assertThatThrownBy(() -> proof("1 7 1 2 1 0 0 0 0").job(4, Suite.OSU, "proof", ""))
                .hasMessageContaining("no valid call up to 16 MiB shows a difference");
    }

    private Path control(Path sample) throws IOException {
        return Files.write(folder.resolve("bcast-np4-1024B-no-tuned.0.prof"), Files.readAllBytes(sample));
    }

    @Test
    void inForceNeedsAControlRunThatDiffers() throws IOException {
        Files.copy(USED, folder.resolve("bcast-np4-1024B.0.prof"));
        assertThat(proof(LINEAR).read(List.of(folder)))
                .extracting(ProofResult::standing)
                .containsExactly(Standing.CANNOT_TELL);
        control(USED);
        assertThat(proof(LINEAR).read(List.of(folder)))
                .extracting(ProofResult::standing)
                .containsExactly(Standing.NOT_IN_FORCE);
    }

    @Test
    void judgesByTheRecordedReleaseAndSettings() throws IOException {
        Files.copy(USED, folder.resolve("bcast-np4-1024B.0.prof"));
        control(INERT);
        Proof proof = Proof.of(
                Configuration.of("4.1.4").with("coll", "^tuned").withRules(RuleText.of("r", "1 7 1 2 1 0 3 0 0")));
        Path settings = Files.writeString(
                folder.resolve("bcast-np4-1024B.settings"), "Open MPI: 4.1.4\n[a:1] coll= (default)\n");
        assertThat(proof.read(List.of(folder)).get(0).reason()).endsWith("instead of pipeline");
        Files.writeString(settings, "Open MPI: 2.1.1\n");
        assertThatThrownBy(() -> proof.read(List.of(folder))).hasMessageContaining("2.1.1 is not modelled");
    }

    @Test
    void oneSectionInForceDoesNotProveASkippedSectionOrTheOtherFile() throws IOException {
        Files.copy(USED, folder.resolve("bcast-np4-1024B.0.prof"));
        control(INERT);
        String bcast = "7\n1\n2\n1\n0 1 0 0\n";
        assertThat(ProofResult.proves(proof("1\n" + bcast).read(List.of(folder))))
                .isTrue();
        for (String rules : List.of("1\n" + bcast + "2\n1\n2\n1\n0 4 0 0\n", "2\n" + bcast + bcast)) {
            assertThat(proof(rules).read(List.of(folder)))
                    .extracting(ProofResult::standing)
                    .contains(Standing.IN_FORCE, Standing.NOT_IN_FORCE);
        }
        Configuration both = Configuration.of("4.1.4")
                .withRules(RuleText.of("r", LINEAR))
                .withHanRules(RuleText.of("h", "1 bcast 1 global_communicator 1 1 1 0 tuned"));
        List<ProofResult> all = Proof.of(both).read(List.of(folder));
        assertThat(all).extracting(ProofResult::file).containsExactly("tuned", "han");
        assertThat(ProofResult.proves(all)).isFalse();
    }

    @Test
    void aSectionIsNotTestedByTheSubCallsOfAnother() {
        Configuration nodes = Configuration.of("5.0.11")
                .withLayout(new Layout(3))
                .withRules(RuleText.of("r", "2 2 1 2 1 0 4 0 0 7 1 2 1 0 1 0 0"));
        assertThat(Proof.of(nodes).job(6, Suite.OSU, "proof", ""))
                .contains("osu_bcast")
                .doesNotContain("osu_allreduce");
    }
}
