package org.collsim.rules;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.collsim.Collsim;
import org.collsim.check.CheckResult;
import org.collsim.check.compare.Conversion;
import org.collsim.check.compare.Converter;
import org.collsim.check.compare.Diff;
import org.collsim.check.map.DecisionMap;
import org.collsim.check.map.Scope;
import org.collsim.check.walk.Mapper;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.report.html.Contents;
import org.collsim.report.html.HtmlReport;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The library on a rule file, each time from the file on disk. */
@State(org.openjdk.jmh.annotations.Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 10, time = 1)
@Measurement(iterations = 3, time = 1)
public class RulesBenchmark {
    private static final Release RELEASE = Release.of("5.0");

    @Param({"600", "6000"})
    int rules;

    private Path file;

    @Setup
    public void write() throws IOException {
        file = Files.writeString(Files.createTempFile("bench", ".rules"), LargeRules.text(rules));
    }

    @TearDown
    public void delete() throws IOException {
        Files.delete(file);
    }

    @Benchmark
    public RuleFile read() {
        return RuleFile.read(RuleText.read(file), RELEASE);
    }

    @Benchmark
    public Explanation explain() {
        return Collsim.of(Configuration.of(RELEASE).withRules(file)).explain(Call.of(Collective.BCAST, 48, 1000, 8));
    }

    @Benchmark
    public CheckResult check() {
        return Collsim.of(Configuration.of(RELEASE).withRules(file)).check();
    }

    @Benchmark
    public List<DecisionMap> map() {
        return new Mapper(Configuration.of(RELEASE).withRules(file)).maps(Scope.ALL);
    }

    @Benchmark
    public Diff diff() {
        Configuration tuned = Configuration.of(RELEASE).withRules(file);
        return Diff.between(tuned.withoutRules(), tuned);
    }

    @Benchmark
    public Conversion convert() {
        return Converter.to(Release.of("6.0")).convert(read());
    }

    @Benchmark
    public void report() throws IOException {
        HtmlReport.of(Contents.of(Configuration.of(RELEASE).withRules(file)), done -> {})
                .write(Writer.nullWriter());
    }
}
