package org.collsim.autotune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MeasuredGainTest {
    @Test
    void theIntervalIsStudentsOnTheLogarithmsOfTheRatios() {
        // The logarithms are -0.1, -0.2 and -0.3, so the margin is 4.303 * 0.1 / sqrt(3).
        MeasuredGain gain = MeasuredGain.of(
                List.of(1.0, 2.0, 4.0), List.of(Math.exp(-0.1), 2 * Math.exp(-0.2), 4 * Math.exp(-0.3)));
        assertThat(gain.share()).isCloseTo(1 - Math.exp(-0.2), within(1e-9));
        assertThat(gain.low()).isCloseTo(1 - Math.exp(-0.2 + 0.2484), within(1e-4));
        assertThat(gain.isClear()).isFalse();
    }

    @Test
    void aSteadyGainIsClearUnlessItIsTiny() {
        assertThat(MeasuredGain.of(List.of(10.0, 20.0, 30.0), List.of(9.0, 18.1, 26.9))
                        .isClear())
                .isTrue();
        assertThat(MeasuredGain.of(List.of(10.0, 20.0, 30.0), List.of(9.95, 19.9, 29.85))
                        .isClear())
                .isFalse();
    }

    @Test
    void pureNoiseIsSeldomTakenForAGain() {
        Random random = new Random(1);
        Supplier<List<Double>> runs = () -> Stream.generate(() -> Math.exp(0.1 * random.nextGaussian()))
                .limit(10)
                .toList();
        assertThat(Stream.generate(() -> MeasuredGain.of(runs.get(), runs.get()))
                        .limit(2000)
                        .filter(MeasuredGain::isClear)
                        .count())
                .isBetween(25L, 75L);
    }
}
