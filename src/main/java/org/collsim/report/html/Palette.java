package org.collsim.report.html;

import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Routine;
import org.collsim.catalogue.han.HanChoice;
import org.collsim.select.Selection;
import org.jspecify.annotations.Nullable;

/** The class in the style sheet that gives an algorithm its colour, the same in maps and charts. */
final class Palette {
    private Palette() {}

    static String of(Selection selection) {
        return of(selection.atBest().routine().orElse(null));
    }

    static String of(@Nullable Routine routine) {
        if (routine instanceof HanChoice han) {
            return "han-" + han.algorithm();
        }
        return "c" + (routine instanceof Choice choice ? choice.algorithm().id() : 0);
    }
}
