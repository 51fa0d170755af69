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
import org.collsim.proof.Testimony.Standing;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.tune.plan.Suite;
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

    private Testimony readEdited(UnaryOperator<String> edit) throws IOException {
        Path file = Files.writeString(folder.resolve("edited.prof"), edit.apply(Files.readString(USED)));
        return proof(LINEAR).read(List.of(file), BCAST);
    }

    @Test
    void tellsTheFilesAlgorithmFromTheDefaultAndFromAThird() {
        assertThat(proof(LINEAR).read(List.of(USED), BCAST).standing()).isEqualTo(Standing.IN_FORCE);
        assertThat(proof(LINEAR).read(List.of(INERT), BCAST).reason())
                .isEqualTo("the default, binary_tree, ran instead of basic_linear");
        Testimony third = proof("1 7 1 2 1 0 3 0 0").read(List.of(USED), BCAST);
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

        List<Testimony> all = proof("2 2 1 2 1 0 4 0 0 7 1 2 1 0 1 0 0").read(List.of(folder));

        assertThat(all).extracting(Testimony::standing).containsExactly(Standing.CANNOT_TELL, Standing.IN_FORCE);
        assertThat(all.get(0).reason()).startsWith("its run left no .prof files");
    }

    @Test
    void theJobMakesACallAtWhichTheFileDiffersFromTheDefault() {
        String job = proof("1 7 1 2 2 0 0 0 0 1000000 5 0 0").job(4, Suite.OSU, "my results", "");

        assertThat(job).contains("osu_bcast -i 240 -x 0 -m 1048576:1048576", "it'\\''s.rules", "'my results'");
        assertThatThrownBy(() -> proof("1 7 1 2 1 0 0 0 0").job(4, Suite.OSU, "proof", ""))
                .hasMessageContaining("no sound call up to 16 MiB shows a difference");
    }
}
