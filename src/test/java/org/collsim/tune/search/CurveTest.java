package org.collsim.tune.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.Size;

class CurveTest {
    private static final int CANDIDATES = 3;
    private static final long[] SIZES = {1, 2, 16, 17, 1000, 1024};

    @Property(tries = 200, seed = "1")
    void findsTheCheapestOfAllAssignments(
            @ForAll @Size(6 * CANDIDATES) List<@DoubleRange(max = 1) Double> table,
            @ForAll @DoubleRange(max = 0.5) double price) {
        double[][] costs = new double[SIZES.length][CANDIDATES];
        for (int i = 0; i < table.size(); i++) {
            costs[i / CANDIDATES][i % CANDIDATES] = table.get(i);
        }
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
        NavigableMap<Long, Integer> chosen = new TreeMap<>();
        fit.steps().forEach(step -> chosen.put(step.fromBytes(), step.candidate()));
        double paid = price * fit.steps().size();
        for (int s = 0; s < SIZES.length; s++) {
            paid += costs[s][chosen.floorEntry(SIZES[s]).getValue()];
        }
        assertThat(fit.cost()).isCloseTo(least, within(1e-9));
        assertThat(paid).isCloseTo(least, within(1e-9));
    }
}
