package org.collsim.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.collsim.datatype.RealInstall;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.profile.Profile.ProfiledCalls;
import org.collsim.select.Interval;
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
        return count(compiler, source, "");
    }

    private Profile count(String compiler, String source, String alsoPreloaded)
            throws IOException, InterruptedException {
        RealInstall install = new RealInstall(folder);
        Path wrapper = folder.resolve("count_calls.so");
        Path program = folder.resolve("program");
        Path table = folder.resolve("calls.tsv");
        install.succeed("env OMPI_CC=cc " + RealInstall.tool("mpicc") + " -shared -fPIC -o " + wrapper
                + " src/main/c/count_calls.c -ldl");
        install.succeed(
                "env OMPI_CC=cc " + RealInstall.tool(compiler) + " -o " + program + " src/test/programs/" + source);
        install.succeed(RealInstall.mpirun() + " -np 4 -x LD_PRELOAD=" + wrapper + alsoPreloaded + " -x COLLSIM_CALLS="
                + table + " " + program);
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
        assertThat(profile.evidence()).containsExactly(Assumption.CONTIGUOUS_TYPES);
    }

    @Test
    void seesFortran() throws IOException, InterruptedException {
        Profile profile = count("mpifort", "calls.f90");

        assertThat(profile.rows())
                .extracting(ProfiledCalls::call)
                .containsExactly(Call.of(Collective.ALLREDUCE, 4, 3, 8), Call.of(Collective.BARRIER, 4, 0, 0));
        assertThat(profile.rows().get(0).kinds()).containsExactly(CallKind.IN_PLACE);
        assertThat(profile.evidence()).containsExactly(Assumption.values());
    }

    @Test
    void countsNonBlockingCallsAndTheirWaits() throws IOException, InterruptedException {
        Profile profile = count("mpicc", "solver.c");
        assertThat(profile.nonBlocking()).singleElement().satisfies(row -> {
            assertThat(row.call().name()).isEqualTo("iallreduce");
            assertThat(row.calls()).isEqualTo(100);
            assertThat(row.totalMicros().orElseThrow()).isPositive();
        });
        assertThat(profile.rows()).extracting(row -> row.call().commSize()).containsExactlyInAnyOrder(2, 4);
    }

    @Test
    void notesWhatEachAssumptionRestsOn() throws IOException, InterruptedException {
        Profile profile = count("mpicc", "typed_calls.c");

        assertThat(countsWith(profile, CallKind.STRUCT_MEMBER)).containsExactly(3, 4);
        assertThat(countsWith(profile, CallKind.IN_PLACE_REPEATED)).containsExactly(5);
        assertThat(countsWith(profile, CallKind.IN_PLACE)).isEmpty();
        assertThat(countsWith(profile, CallKind.IGNORED_ZERO)).containsExactly(7);
        assertThat(countsWith(profile, CallKind.ONE_BIG_ELEMENT)).containsExactly(6, 8, 16);
        assertThat(profile.commSizes()).containsExactly(Interval.of(2), Interval.of(4));
        assertThat(profile.rows()).allMatch(row -> row.call().buffers() == BufferKind.HOST);
    }

    private static List<Integer> countsWith(Profile profile, CallKind kind) {
        return profile.rows().stream()
                .filter(row -> row.kinds().contains(kind))
                .map(row -> row.call().common().recvCount())
                .toList();
    }

    @Test
    void asksALoadedDriverWhereTheBuffersAre() throws IOException, InterruptedException {
        Path driver = folder.resolve("driver.so");
        new RealInstall(folder)
                .succeed("cc -shared -fPIC -Wl,-soname,libcuda.so.1 -o " + driver + " src/test/programs/fake_cuda.c");

        assertThat(count("mpicc", "odd_calls.c", ":" + driver).rows())
                .extracting(row -> row.call().buffers())
                .containsOnly(BufferKind.GPU);
    }
}
