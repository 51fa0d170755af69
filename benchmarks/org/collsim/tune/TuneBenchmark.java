package org.collsim.tune;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.timings.Measurements;
import org.collsim.timings.ReadOptions;
import org.collsim.tune.search.Tuner;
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
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Reads and tunes invented timings: about 3,000 rows for each rank count. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 2)
@Measurement(iterations = 3, time = 2)
public class TuneBenchmark {
    private static final Configuration CONFIGURATION = Configuration.of("4.1.6");

    @Param({"9", "90"})
    public int rankCounts;

    private Path file;
    private Measurements measurements;

    @Setup
    public void writeTimings() throws IOException {
        Random random = new Random(1);
        StringBuilder csv = new StringBuilder("collective,algorithm,ranks,bytes,max_us\n");
        for (Collective collective : Collective.values()) {
            for (TunedAlgorithm algorithm : TunedAlgorithm.of(CONFIGURATION.release(), collective)) {
                double latency = 1 + random.nextDouble();
                double perByte = (1 + random.nextDouble()) / 1000;
                for (int row = 0; row < rankCounts * 19 * 3 && !algorithm.isTwoProc(); row++) {
                    int ranks = 4 + 4 * (row / (19 * 3));
                    long bytes = 4L << (row % 19);
                    double micros = (latency + perByte * bytes) * ranks * Math.exp(0.05 * random.nextGaussian());
                    csv.append(String.format(
                            Locale.ROOT, "%s,%d,%d,%d,%.2f%n", collective, algorithm.id(), ranks, bytes, micros));
                }
            }
        }
        file = Files.writeString(Files.createTempFile("timings", ".csv"), csv);
        measurements = read();
    }

    @TearDown
    public void deleteTimings() throws IOException {
        Files.delete(file);
    }

    @Benchmark
    public Measurements read() {
        return Measurements.read(List.of(file), ReadOptions.of(CONFIGURATION.release()));
    }

    @Benchmark
    public Tuning tune() {
        return Tuner.tune(CONFIGURATION, measurements, TuneOptions.SAFE);
    }
}
