package org.collsim.autotune;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.collsim.deploy.Deployment;
import org.collsim.mpi.Assumption;

/**
 * @param adopted whether the deployment holds a tuning; otherwise it sets nothing
 * @param verdict the answer, in one sentence
 * @param gain measured on the program; empty if it was not run with a tuning
 * @param evidence what else a user should know, in sentences
 */
public record AutotuneResult(
        boolean adopted,
        String verdict,
        Set<Assumption> assumed,
        Optional<MeasuredGain> gain,
        List<String> evidence,
        Deployment deployment) {}
