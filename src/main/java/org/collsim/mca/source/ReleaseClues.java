package org.collsim.mca.source;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.mca.Setting;
import org.collsim.mca.Setting.Source;
import org.collsim.mca.TunedParameters;
import org.collsim.release.Release;
import org.collsim.release.Release.Evidence;
import org.collsim.release.trait.SelectionTrait;

/** What names and dumps tell of the release. */
public final class ReleaseClues {
    private static final Pattern PACKAGE =
            Pattern.compile("(?i)(?<![a-z])(?:open-?mpi|ompi(?=[-/@]))([\\w./@+-]{1,80})");
    private static final Pattern VERSION = Pattern.compile(
            "(?i)((?:gcc|gnu|intel|cuda|nvhpc|pgi|aocc|ucx)[-/_]?)?(\\d{1,4}\\.\\d{1,3}(?:\\.\\d{1,3})?)");

    /** A dump with fewer of tuned's parameters is an excerpt, so those that it lacks say nothing. */
    private static final int NAMES_IN_A_WHOLE_DUMP = 50;

    private ReleaseClues() {}

    /** The version in a module's name or a path, such as {@code openmpi/gcc-9.3.0/4.0.5}. */
    public static Optional<String> versionIn(String text) {
        for (Matcher name = PACKAGE.matcher(text); name.find(); ) {
            String last = null;
            for (Matcher version = VERSION.matcher(name.group(1)); version.find(); ) {
                if (version.group(1) == null) {
                    return Optional.of(version.group(2));
                }
                last = version.group(1).endsWith("/") ? version.group(2) : null;
            }
            // In openmpi/gcc/4.1.5, a folder has the compiler's name.
            if (last != null && last.matches("(3\\.1|4\\.[01]|5\\.0)\\..*")) {
                return Optional.of(last);
            }
        }
        return Optional.empty();
    }

    /** The releases that could have printed these dumps, oldest first; none if there is no dump. */
    public static List<Release> fitting(List<ParameterFile> files) {
        List<String> shown = files.stream()
                .flatMap(file -> file.settings().stream())
                .filter(setting -> setting.source() == Source.DEFAULT || setting.source() == Source.DUMP)
                .map(Setting::name)
                .toList();
        // ORTE was replaced in 5.0.
        boolean older = shown.stream().anyMatch(name -> name.startsWith("orte_"));
        Set<String> tuned = shown.stream()
                .filter(name -> name.startsWith(TunedParameters.PREFIX))
                .collect(toSet());
        boolean whole = tuned.size() >= NAMES_IN_A_WHOLE_DUMP;
        if (shown.isEmpty()) {
            return List.of();
        }
        TreeMap<Long, List<Release>> byMisfits = new TreeMap<>();
        for (Release release : Release.all()) {
            List<String> names = TunedParameters.names(release);
            boolean rare =
                    release.has(SelectionTrait.PLAIN_INTEGER_PARAMETERS) || release.evidence() == Evidence.PREVIEW;
            long shared = names.stream().filter(tuned::contains).count();
            long misfits = tuned.size() - shared + (whole ? names.size() - shared : rare ? 1 : 0);
            if (!(older && release.has(SelectionTrait.PRRTE_LAUNCHER))) {
                byMisfits.computeIfAbsent(misfits, key -> new ArrayList<>()).add(release);
            }
        }
        return byMisfits.firstEntry().getValue();
    }
}
