package org.collsim.sim.verify;

import java.util.concurrent.TimeUnit;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Verifies each algorithm once in a fresh JVM with a heap of 448 MiB, so the time includes warming up. The message is
 * 8 MiB and a little: 64 KiB segments for the trees, and two phases for the segmented ring.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(
        value = 1,
        jvmArgs = {"-Xmx448m", "-XX:+UseSerialGC"})
public class VerificationBenchmark {
    @Param
    public TunedAlgorithm algorithm;

    @Param("1024")
    public int ranks;

    private Execution execution;
    private EagerLimits eagerLimits;

    @Setup
    public void prepare() {
        Configuration configuration = Configuration.of(algorithm.existsIn(Release.newest()) ? "5.0" : "6.0");
        // The binomial scatter fails once a subtree has 2 GiB.
        int count = (algorithm == TunedAlgorithm.SCATTER_BINOMIAL ? 1 << 18 : 1 << 20) + 77;
        Call call = Call.of(algorithm.collective(), algorithm.isTwoProc() ? 2 : ranks, count, 8);
        int segmentBytes = algorithm == TunedAlgorithm.ALLREDUCE_SEGMENTED_RING ? 4096 : 65536;
        execution = Execution.of(
                Selector.of(configuration), call, Choice.of(configuration.release(), algorithm, 4, segmentBytes, 8));
        eagerLimits = EagerLimits.of(configuration);
    }

    @Benchmark
    public Verdict verify() {
        Verdict verdict = Verifier.verify(execution, eagerLimits);
        if (verdict.outcome() != Outcome.OK) {
            throw new IllegalStateException(verdict.problems().toString());
        }
        return verdict;
    }
}
