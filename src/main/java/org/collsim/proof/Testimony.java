package org.collsim.proof;

import java.util.List;
import java.util.OptionalLong;
import org.collsim.mpi.Collective;

/**
 * What a real run showed of one collective's rules.
 *
 * @param file whose rule file it is: {@code tuned} or {@code han}
 * @param bytes the size of the call that was made, as OSU counts it; empty if none was
 * @param reason what ran, or why that cannot be told
 */
public record Testimony(
        Collective collective, int commSize, OptionalLong bytes, Standing standing, String reason, String file) {
    /** Whether each file was seen in force, and nowhere seen not to be. */
    public static boolean proves(List<Testimony> all) {
        List<String> seen = all.stream()
                .filter(each -> each.standing == Standing.IN_FORCE)
                .map(Testimony::file)
                .toList();
        return !all.isEmpty()
                && all.stream().allMatch(each -> each.standing != Standing.NOT_IN_FORCE && seen.contains(each.file));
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
