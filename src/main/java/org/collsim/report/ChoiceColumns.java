package org.collsim.report;

import java.util.LinkedHashMap;
import java.util.Map;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.NbcChoice;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.release.Release;
import org.collsim.select.Selection;

/** The columns in which the probe, and so {@code decide} and {@code trace --batch}, give a selection. */
public final class ChoiceColumns {
    public static final String HEADER = "algorithm\tfanout\tsegsize\tmax_requests";
    public static final String NONE = "-\t-\t-\t-";

    private ChoiceColumns() {}

    /** The arguments that tuned's selected algorithm takes, by their columns, which are also their names in JSON. */
    public static Map<String, Object> knobs(Release release, Selection selection) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Knob knob : Knob.values()) {
            selection
                    .tunedChoice()
                    .filter(choice -> choice.algorithm().takes(knob, release))
                    .ifPresent(choice -> values.put(HEADER.split("\t", -1)[1 + knob.ordinal()], choice.value(knob)));
        }
        selection
                .hanChoice()
                .filter(han -> HanChoice.isSegmented(han.collective(), han.algorithm()))
                .ifPresent(han -> values.put("segsize", han.segmentBytes()));
        return values;
    }

    /** Tuned's or libnbc's algorithm, and tuned's arguments, with {@code -} for those that it does not take. */
    public static String of(Release release, Selection selection) {
        Choice choice = selection.tunedChoice().orElse(null);
        if (choice == null) {
            return selection.algorithm().orElse(null) instanceof NbcChoice nbc
                    ? nbc.nameIn(release) + "\t-\t-\t-"
                    : NONE;
        }
        StringBuilder columns = new StringBuilder(choice.algorithm().nameIn(release));
        for (Knob knob : Knob.values()) {
            columns.append('\t').append(choice.algorithm().takes(knob, release) ? choice.value(knob) : "-");
        }
        return columns.toString();
    }

    /** Whether the algorithm was entered: {@code ok}, {@code bypassed}, {@code undefined} or a failure. */
    public static String status(Selection selection) {
        if (selection instanceof Selection.Fatal fatal) {
            return fatal.outcome().toString();
        }
        if (selection.tunedId().isPresent()) {
            return selection.tunedChoice().isPresent() ? "ok" : "MPI_ERR_ARG";
        }
        return selection.atBest().equals(selection) ? "bypassed" : "undefined";
    }
}
