package org.collsim.tune;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.rules.RuleText;
import org.collsim.score.ProfileScore;
import org.collsim.score.Score;
import org.collsim.score.ScoreChange;
import org.collsim.select.Configuration;

/**
 * A rule file, what switches it on, and what it is expected to gain.
 *
 * @param text the file's content
 * @param parameters the MCA parameters that must go with it, in order, apart from the names of the new files
 * @param changesHan whether some of them are new settings for han
 * @param configuration the file as the release reads it, with those parameters
 * @param score that configuration on the measurements; on the simulated times if there are none
 * @param heldOutGain how many times faster than the default the timings vouch for, less what luck could explain; empty for simulated times
 * @param unlocked what each assumption that was not made would gain
 * @param notes what a user must know beyond the figures
 * @param profile what it does for the application, if it was made for one
 */
public record Tuning(
        String text,
        Map<String, String> parameters,
        boolean changesHan,
        Configuration configuration,
        Set<Assumption> assumed,
        double price,
        Basis basis,
        Score score,

        OptionalDouble heldOutGain,
        Map<Collective, CollectiveResult> parts,
        Map<Assumption, Unlocked> unlocked,
        List<String> notes,
        Optional<Updated> updated,
        Optional<ProfileScore> profile) {

    /** How the text of han's file begins. */
    public static final String HAN_FILE_START = "# Written by collsim tune: rules for coll/han";

    /** The file that was edited, and what the edit does to each cell. */
    public record Updated(RuleText old, ScoreChange change) {}

    /** Han's file, if one must go with tuned's. */
    public Optional<String> hanText() {
        return configuration
                .hanRules()
                .filter(file -> updated.isEmpty())
                .map(file -> file.text().toString());
    }

    /** One collective's share. */
    public record CollectiveResult(int rules, OptionalDouble heldOutGain) {}

    /** How many times faster again, over all cells and for each collective that gains. */
    public record Unlocked(double gain, Map<Collective, Double> byCollective) {}

    public int rules() {
        return parts.values().stream().mapToInt(CollectiveResult::rules).sum();
    }

    /** Where the times of a rank count come from. */
    public enum Basis {
        MEASURED("measured"),
        INTERPOLATED("interpolated"),
        EXTRAPOLATED("predicted by the calibrated model"),
        SIMULATED("predicted by simulation alone");
        private final String words;

        Basis(String words) {
            this.words = words;
        }

        @Override
        public String toString() {
            return words;
        }
    }
}
