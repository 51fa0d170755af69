package org.collsim.report;

import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Knob;
import org.collsim.release.Release;
import org.collsim.select.Selection;

/** The columns in which the probe, and so {@code decide} and {@code trace --batch}, give a selection. */
public final class ChoiceColumns {
    public static final String HEADER = "algorithm\tfanout\tsegsize\tmax_requests";
    public static final String NONE = "-\t-\t-\t-";

    private ChoiceColumns() {}

    /** A knob's column, and its name in JSON. */
    public static String name(Knob knob) {
        return HEADER.split("\t", -1)[1 + knob.ordinal()];
    }

    /** The algorithm and its arguments, with {@code -} for those that it does not take. */
    public static String of(Release release, Selection selection) {
        if (!(selection instanceof Selection.Tuned tuned)) {
            return NONE;
        }
        Choice choice = tuned.choice();
        StringBuilder columns = new StringBuilder(choice.algorithm().nameIn(release));
        for (Knob knob : Knob.values()) {
            columns.append('\t').append(choice.algorithm().takes(knob, release) ? choice.value(knob) : "-");
        }
        return columns.toString();
    }

    /** Whether the algorithm was entered: {@code ok}, {@code bypassed}, {@code undefined} or a failure. */
    public static String status(Selection selection) {
        if (selection instanceof Selection.Tuned) {
            return "ok";
        }
        if (selection instanceof Selection.Fatal fatal) {
            return fatal.outcome().toString();
        }
        if (selection instanceof Selection.OutOfRange) {
            return "MPI_ERR_ARG";
        }
        return selection instanceof Selection.Undefined ? "undefined" : "bypassed";
    }
}
