package org.collsim.report.html;

import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SelectedAlgorithm;
import org.jspecify.annotations.Nullable;

/** The class in the style sheet that gives an algorithm its colour, the same in maps and charts. */
final class Palette {
    private Palette() {}

    static String of(@Nullable SelectedAlgorithm algorithm) {
        if (algorithm instanceof HanChoice han) {
            return "han-" + han.algorithm();
        }
        return "c" + (algorithm instanceof Choice choice ? choice.algorithm().id() : 0);
    }
}
