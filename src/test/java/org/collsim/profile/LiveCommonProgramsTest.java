package org.collsim.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.collsim.check.CheckOptions;
import org.collsim.check.map.Scope;
import org.collsim.check.search.Checker;
import org.collsim.datatype.RealInstall;
import org.collsim.release.Release;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_OMPI_PREFIX", matches = ".+")
class LiveCommonProgramsTest {
    /** Debian installs mpi4py for this interpreter. */
    private static final String PYTHON = "/usr/bin/python3";

    @TempDir
    Path folder;

    private String build(String compiler, String source, String flags) throws IOException, InterruptedException {
        Path program = folder.resolve(source + ".out");
        new RealInstall(folder)
                .succeed("env OMPI_CC=cc " + RealInstall.tool(compiler) + " -o " + program + " src/test/programs/"
                        + source + " " + flags);
        return program.toString();
    }

    private void passesWhatWasRecorded(String name, String command) throws IOException, InterruptedException {
        String printer = build("mpicc", "print_ignored.c", "-shared -fPIC -ldl");
        Path log = folder.resolve("ignored.tsv");
        new RealInstall(folder)
                .succeed(RealInstall.mpirun() + " -np 2 -x IGNORED_LOG=" + log + " -x LD_PRELOAD=" + printer + " "
                        + command);

        assertThat(Files.readAllLines(log).stream().distinct().map(line -> name + "\t" + line))
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(CommonProgramsTest.IDIOMS).stream()
                        .filter(line -> line.startsWith(name + "\t"))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"c, mpicc, idioms.c, -O", "mpi, mpifort, idioms.F90, -O", "mpi_f08, mpifort, idioms.F90, -DF08"})
    void compiledProgramsPassWhatWasRecorded(String name, String compiler, String source, String flags)
            throws IOException, InterruptedException {
        passesWhatWasRecorded(name, build(compiler, source, flags));
    }

    @Test
    void mpi4pyPassesWhatWasRecorded() throws IOException, InterruptedException {
        assumeTrue(
                new RealInstall(folder).run("", PYTHON, "-c", "import mpi4py").status() == 0, "needs mpi4py");

        passesWhatWasRecorded("mpi4py", PYTHON + " src/test/programs/idioms.py");
    }

    /** The rule names an algorithm that does not exist, for just the sizes that the function looks up on 3 ranks. */
    @ParameterizedTest
    @CsvSource({
        "MPI_Comm_split, 0, 24, 24",
        "MPI_Comm_split_type, 2, 16, 24",
        "MPI_Win_create, 2, 32, 32",
        "MPI_Win_create, 7, 4136, 4136"
    })
    void aRuleThatBreaksOnlyTheLibrarysOwnCallFailsTheCheck(String function, int collective, int minBytes, int maxBytes)
            throws IOException, InterruptedException {
        Path rules = Files.writeString(
                folder.resolve("rules"),
                "1\n%d\n1\n3\n3\n0 0 0 0\n%d 99 0 0\n%d 0 0 0\n".formatted(collective, minBytes, maxBytes + 1));
        Path table = Files.writeString(
                folder.resolve("calls"), "collective,comm_size,count,type_size,calls\nscan,3,1,4,1\n");
        RealInstall install = new RealInstall(folder);
        String launch = RealInstall.mpirun() + " -np 3 --mca coll_tuned_dynamic_rules_filename " + rules
                + " --mca coll_tuned_use_dynamic_rules %d " + build("mpicc", "library_calls.c", "-O") + " " + function;
        Configuration configuration = Configuration.of(Release.of("4.1.4"))
                .with("coll_tuned_use_dynamic_rules", "1")
                .withRules(RuleText.read(rules));

        install.succeed(launch.formatted(0));
        assertThat(install.run("", launch.formatted(1).split(" ", -1)).status()).isNotZero();
        assertThat(Checker.check(configuration, new CheckOptions(Scope.ALL.withProfile(Profile.read(table)), Set.of()))
                        .passes(false))
                .isFalse();
    }
}
