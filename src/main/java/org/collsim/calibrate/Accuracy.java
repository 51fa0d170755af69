package org.collsim.calibrate;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.hipparchus.stat.descriptive.rank.Median;

/**
 * How well predictions match measurements.
 *
 * @param medianError of |predicted / measured - 1|, over all times
 * @param slowDown the geometric mean, over the cells, of the measured time of the algorithm predicted to be fastest over
 *     that of the fastest
 */
public record Accuracy(int cells, double medianError, double slowDown) {

    static Accuracy of(List<Residual> residuals) {
        List<List<Residual>> cells = Observation.byCell(residuals, Residual::observation);
        List<Double> errors = residuals.stream()
                .map(each ->
                        Math.abs(each.predictedMicros() / each.observation().micros() - 1))
                .toList();
        double logSum = 0;
        int choices = 0;
        for (List<Residual> cell : cells) {
            Residual chosen = Collections.min(cell, Comparator.comparingDouble(Residual::predictedMicros));
            Residual best = Collections.min(
                    cell, Comparator.comparingDouble(each -> each.observation().micros()));
            logSum +=
                    Math.log(chosen.observation().micros() / best.observation().micros());
            choices += cell.size() > 1 ? 1 : 0;
        }
        return new Accuracy(cells.size(), median(errors), Math.exp(logSum / Math.max(1, choices)));
    }

    static double median(List<Double> values) {
        return new Median()
                .evaluate(values.stream().mapToDouble(Double::doubleValue).toArray());
    }
}
