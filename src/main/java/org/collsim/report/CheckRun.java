package org.collsim.report;

import static java.util.Comparator.comparing;
import static org.collsim.check.Severity.NOTE;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.check.CheckResult;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.Finding.Place;
import org.collsim.check.Finding.Witness;
import org.collsim.check.map.Scope;
import org.collsim.io.text.Words;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.site.Launch;

/** The results for several files, launches and releases, with a finding that they share listed once. */
public final class CheckRun {
    /**
     * @param options those, other than the release, that give the same configuration
     * @param number of the launch, from 1
     * @param lists whether the text lists the settings in force
     */
    public record CheckedLaunch(CheckResult result, List<String> options, Launch launch, int number, boolean lists) {
        Optional<Launch> ofScript() {
            return Optional.of(launch).filter(own -> !own.place().isEmpty());
        }

        InForce inForce() {
            return InForce.of(result.configuration(), launch.ranks() > 0 ? launch.ranks() : Integer.MAX_VALUE);
        }

        /** The command that shows a witness failing. */
        String replay(Witness witness) {
            List<String> words = new ArrayList<>(options);
            words.addAll(witness.call().layout().options());
            words.add(CallWords.options(witness.call()));
            return "collsim " + (witness.executed() ? "trace" : "explain") + " --ompi " + release() + " "
                    + String.join(" ", words);
        }

        Release release() {
            return result.configuration().release();
        }
    }

    /**
     * A finding, and the releases and launches that have it.
     *
     * @param replay the command that shows its witness failing on the first of them
     */
    public record SharedFinding(
            Finding finding, Set<Release> releases, Set<Integer> launches, Optional<String> replay) {}

    private final List<CheckedLaunch> checked;
    private final Scope scope;
    private final List<SharedFinding> entries;
    private final Set<Release> releases = new HashSet<>();

    public CheckRun(List<CheckedLaunch> checked, Scope scope) {
        this.scope = scope;
        this.checked = List.copyOf(checked);
        Map<Finding, SharedFinding> merged = new LinkedHashMap<>();
        for (CheckedLaunch each : checked) {
            releases.add(each.release());
            for (Finding finding : each.result.findings()) {
                SharedFinding entry = merged.computeIfAbsent(
                        withoutSource(finding),
                        key -> new SharedFinding(
                                finding,
                                new LinkedHashSet<>(),
                                new LinkedHashSet<>(),
                                finding.witness().map(each::replay)));
                entry.releases.add(each.release());
                entry.launches.add(each.number);
            }
        }
        entries = merged.values().stream()
                .sorted(comparing((SharedFinding entry) -> entry.finding.severity())
                        .thenComparing(entry ->
                                entry.finding.severity() == NOTE && entry.finding.code() == Code.INTEGER_TRUNCATION))
                .toList();
    }

    /** The options with the configuration's rule file before them. */
    public static List<String> withRules(Configuration configuration, List<String> options) {
        return Stream.concat(
                        configuration.rules().stream()
                                .map(file -> "--rules "
                                        + Words.shellQuote(file.text().name())),
                        options.stream())
                .toList();
    }

    /** A loop gives one line many values. */
    private static Finding withoutSource(Finding finding) {
        Place place = finding.place();
        return new Finding(
                finding.code(),
                finding.severity(),
                new Place(place.file(), place.line(), place.column(), place.line() == 0 ? place.source() : "", 0),
                finding.message(),
                finding.remedy(),
                finding.witness(),
                finding.otherLines());
    }

    public List<CheckResult> results() {
        return checked.stream().map(CheckedLaunch::result).toList();
    }

    public String verdict() {
        return Verdicts.of(results(), scope);
    }

    public List<SharedFinding> entries() {
        return entries;
    }

    List<CheckedLaunch> checked() {
        return checked;
    }

    Set<Release> releases() {
        return releases;
    }

    /** With a long run of successive releases as a range. */
    static String inWords(Set<Release> releases) {
        List<Release> all = Release.all();
        List<Release> listed = List.copyOf(releases);
        List<Object> parts = new ArrayList<>();
        for (int from = 0, to = 1; from < listed.size(); from = to++) {
            while (to < listed.size() && all.indexOf(listed.get(to)) == all.indexOf(listed.get(to - 1)) + 1) {
                to++;
            }
            parts.addAll(
                    to - from > 3 ? List.of(listed.get(from) + " to " + listed.get(to - 1)) : listed.subList(from, to));
        }
        return Words.list(parts, "and");
    }

    /** Whether the finding holds for only some of the releases that were checked. */
    boolean namesReleases(SharedFinding entry) {
        return !entry.releases.containsAll(releases);
    }

    boolean namesLaunches(SharedFinding entry) {
        return checked.stream().anyMatch(each -> !entry.launches.contains(each.number));
    }

    /** The options that give another command the same collective settings. */
    public static List<String> withSettings(Configuration configuration) {
        return configuration.parameters().chosen().stream()
                .filter(setting -> setting.name().startsWith("coll"))
                .map(setting -> "--mca " + Words.shellQuote(setting.name()) + " " + Words.shellQuote(setting.value()))
                .toList();
    }
}
