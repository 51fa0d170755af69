package org.collsim.select;

import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One block's rules at random sizes, as {@code benchmarks/tuned_peer.c} asks Open MPI. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(LookupBenchmark.QUERIES)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class LookupBenchmark {
    /** Too many for a branch predictor to learn. */
    static final int QUERIES = 1 << 16;

    private static final int STEP_BYTES = 1024;

    @Param({"8", "32", "256"})
    int rules;

    private final long[] sizes = new long[QUERIES];
    private final Call[] calls = new Call[QUERIES];
    private RuleLookup.SearchTable table;
    private Selector selector;

    @Setup
    public void setUp() {
        StringBuilder text = new StringBuilder("1 7 1 2 " + rules + "\n");
        for (int i = 0; i < rules; i++) {
            text.append(i * STEP_BYTES).append(' ').append(1 + i % 6).append(" 2 8192\n");
        }
        Configuration configuration = Configuration.of("5.0").withRules(RuleText.of("bench", text.toString()));
        RuleFile file = configuration.rules().orElseThrow();
        Decision none = new Decision.Leaf(new Selection.Bypassed("unused"));
        table = new RuleLookup(
                        file, file.sections().get(0).blocks().get(0), Collective.BCAST, configuration.tuned(), none)
                .table();
        selector = Selector.of(configuration);
        Random random = new Random(1);
        for (int i = 0; i < QUERIES; i++) {
            sizes[i] = 1 + random.nextInt(rules * STEP_BYTES);
            calls[i] = Call.of(Collective.BCAST, 64, (int) sizes[i], 1);
        }
    }

    /** From a size to the algorithm and its arguments: the work of {@code ompi_coll_tuned_get_target_method_params}. */
    @Benchmark
    public long lookup() {
        long sum = 0;
        for (long size : sizes) {
            sum += ((Selection.Tuned) table.find(size)).choice().segmentBytes();
        }
        return sum;
    }

    /** From a call: also the short cuts, the component, the block and the size, which Open MPI does elsewhere. */
    @Benchmark
    public long select() {
        long sum = 0;
        for (Call call : calls) {
            sum += ((Selection.Tuned) selector.select(call)).choice().segmentBytes();
        }
        return sum;
    }
}
