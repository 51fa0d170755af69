package org.collsim.tune.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** All algorithms take the same time, so any rule is a mistake. {@code -Dcollsim.draws=100} gives the figures in the manual. */
class PureNoiseTest {
    private static final int DRAWS = Integer.getInteger("collsim.draws", 10);

    enum Luck {
        NORMAL(Random::nextGaussian),
        STUDENT_3(random -> random.nextGaussian()
                / Math.sqrt(DoubleStream.generate(random::nextGaussian)
                                .limit(3)
                                .map(x -> x * x)
                                .sum()
                        / 3)),
        /** One launch in twenty takes up to five times as long. */
        DISTURBED(random -> random.nextGaussian() / 3 + (random.nextInt(20) == 0 ? random.nextDouble(4, 16) : 0));

        final ToDoubleFunction<Random> draw;

        Luck(ToDoubleFunction<Random> draw) {
            this.draw = draw;
        }
    }

    @ParameterizedTest
    @CsvSource({"NORMAL,1", "NORMAL,3", "STUDENT_3,1", "STUDENT_3,2", "DISTURBED,1", "DISTURBED,3"})
    void hardlyEverWritesARuleAndPromisesNothing(Luck luck, int repetitions) {
        List<Tuning> tunings = IntStream.range(0, DRAWS)
                .parallel()
                .mapToObj(seed -> {
                    MadeUp timings = new MadeUp(Configuration.of("4.1.6"))
                            .noisy(0.03, repetitions)
                            .lucky(0.1, seed)
                            .drawing(luck.draw);
                    for (Collective collective :
                            List.of(Collective.ALLREDUCE, Collective.ALLGATHER, Collective.ALLTOALL)) {
                        timings.add(collective, (choice, ranks, bytes) -> 10 + bytes / 1e3, 4, 8, 16, 32, 64);
                    }
                    return timings.tune(TuneOptions.SAFE.withAssumed(EnumSet.allOf(Assumption.class)));
                })
                .toList();
        long written = tunings.stream().filter(tuning -> tuning.rules() > 0).count();
        double promised = tunings.stream()
                .mapToDouble(tuning -> tuning.heldOutGain().orElseThrow())
                .max()
                .orElseThrow();
        System.out.printf(
                "%s, %d runs: %d of %d draws write a file; the most promised is %.3f%n",
                luck, repetitions, written, DRAWS, promised);
        assertThat(written).isLessThanOrEqualTo(DRAWS / 10);
        assertThat(promised).isLessThanOrEqualTo(1.03);
    }
}
