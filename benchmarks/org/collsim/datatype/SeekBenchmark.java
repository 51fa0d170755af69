package org.collsim.datatype;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.collsim.datatype.TypedMessage.Field;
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

/** Finds the field at a scattered byte of a message. The time must not grow with the count. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
public class SeekBenchmark {
    private static final long STEP_BYTES = 1_000_000_007;

    @Param({"2", "2147483648"})
    public long count;

    private TypedMessage message;
    private long packedByte;

    @Setup
    public void prepare() throws IOException {
        message = Datatype.parse(PackBenchmark.row("struct-2014")[1]).times(count);
    }

    @Benchmark
    public Field seek() {
        packedByte = (packedByte + STEP_BYTES) % message.sizeBytes();
        return message.fieldAt(packedByte);
    }
}
