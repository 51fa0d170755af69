package org.collsim.release;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.jspecify.annotations.Nullable;

/** One Open MPI release. Ask it for a {@link Trait}; never compare its version. */
public final class Release {
    /** How the model of a release was established. */
    public enum Evidence {
        RUN("checked against a real install"),
        BUILT("selection checked against a build of its source"),
        TUNED_BUILT("selection checked against its coll/tuned, run in the 1.3.4 library"),
        CRASH_RUN("read from the source, and run only for the 2009 crash"),
        READ("from the source code, not tested"),
        PREVIEW("selection checked against a build of the unreleased v6.0.x branch of August 2026"),
        PRERELEASE("a prerelease, which may differ from the release that collsim models"),
        ASSUMED("newer than collsim knows, and assumed to act like the last known patch");

        private final String words;

        Evidence(String words) {
            this.words = words;
        }

        @Override
        public String toString() {
            return words;
        }
    }

    private record ReleaseLine(
            int major, int minor, int newestPatch, boolean released, Map<Integer, Evidence> patchesRun) {}

    private static final List<ReleaseLine> LINES = List.of(
            new ReleaseLine(1, 3, 4, true, Map.of(3, Evidence.CRASH_RUN, 4, Evidence.BUILT)),
            new ReleaseLine(
                    1, 4, 5, true, Map.of(2, Evidence.CRASH_RUN, 3, Evidence.TUNED_BUILT, 5, Evidence.CRASH_RUN)),
            new ReleaseLine(3, 1, 6, true, Map.of(4, Evidence.RUN)),
            new ReleaseLine(4, 0, 7, true, Map.of(5, Evidence.RUN)),
            new ReleaseLine(4, 1, 8, true, Map.of(4, Evidence.RUN, 6, Evidence.RUN)),
            new ReleaseLine(5, 0, 11, true, Map.of(5, Evidence.RUN, 11, Evidence.RUN)),
            new ReleaseLine(6, 0, 0, false, Map.of()));

    private static final Pattern VERSION = Pattern.compile(
            "v?(\\d{1,3})\\.(\\d{1,3})(?:\\.(?:x|(\\d{1,3})(?:[.~-]?((?:rc|a|b)\\d{1,3}))?[\\w.+~-]*))?");

    private final ReleaseLine line;
    private final int patch;
    private final int number;
    private final String prerelease;

    private Release(ReleaseLine line, int patch) {
        this(line, patch, "");
    }

    private Release(ReleaseLine line, int patch, String prerelease) {
        this.prerelease = prerelease;
        this.line = line;
        this.patch = patch;
        number = Versions.number(line.major, line.minor, patch);
    }

    /** The release of that version: {@code 4.1.4}, {@code 4.1.7rc1}, or {@code 5.0} for the newest patch of a line. */
    public static Release of(String version) {
        Matcher parts = VERSION.matcher(version.strip());
        if (parts.matches()) {
            for (ReleaseLine line : LINES) {
                if (line.major == Integer.parseInt(parts.group(1)) && line.minor == Integer.parseInt(parts.group(2))) {
                    return new Release(
                            line,
                            parts.group(3) == null ? line.newestPatch : Integer.parseInt(parts.group(3)),
                            requireNonNullElse(parts.group(4), ""));
                }
            }
        }
        List<String> known = LINES.stream()
                .map(line -> line.major + "." + line.minor + (line.released ? ".x" : " (preview)"))
                .toList();
        throw new InputException("Open MPI " + version + " is not modelled; collsim knows " + Words.list(known, "and"));
    }

    /** The newest release that is not a preview. */
    public static Release newest() {
        ReleaseLine newest = LINES.getFirst();
        for (ReleaseLine line : LINES) {
            newest = line.released ? line : newest;
        }
        return new Release(newest, newest.newestPatch);
    }

    /** Every known patch of every modelled line, oldest first. */
    public static List<Release> all() {
        List<Release> releases = new ArrayList<>();
        for (ReleaseLine line : LINES) {
            for (int patch = 0; patch <= line.newestPatch; patch++) {
                releases.add(new Release(line, patch));
            }
        }
        return List.copyOf(releases);
    }

    public boolean has(Trait trait) {
        return trait.versions().contains(number);
    }

    /** The major and minor version, such as {@code 4.1}. */
    public String line() {
        return line.major + "." + line.minor;
    }

    /** Whether the version ends in a suffix such as {@code rc1} or {@code a1}. It has the traits of its release, and equals it. */
    public boolean isPrerelease() {
        return !prerelease.isEmpty();
    }

    public Evidence evidence() {
        if (!line.released) {
            return Evidence.PREVIEW;
        }
        if (isPrerelease()) {
            return Evidence.PRERELEASE;
        }
        if (patch > line.newestPatch) {
            return Evidence.ASSUMED;
        }
        return line.patchesRun.getOrDefault(patch, Evidence.READ);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Release release && release.number == number;
    }

    @Override
    public int hashCode() {
        return number;
    }

    /** The full version, such as {@code 4.1.6}. */
    @Override
    public String toString() {
        return line() + "." + patch + prerelease;
    }
}
