package org.collsim.cli;

import static org.collsim.mpi.Collective.ALLTOALLW;
import static org.collsim.mpi.Collective.GATHERV;
import static org.collsim.mpi.Collective.SCATTERV;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Traces every algorithm on the installed Open MPI, at rank counts that no recording has. */
@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_OMPI_PREFIX", matches = ".+")
class LiveTraceTest {
    @TempDir
    Path folder;

    @Test
    void theProbeSeesTheSameMessages() throws IOException, InterruptedException {
        ProbedInstall install = new ProbedInstall(System.getenv("COLLSIM_OMPI_PREFIX"), folder);
        Release release = install.release();
        Random random = new Random(1);
        StringBuilder cases =
                new StringBuilder("collective\tcomm_size\tcount\ttype_size\tcommutative\troot\tsettings\n");
        for (TunedAlgorithm algorithm : TunedAlgorithm.values()) {
            Collective collective = algorithm.collective();
            String forced = "coll_tuned_" + collective + "_algorithm";
            for (int ranks = 9; ranks <= 10 && algorithm.existsIn(release); ranks++) {
                String settings = forced + "=" + algorithm.id()
                        + (algorithm.takes(Knob.SEGMENT_SIZE, release) ? "," + forced + "_segmentsize=100" : "")
                        + (ranks == 10 && collective.allowsInPlace()
                                ? collective.isRooted() ? ",root:in-place" : ",all:in-place"
                                : "");
                cases.append("%s\t%d\t%d\t16\t%d\t%d\t%s\n"
                        .formatted(
                                collective,
                                ranks,
                                1 + random.nextInt(150),
                                random.nextInt(2),
                                random.nextInt(ranks),
                                settings));
            }
        }
        for (Collective collective : List.of(GATHERV, SCATTERV, ALLTOALLW)) {
            for (int ranks : new int[] {2, 9, 10}) {
                cases.append("%s\t%d\t%d\t16\t1\t%d\t%s\n"
                        .formatted(
                                collective,
                                ranks,
                                1 + random.nextInt(150),
                                random.nextInt(ranks),
                                ranks < 10 ? "-" : collective.isRooted() ? "root:in-place" : "all:in-place"));
            }
        }
        String probed = install.trace(
                cases.toString(), "--batch", "--timeout", "20", "--mca", "coll_tuned_use_dynamic_rules", "1");
        TraceTable.assertReproduces(probed, release.toString(), "");
    }
}
