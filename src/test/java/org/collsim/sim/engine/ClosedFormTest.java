package org.collsim.sim.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHER_RECURSIVE_DOUBLING;
import static org.collsim.catalogue.TunedAlgorithm.ALLGATHER_RING;
import static org.collsim.catalogue.TunedAlgorithm.ALLREDUCE_RABENSEIFNER;
import static org.collsim.catalogue.TunedAlgorithm.ALLREDUCE_RECURSIVE_DOUBLING;
import static org.collsim.catalogue.TunedAlgorithm.ALLREDUCE_RING;
import static org.collsim.catalogue.TunedAlgorithm.ALLTOALL_PAIRWISE;
import static org.collsim.catalogue.TunedAlgorithm.BARRIER_BRUCK;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_BASIC_LINEAR;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_BINOMIAL;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_PIPELINE;
import static org.collsim.catalogue.TunedAlgorithm.GATHER_BASIC_LINEAR;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Prediction;

/** The textbook formulas, exactly, on a machine where nothing is shared. */
@PropertyDefaults(tries = 40)
class ClosedFormTest {
    /** A message of m bytes takes alpha + m beta, where alpha is a latency and two overheads; gamma reduces a byte. */
    record Model(long latency, long overhead, long beta, long gamma, int m) {
        long alpha() {
            return latency + 2 * overhead;
        }

        long hop() {
            return alpha() + m * beta;
        }

        Machine machine(long eagerLimitBytes) {
            return TestMachines.flat(TestMachines.link(eagerLimitBytes, latency, overhead, beta), gamma);
        }

        Prediction predict(Choice choice, int ranks, int bytes) {
            return new Simulator(machine(TestMachines.NO_RENDEZVOUS), TestMachines.SELECTOR)
                    .predict(Call.of(choice.algorithm().collective(), ranks, bytes, 1), choice);
        }

        long time(TunedAlgorithm algorithm, int ranks, int bytes) {
            return predict(Choice.of(algorithm), ranks, bytes).finishNanos();
        }
    }

    @Provide
    Arbitrary<Model> models() {
        return Combinators.combine(
                        Arbitraries.longs().between(1, 5000),
                        Arbitraries.longs().between(1, 500),
                        Arbitraries.longs().between(1, 4),
                        Arbitraries.longs().between(0, 3),
                        Arbitraries.integers().between(1, 100_000))
                .as(Model::new);
    }

    @Property(seed = "1")
    void ringAllgather(@ForAll("models") Model c, @ForAll @IntRange(min = 2, max = 60) int p) {
        long time = (p - 1) * c.hop();
        long messages = p * (p - 1L);
        assertThat(c.predict(Choice.of(ALLGATHER_RING), p, c.m))
                .isEqualTo(new Prediction(Outcome.OK, time, time, messages, messages * c.m));
    }

    @Property(seed = "2")
    void ringAllreduce(@ForAll("models") Model c, @ForAll @IntRange(min = 2, max = 60) int p) {
        assertThat(c.time(ALLREDUCE_RING, p, p * c.m)).isEqualTo((p - 1) * (2 * c.hop() + c.m * c.gamma));
    }

    @Property(seed = "3")
    void recursiveDoublingAllreduce(@ForAll("models") Model c, @ForAll @IntRange(min = 1, max = 8) int log) {
        assertThat(c.time(ALLREDUCE_RECURSIVE_DOUBLING, 1 << log, c.m)).isEqualTo(log * (c.hop() + c.m * c.gamma));
    }

    @Property(seed = "4")
    void rabenseifnerAllreduce(@ForAll("models") Model c, @ForAll @IntRange(min = 1, max = 7) int log) {
        int p = 1 << log;
        assertThat(c.time(ALLREDUCE_RABENSEIFNER, p, p * c.m))
                .isEqualTo(2 * log * c.alpha() + (p - 1L) * c.m * (2 * c.beta + c.gamma));
    }

    @Property(seed = "5")
    void recursiveDoublingAllgather(@ForAll("models") Model c, @ForAll @IntRange(min = 1, max = 8) int log) {
        assertThat(c.time(ALLGATHER_RECURSIVE_DOUBLING, 1 << log, c.m))
                .isEqualTo(log * c.alpha() + ((1L << log) - 1) * c.m * c.beta);
    }

    @Property(seed = "6")
    void binomialBcast(@ForAll("models") Model c, @ForAll @IntRange(min = 1, max = 10) int log) {
        // The slowest path goes through first children if a hop outlasts the interval between two sends, as it must.
        assertThat(c.time(BCAST_BINOMIAL, 1 << log, c.m)).isEqualTo(log * c.hop());
    }

    @Property(seed = "7")
    void linearBcastAndGather(@ForAll("models") Model c, @ForAll @IntRange(min = 2, max = 200) int p) {
        long time = c.hop() + (p - 2) * Math.max(c.overhead, c.m * c.beta);
        assertThat(c.time(BCAST_BASIC_LINEAR, p, c.m)).isEqualTo(time);
        assertThat(c.time(GATHER_BASIC_LINEAR, p, c.m)).isEqualTo(time);
    }

    @Property(seed = "8")
    void pipelineBcast(
            @ForAll("models") Model any,
            @ForAll @IntRange(min = 2, max = 40) int p,
            @ForAll @IntRange(min = 1, max = 30) int segments) {
        Model c = new Model(any.latency, any.overhead, any.beta, 0, any.m + 1000); // bound by bandwidth
        assertThat(c.predict(new Choice(BCAST_PIPELINE, 0, c.m, 0), p, segments * c.m)
                        .finishNanos())
                .isEqualTo((p - 1) * c.hop() + (segments - 1) * c.m * c.beta);
    }

    @Property(seed = "9")
    void pairwiseAlltoall(@ForAll("models") Model c, @ForAll @IntRange(min = 2, max = 60) int p) {
        assertThat(c.time(ALLTOALL_PAIRWISE, p, c.m)).isEqualTo((p - 1) * c.hop());
    }

    @Property(seed = "10")
    void bruckBarrier(@ForAll("models") Model c, @ForAll @IntRange(min = 2, max = 300) int p) {
        int rounds = Integer.SIZE - Integer.numberOfLeadingZeros(p - 1);
        assertThat(c.time(BARRIER_BRUCK, p, 0)).isEqualTo(rounds * c.alpha());
    }

    @Property(seed = "11")
    void pingPong(@ForAll("models") Model c) {
        assertThat(Simulator.pingPongNanos(c.machine(c.m), true, c.m)).isEqualTo((double) c.hop());
        // Header, request and data each cross the network; each end also handles the closing word.
        assertThat(Simulator.pingPongNanos(c.machine(c.m - 1), true, c.m))
                .isBetween(
                        3.0 * c.latency + 5 * c.overhead + c.m * c.beta,
                        3.0 * c.latency + 6 * c.overhead + c.m * c.beta);
    }
}
