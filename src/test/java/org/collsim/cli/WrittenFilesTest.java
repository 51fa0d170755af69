package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrittenFilesTest {
    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    /** Han wins the small sizes and tuned the large, which takes both files. */
    private Cli tune(String options) throws IOException {
        StringBuilder csv = new StringBuilder("collective,algorithm,ranks,bytes,max_us\n");
        for (long bytes = 4; bytes < 1 << 22; bytes *= 4) {
            for (int id = 0; id <= 9; id++) {
                csv.append("bcast,%d,16,%d,%d\n".formatted(id, bytes, id == 0 && bytes < 4096 ? 4 : id == 6 ? 10 : 40));
            }
        }
        return Cli.run(
                "tune " + write("t.csv", csv.toString()) + " --ppn 4 -o " + folder.resolve("out") + " " + options);
    }

    @Test
    void theUsersParametersGoWithTheRules() throws IOException {
        assertThat(tune("--ompi 5.0.11 --mca coll ^han").out()).contains("--mca coll ", "^han");
        assertThat(folder.resolve("out")).content().contains("coll = ^han");
        assertThat(tune("--ompi 5.0.11 --mca coll ^han --format json").out()).containsPattern("\"coll\": ?\"\\^han");
    }

    @ParameterizedTest
    @ValueSource(strings = {"5.0.11", "6.0"})
    void aSecondRunLeavesNoStaleFile(String release) throws IOException {
        tune("--ompi " + release);
        assertThat(tune("--ompi " + release).status()).isZero();
        assertThat(folder.resolve("out.han")).exists();
        assertThat(tune("--mca coll ^han --ompi " + release).err()).contains("removed");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("t.csv", "out");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out", "out.han"})
    void anEditedFileStopsBoth(String name) throws IOException {
        tune("--ompi 5.0.11");
        write(name, Files.readString(folder.resolve(name)) + "# mine\n");
        String both = Files.readString(folder.resolve("out")) + Files.readString(folder.resolve("out.han"));
        assertThat(tune("--ompi 5.0.10").status()).isEqualTo(2);
        assertThat(tune("--ompi 5.0.10 --mca coll ^han").err()).contains(name + " may have been edited");
        assertThat(Files.readString(folder.resolve("out")) + Files.readString(folder.resolve("out.han")))
                .isEqualTo(both);
    }

    @Test
    void aFileOfTheUsersIsKeptAsACopy() throws IOException {
        write("out", "mine");
        assertThat(tune("--ompi 5.0.11").err()).contains(".bak");
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files.filter(file -> file.toString().endsWith(".bak"))
                            .findAny()
                            .orElseThrow())
                    .hasContent("mine");
        }
    }

    @Test
    void ifOneFileCannotBeWrittenNoneIs() throws IOException {
        Files.createDirectory(folder.resolve("out"));
        assertThat(tune("--ompi 5.0.11 --han-output " + folder.resolve("han")).status())
                .isEqualTo(2);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("t.csv", "out");
    }

    private static void fix(Path file) {
        Cli.run("check --ompi 4.1.6 --fix " + file + " -o " + file);
        assertThat(file).content().contains("4096");
    }

    @Test
    void aFixReachesOtherHardLinks() throws IOException {
        Path file = write("site", "1 7 1 2 2\n0 6 0 0\n4k 1 0 0\n");
        Path link = Files.createLink(folder.resolve("link"), file);
        fix(file);
        assertThat(link).hasSameBinaryContentAs(file);
    }

    @Test
    void aFixKeepsOwnerGroupAndMode() throws IOException {
        Path file = write("site", "1 7 1 2 2\n0 6 0 0\n4k 1 0 0\n");
        assumeTrue(Files.getAttribute(file, "unix:uid").equals(0));
        Files.setAttribute(file, "unix:uid", 1234);
        Files.setAttribute(file, "unix:gid", 4321);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw----"));
        Map<String, Object> before = Files.readAttributes(file, "unix:uid,gid,mode");
        fix(file);
        assertThat(Files.readAttributes(file, "unix:uid,gid,mode")).isEqualTo(before);
    }

    @Test
    void aMisreadFileIsAnError() throws IOException {
        Path file = write("site", "1\n2\n2\n4\n3\n0 3 0 0\n4096 6 0 0\n16\n1\n0 0 0 0\n");
        assertThat(Cli.run("check --ompi 4.1.4 " + file).unwrapped().out()).containsPattern("error: .*token-shift");
    }

    @Test
    void eachCollectiveHasItsOwnFinding() throws IOException {
        Path file = write("site", "2\n2 1 2 1\n0 4 0 0\n11 1 2 1\n0 5 0 0\n");
        assertThat(Cli.run("check --all --ompi 4.1.6 " + file).unwrapped().out())
                .containsPattern(":3:.*non-commutative-unsafe")
                .containsPattern(":5:.*non-commutative-unsafe");
    }

    @Test
    void aCsvTakesWhatItLacksFromItsName() throws IOException {
        write("bcast1_core.csv", "Processes,Size,Latency\n16,1024,90\n");
        write("bcast6_core.csv", "Processes,Size,Latency\n16,1024,30\n");
        Cli score = Cli.run("tune " + folder + " --ompi 4.1.6 --pattern bcast{algorithm}_* --given collective=bcast");
        assertThat(score.out()).contains("From 1 measured cell");
        assertThat(score.err()).contains("counts as microseconds");
    }

    @Test
    void calibrateFitsHansRows() throws IOException {
        Path csv = write(
                "t.csv",
                "collective,algorithm,ranks,ppn,bytes,max_us\nallreduce,0,8,4,8,9\nallreduce,han_simple,8,4,4096,20\n");
        Path machine = folder.resolve("machine");
        Cli.run("calibrate --ompi 5.0.8 " + csv + " -o " + machine);
        assertThat(machine).content().contains("fitted to 2 measured times");
    }
}
