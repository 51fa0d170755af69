package org.collsim.check.compare;

import org.collsim.mpi.Call;
import org.collsim.select.Selection;
import org.collsim.select.Selector;

/** What one call gets, worked out without the classes under test. */
final class Observed {
    private Observed() {}

    static String of(Selector selector, Call call) {
        return of(selector, selector.select(call));
    }

    static String of(Selector selector, Selection selection) {
        if (selection instanceof Selection.Tuned tuned) {
            return tuned.choice()
                    .describe(selector.release())
                    .replace("bruck-k-fanout (fanout 2)", "bruck")
                    .replace("halfing", "halving");
        }
        return selection instanceof Selection.OtherComponent other
                ? other.component()
                        + other.decidedBy()
                                .flatMap(any -> other.algorithm())
                                .map(algorithm -> " " + algorithm.describe(selector.release()))
                                .orElse("")
                : selection.getClass().getSimpleName();
    }
}
