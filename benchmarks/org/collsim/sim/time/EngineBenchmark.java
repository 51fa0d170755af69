package org.collsim.sim.time;

import java.util.concurrent.TimeUnit;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.MachineFile;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Whole predictions through the library. The line {@code messages} gives messages per second. */
@State(Scope.Thread)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 1, jvmArgsAppend = "-XX:+UseSerialGC")
public class EngineBenchmark {
    /** Algorithm, ranks and bytes. The small ones are what a calibration runs. */
    @Param({
        "ALLREDUCE_RING 4096 4194304",
        "ALLREDUCE_RING 1000 65536000",
        "ALLREDUCE_RECURSIVE_DOUBLING 1048576 1024",
        "BCAST_BINOMIAL 1048576 1024",
        "ALLTOALL_LINEAR 1024 1024",
        "ALLREDUCE_RECURSIVE_DOUBLING 16 1024"
    })
    public String call;

    /** Even inputs flatter a radix queue, so there are also 32 ranks a node that start up to 50 us apart. */
    @Param({"false", "true"})
    public boolean sharedAndUneven;

    private Simulator simulator;
    private Choice choice;
    private Call asked;

    /** Counts messages for JMH. */
    @AuxCounters
    @State(Scope.Thread)
    public static class Counter {
        public long messages;
    }

    @Setup
    public void prepare() {
        Machine machine = MachineFile.standard()
                .withLayout(sharedAndUneven ? 32 : 1, Machine.Mapping.CORE)
                .withSkew(new Machine.Skew(sharedAndUneven ? 50_000 : 0, 1));
        simulator = new Simulator(machine, Selector.of(Configuration.of("4.1")), true);
        String[] words = call.split(" ", -1);
        choice = Choice.of(TunedAlgorithm.valueOf(words[0]));
        asked = Call.ofBytes(choice.algorithm().collective(), Integer.parseInt(words[1]), Long.parseLong(words[2]));
    }

    @Benchmark
    public long predict(Counter counter) {
        Prediction prediction = simulator.predict(asked, choice);
        counter.messages += prediction.messages();
        return prediction.finishNanos();
    }
}
