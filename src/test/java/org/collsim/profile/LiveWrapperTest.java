package org.collsim.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Path;
import org.collsim.datatype.RealInstall;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_OMPI_PREFIX", matches = ".+")
class LiveWrapperTest {
    @TempDir
    Path folder;

    private Profile count(String compiler, String source) throws IOException, InterruptedException {
        RealInstall install = new RealInstall(folder);
        Path wrapper = folder.resolve("count_calls.so");
        Path program = folder.resolve("program");
        Path table = folder.resolve("calls.tsv");
        install.succeed("env OMPI_CC=cc " + RealInstall.tool("mpicc") + " -shared -fPIC -o " + wrapper
                + " docs/examples/count_calls.c -ldl");
        install.succeed(
                "env OMPI_CC=cc " + RealInstall.tool(compiler) + " -o " + program + " src/test/programs/" + source);
        install.succeed(RealInstall.mpirun() + " -np 4 -x LD_PRELOAD=" + wrapper + " -x COLLSIM_CALLS=" + table + " "
                + program);
        return Profile.read(table);
    }

    @Test
    void notesUnusualCallsOnEveryCommunicator() throws IOException, InterruptedException {
        Profile profile = count("mpicc", "odd_calls.c");

        assertThat(profile.rows())
                .extracting(ProfiledCalls::call, ProfiledCalls::calls)
                .containsExactly(
                        tuple(Call.of(Collective.ALLGATHER, 4, 2, 4), 1L),
                        tuple(Call.of(Collective.ALLREDUCE, 2, 7, 4).withCommutative(false), 1L),
                        tuple(Call.of(Collective.BCAST, 4, 5, 4), 3L));
        assertThat(profile.rows().get(0).kinds()).contains(CallKind.IN_PLACE_NULL_TYPE);
        assertThat(profile.evidence()).isEmpty();
    }

    @Test
    void seesFortran() throws IOException, InterruptedException {
        Profile profile = count("mpifort", "calls.f90");

        assertThat(profile.rows())
                .extracting(ProfiledCalls::call)
                .containsExactly(Call.of(Collective.ALLREDUCE, 4, 3, 8), Call.of(Collective.BARRIER, 4, 0, 0));
        assertThat(profile.rows().get(0).kinds()).containsExactly(CallKind.IN_PLACE);
    }
}
