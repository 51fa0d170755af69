package org.collsim.tune.calibrate;

import java.util.ArrayList;
import java.util.List;

/** A measurement beside the model's time for it. */
public record Residual(Observation observation, double predictedMicros) {

    /** Predicts each observation, without corrections, and leaves out those that the model cannot. */
    public static List<Residual> of(Model model, List<Observation> observations, Phases progress) {
        double[] micros = Predictions.of(
                model, observations.stream().map(Observation::run).toList(), "comparing", progress);
        List<Residual> residuals = new ArrayList<>();
        for (int i = 0; i < micros.length; i++) {
            if (!Double.isNaN(micros[i])) {
                residuals.add(new Residual(observations.get(i), micros[i]));
            }
        }
        return residuals;
    }

    Residual correctedBy(Model model) {
        return new Residual(observation, predictedMicros * model.correction(observation.run()));
    }
}
