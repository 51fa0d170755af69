package site;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.collsim.Collsim;
import org.collsim.mpi.Call;
import org.collsim.select.Configuration;
import org.collsim.testkit.Any;
import org.openjdk.jmh.annotations.*;
import org.openjdk.jmh.infra.Blackhole;

/** What collsim takes to answer one call under the site's file. Run it with {@code mvn test-compile exec:exec}. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class SelectionBenchmark {
    private static final int CALLS = 1024;

    private final Collsim site = Collsim.of(Configuration.of("4.1.6").withRules(Path.of("site.rules")));
    private final List<Call> calls = Any.samples(Any.call().ranks(2, 512), CALLS, /* seed= */ 1);

    @Benchmark
    @OperationsPerInvocation(CALLS)
    public void select(Blackhole sink) {
        for (Call call : calls) {
            sink.consume(site.select(call));
        }
    }
}
