package org.collsim.algorithm;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Expands the steps of all ranks, one message of each in turn as a simulation does, so every rank's program is alive at
 * once. The {@code messages} row is the rate; the heap is too small for anything that stored a schedule.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(
        value = 1,
        jvmArgs = {"-Xmx512m", "-XX:+UseSerialGC"})
public class ExpansionBenchmark {
    /** An algorithm and a number of ranks. */
    @Param({
        "ALLREDUCE_RING 4096",
        "ALLREDUCE_RECURSIVE_DOUBLING 1048576",
        "ALLTOALL_LINEAR_SYNC 4096",
        "ALLREDUCE_NONOVERLAPPING 1048576"
    })
    public String run;

    private Execution execution;

    /** Counts what JMH then divides by the time. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.OPERATIONS)
    public static class Sent {
        public long messages;

        @Setup(Level.Iteration)
        public void reset() {
            messages = 0;
        }
    }

    @Setup
    public void prepare() {
        String[] words = run.split(" ", -1);
        TunedAlgorithm algorithm = TunedAlgorithm.valueOf(words[0]);
        Selector selector = Selector.of(Configuration.of("5.0"));
        Call call = Call.of(algorithm.collective(), Integer.parseInt(words[1]), 100_003, 8);
        execution = Execution.of(selector, call, Choice.of(selector.release(), algorithm, 0, 0, 8));
    }

    @Benchmark
    public void expand(Sent sent, Blackhole sink) {
        Program[] programs = new Program[execution.size()];
        Arrays.setAll(programs, execution::program);
        for (int alive = programs.length; alive > 0; ) {
            int stillAlive = 0;
            for (int i = 0; i < alive; i++) {
                if (upToNextSend(programs[i], sink)) {
                    programs[stillAlive++] = programs[i];
                }
            }
            sent.messages += stillAlive;
            alive = stillAlive;
        }
    }

    private static boolean upToNextSend(Program program, Blackhole sink) {
        for (StepKind step = program.next(); step != StepKind.DONE; step = program.next()) {
            sink.consume(program.bytes() + program.peer());
            if (step == StepKind.SEND || step == StepKind.ISEND) {
                return true;
            }
            if (step == StepKind.WAIT_ANY) {
                program.wake(0, 0);
            }
        }
        return false;
    }
}
