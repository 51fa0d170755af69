package org.collsim.datatype;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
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
 * Packs the messages of {@code benchmarks/datatypes.tsv}. For a real {@code MPI_Pack} of the same ones, build {@code
 * benchmarks/mpi_pack.c} and run {@code tail -n +2 benchmarks/datatypes.tsv | cut -f 2,3 | ./mpi_pack --time}.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
public class PackBenchmark {
    @Param({"struct-2014", "small-struct", "column", "strided-int", "face", "rows", "irregular", "contiguous"})
    public String name;

    private TypedMessage message;
    private byte[] memory;
    private byte[] packed;

    static String[] row(String name) throws IOException {
        return Files.readAllLines(Path.of("benchmarks/datatypes.tsv")).stream()
                .map(line -> line.split("\t", -1))
                .filter(columns -> columns[0].equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Setup
    public void prepare() throws IOException {
        String[] row = row(name);
        message = Datatype.parse(row[1]).times(Long.parseLong(row[2]));
        memory = new byte[(int) message.trueExtentBytes()];
        packed = new byte[(int) message.sizeBytes()];
    }

    @Benchmark
    public byte[] pack() {
        message.pack(memory, (int) -message.trueLbBytes(), 0, packed);
        return packed;
    }
}
