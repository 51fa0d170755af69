package org.collsim.proof;

import java.util.List;
import java.util.OptionalLong;
import org.collsim.mpi.Collective;

/**
 * What a real run showed of one collective's rules.
 *
 * @param bytes the size of the call that was made, as OSU counts it; empty if none was
 * @param reason what ran, or why that cannot be told
 */
public record Testimony(Collective collective, int commSize, OptionalLong bytes, Standing standing, String reason) {
    /** Whether the files were seen in force, and nowhere seen not to be. */
    public static boolean proves(List<Testimony> all) {
        List<Standing> seen = all.stream().map(Testimony::standing).toList();
        return seen.contains(Standing.IN_FORCE) && !seen.contains(Standing.NOT_IN_FORCE);
    }

    /** Whether the file decided the call. */
    public enum Standing {
        IN_FORCE("in force"),
        NOT_IN_FORCE("not in force"),
        CANNOT_TELL("cannot tell");

        private final String words;

        Standing(String words) {
            this.words = words;
        }

        @Override
        public String toString() {
            return words;
        }
    }
}
