package org.collsim.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.check.CheckResult;
import org.collsim.check.Finding;
import org.collsim.check.Witness;
import org.collsim.io.Words;
import org.collsim.release.Release;
import org.collsim.select.Configuration;

/** The results for several files and releases, with a finding that they share listed once. */
public final class CheckRun {
    /**
     * A finding and the releases that have it.
     *
     * @param replay the command that shows its witness failing on the first of them
     */
    public record SharedFinding(Finding finding, List<Release> releases, Optional<String> replay) {}

    private final List<CheckResult> results;
    private final List<SharedFinding> entries;
    private final List<String> options;

    /** @param options the options, other than the release and the rule file, that give the same configuration */
    public CheckRun(List<CheckResult> results, List<String> options) {
        this.results = List.copyOf(results);
        this.options = List.copyOf(options);
        Map<Finding, SharedFinding> merged = new LinkedHashMap<>();
        for (CheckResult result : results) {
            Configuration configuration = result.configuration();
            for (Finding finding : result.findings()) {
                SharedFinding entry = merged.computeIfAbsent(
                        finding,
                        key -> new SharedFinding(
                                key, new ArrayList<>(), key.witness().map(witness -> replay(configuration, witness))));
                if (!entry.releases.contains(configuration.release())) {
                    entry.releases.add(configuration.release());
                }
            }
        }
        entries = merged.values().stream()
                .sorted(Comparator.comparing(entry -> entry.finding.severity()))
                .toList();
    }

    public List<CheckResult> results() {
        return results;
    }

    public List<SharedFinding> entries() {
        return entries;
    }

    /** Whether the finding holds for only some of the releases that were checked. */
    boolean namesReleases(SharedFinding entry) {
        return results.stream()
                .anyMatch(result ->
                        !entry.releases.contains(result.configuration().release()));
    }

    /** The command that shows a witness failing. */
    String replay(Configuration configuration, Witness witness) {
        List<String> words = new ArrayList<>(List.of("collsim", witness.executed() ? "trace" : "explain"));
        words.add("--ompi " + configuration.release());
        configuration
                .rules()
                .ifPresent(file ->
                        words.add("--rules " + Words.shellQuote(file.text().name())));
        words.addAll(options);
        words.addAll(witness.call().layout().options());
        words.add(CallWords.options(witness.call()));
        return String.join(" ", words);
    }
}
