package org.collsim.profile;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.collsim.io.InputException;
import org.collsim.io.InputFiles;
import org.collsim.mpi.Assumption;

/**
 * An application's calls of the collectives that rule files reach.
 *
 * @param otherMicros the time in collective calls that no rule changes, such as gatherv or those on one rank
 * @param seen the assumptions that some call breaks
 * @param notes what was left out or estimated
 */
public record Profile(
        String name, List<ProfiledCalls> rows, double otherMicros, Set<Assumption> seen, List<String> notes) {
    private static final int HEAD_BYTES = 4096;

    public Profile {
        rows = List.copyOf(rows);
        if (rows.isEmpty()) {
            throw new InputException(name + ": no call in it is one that a rule could change");
        }
    }

    /** Reads a table of calls, or mpiP's report. */
    public static Profile read(Path file) {
        try (InputStream in = new BufferedInputStream(InputFiles.open(file))) {
            in.mark(HEAD_BYTES);
            String head = new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1).replace("\0", "");
            in.reset();
            return head.toLowerCase(Locale.ROOT).contains("@ mpip")
                    ? MpipReport.read(file.toString(), InputFiles.reader(in))
                    : CallTable.read(file.toString(), in);
        } catch (IOException e) {
            throw InputException.of(file, e);
        }
    }

    /** The assumptions that the profile shows to hold for every call in it. */
    public Set<Assumption> evidence() {
        Set<Assumption> kept = EnumSet.allOf(Assumption.class);
        for (ProfiledCalls row : rows) {
            row.kinds().forEach(kind -> kind.ruledOutBy(row.call().collective()).ifPresent(kept::remove));
        }
        // No profile compares the ranks' arguments.
        kept.remove(Assumption.SAME_ARGUMENTS);
        return kept;
    }

    /** Refuses a promise that the application is seen to break. */
    public void requireKept(Set<Assumption> assumed) {
        for (Assumption broken : seen) {
            if (broken.followsFrom(assumed)) {
                throw new InputException(name + " has calls for which it is not true that " + broken.meaning()
                        + "; leave " + broken + " out of --assume");
            }
        }
    }
}
