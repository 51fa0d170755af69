package org.collsim.timings;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.release.Release;

/**
 * The name of a benchmark's log, which says what the log itself does not. It extends the names of
 * ompi-collectives-tuning, {@code bcast/2_16ranks_run0.out}, to {@code bcast/2_fanout4_seg8192_16ranks_2nodes_run0.out}.
 */
public final class RunName {
    /** A log has this ending until its run has succeeded. */
    public static final String UNFINISHED = ".part";

    private static final Pattern NAME = Pattern.compile(
            "(?:(\\d{1,2}|hcoll|ucc)|[a-z_]+?)(?:_(?:fanout|seg|req)\\d+){0,3}_\\d+ranks(?:_\\d+nodes?)?(?:_\\d+ppn)?(?:_bynode)?(?:_run\\d+)?(?:\\..*)?");

    private RunName() {}

    /** The name up to {@code _run}, which the repetition's number follows. Unknown conditions are left out. */
    public static String stem(Release release, TimedChoice candidate, int ranks, Conditions conditions) {
        Choice choice = candidate.choice();
        HanChoice han = candidate.han();
        String what = candidate.isDefault() ? "default" : candidate.id();
        if (choice != null) {
            what += (choice.algorithm().takes(Knob.FANOUT, release) ? "_fanout" + choice.fanout() : "")
                    + (choice.segmentBytes() == 0 ? "" : "_seg" + choice.segmentBytes())
                    + (choice.maxRequests() == 0 ? "" : "_req" + choice.maxRequests());
        } else if (han != null && HanChoice.isSegmented(han.collective(), han.algorithm())) {
            what += "_seg" + han.segmentBytes();
        }
        return what + "_" + ranks + "ranks"
                + (conditions.nodes() == 0 ? "" : "_" + conditions.nodes() + "nodes")
                + (conditions.ranksPerNode() == 0 ? "" : "_" + conditions.ranksPerNode() + "ppn")
                + (conditions.isByNode() ? "_bynode" : "");
    }

    static boolean isStandard(Path file) {
        return matcher(file).matches();
    }

    /** The algorithm's id, which no word marks as such. {@link Labels} reads the rest of the name. */
    static Optional<String> leadingId(Path file) {
        Matcher name = matcher(file);
        return Optional.ofNullable(name.matches() ? name.group(1) : null);
    }

    private static Matcher matcher(Path file) {
        return NAME.matcher(String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT));
    }
}
