package org.collsim.report.html;

import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SelectedAlgorithm;
import org.jspecify.annotations.Nullable;

/** The class in the style sheet that gives an algorithm its colour, the same in maps and charts. */
final class Palette {
    private Palette() {}

    static String of(@Nullable SelectedAlgorithm algorithm) {
        return switch (algorithm) {
            case HanChoice han -> "han-" + han.algorithm();
            case Choice choice -> "c" + choice.algorithm().id();
            case null, default -> "c0";
        };
    }
}
