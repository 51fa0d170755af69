package org.collsim.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.collsim.testkit.CollsimAssertions.assertThat;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.sim.machine.MachineFile;
import org.junit.jupiter.api.Test;

class ConfigurationAssertTest {
    private static final Call BCAST = Call.of(Collective.BCAST, 64, 1 << 20, 1);
    private static final Call BARRIER = Call.of(Collective.BARRIER, 3, 0, 0);
    private static final Configuration LINEAR = with("1 7 1 2 1\n0 1 0 0");
    private static final Configuration BINOMIAL = with("1 7 1 2 1\n0 6 0 0");
    private static final Configuration TWO_PROC = with("1 6 1 2 1\n0 5 0 0");

    private static Configuration with(String rules) {
        return Configuration.of("4.1.6").withRules(RuleText.of("site.rules", rules + "\n"));
    }

    private static void fails(ThrowingCallable assertion, String... words) {
        assertThatThrownBy(assertion).isInstanceOf(AssertionError.class).hasMessageContainingAll(words);
    }

    @Test
    void whatHoldsPasses() {
        assertThat(BINOMIAL)
                .loads()
                .neverFails()
                .succeeds(BCAST)
                .selects(BCAST, TunedAlgorithm.BCAST_BINOMIAL)
                .executes(BCAST, TunedAlgorithm.BCAST_BINOMIAL)
                .isNoSlowerThan(LINEAR, MachineFile.standard(), BCAST);
        assertThat(TWO_PROC).endsIn(BARRIER, Outcome.MPI_ERR_UNSUPPORTED_OPERATION);
    }

    @Test
    void aFailureNamesTheCauseAndTheLine() {
        fails(() -> assertThat(with("1 7 1 2 1\n8 1 0 0")).loads(), "site.rules:2", "first-rule-not-zero");
        fails(() -> assertThat(Configuration.of("5.0")).loads(), "has none");
        fails(() -> assertThat(LINEAR.with("coll_tuned_use_dynamic_rules", "0")).loads(), "never read");
        fails(() -> assertThat(TWO_PROC).neverFails(), "site.rules:2", "two-proc-wrong-size");
        fails(() -> assertThat(TWO_PROC).succeeds(BARRIER), "barrier on 3 ranks", "exactly 2 ranks", "site.rules:2");
        fails(() -> assertThat(LINEAR).selects(BCAST, TunedAlgorithm.BCAST_BINOMIAL), "basic_linear (site.rules:2)");
        fails(
                () -> assertThat(LINEAR).isNoSlowerThan(BINOMIAL, MachineFile.standard(), BCAST),
                "predicted",
                "binomial");
        fails(
                () -> assertThat(TWO_PROC).isNoSlowerThan(LINEAR, MachineFile.standard(), BARRIER),
                "MPI_ERR_UNSUPPORTED");
    }

    @Test
    void aFallbackIsSelectedButNotExecuted() {
        Configuration ring = with("1 2 1 2 1\n0 4 0 0");
        Call tiny = Call.of(Collective.ALLREDUCE, 8, 1, 4);
        assertThat(ring).selects(tiny, TunedAlgorithm.ALLREDUCE_RING);
        fails(() -> assertThat(ring).executes(tiny, TunedAlgorithm.ALLREDUCE_RING), "falls back to recursive_doubling");
    }

    @Test
    void whatIsNotModelledDoesNotSucceed() {
        fails(
                () -> assertThat(Configuration.of("5.0").with("coll_adapt_priority", "100"))
                        .succeeds(BCAST),
                "unknown");
    }

    @Test
    void aDeadRuleFailsNoCall() {
        assertThat(with("1 7 1 2 3\n0 6 0 0\n4096 1 0 0\n1024 5 0 0")).neverFails();
        assertThat(with("1 10 1 2 1\n0 1 0 0")).neverFails();
    }
}
