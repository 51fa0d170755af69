package org.collsim.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CurveTest {
    private static final int CANDIDATES = 3;
    private static final long[] SIZES = {1, 2, 16, 17, 1000, 1024};

    @Property(tries = 200, seed = "1")
    void findsTheCheapestOfAllAssignments(@ForAll long seed) {
        Random random = new Random(seed);
        double[][] costs = new double[SIZES.length][];
        for (int s = 0; s < SIZES.length; s++) {
            costs[s] = random.doubles(CANDIDATES).toArray();
        }
        double price = random.nextDouble() / 2;
        double least = Double.MAX_VALUE;
        for (int code = 0; code < Math.pow(CANDIDATES, SIZES.length); code++) {
            double cost = 0;
            for (int s = 0, rest = code, last = -1;
                    s < SIZES.length;
                    s++, last = rest % CANDIDATES, rest /= CANDIDATES) {
                cost += costs[s][rest % CANDIDATES] + (rest % CANDIDATES == last ? 0 : price);
            }
            least = Math.min(least, cost);
        }

        Curve.Fit fit = new Curve(SIZES, costs, new boolean[CANDIDATES]).fit(price);
        BlockSearch.RankBlock block = new BlockSearch.RankBlock(List.of(), fit.steps());
        double paid = price * fit.steps().size();
        for (int s = 0; s < SIZES.length; s++) {
            paid += costs[s][block.candidateAt(SIZES[s])];
        }
        assertThat(fit.cost()).isCloseTo(least, within(1e-9));
        assertThat(paid).isCloseTo(least, within(1e-9));
    }
}
