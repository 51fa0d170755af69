package org.collsim.tune.calibrate;

import java.util.ArrayList;
import java.util.List;
import org.collsim.io.ProgressListener;

/** A measurement beside the model's time for it. */
public record Residual(Observation observation, double predictedMicros) {

    /** Predicts each observation, without corrections, and leaves out those that the model cannot. */
    public static List<Residual> of(Model model, List<Observation> observations, ProgressListener progress) {
        double[] micros = model.uncorrectedMicros(
                observations.stream().map(Observation::run).toList(), progress.phase("comparing"));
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
