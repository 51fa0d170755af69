package org.collsim.autotune;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.collsim.mpi.Assumption;

/**
 * What to tune for.
 *
 * @param launcher such as {@code mpirun -np 64}
 * @param program the rest of the user's command; none, to tune the machine
 * @param assumed only without a program, since a profile shows what may be assumed
 * @param environment that of every job
 * @param folder gets the deployment, and in {@code work} what an interrupted run resumes from
 */
public record AutotuneOptions(
        List<String> launcher,
        List<String> program,
        Set<Assumption> assumed,
        Map<String, String> environment,
        Path folder,
        Duration timeLimit) {}
