package org.collsim.check;

import java.util.List;
import org.collsim.select.Configuration;

/**
 * What a check found in one configuration.
 *
 * @param findings what drops the file first, then by severity and line
 * @param silenced how many places an option or a comment kept out
 * @param knownFaults the release's own bugs that calls meet with no tuning; they fail no check
 * @param broken with a profile, those of its rows that the settings break
 */
public record CheckResult(
        Configuration configuration,
        List<Finding> findings,
        int silenced,
        List<FaultCase> knownFaults,
        List<BrokenCalls> broken) {
    public CheckResult {
        findings = List.copyOf(findings);
        knownFaults = List.copyOf(knownFaults);
        broken = List.copyOf(broken);
    }

    public CheckResult(Configuration configuration, List<Finding> findings, int silenced, List<FaultCase> knownFaults) {
        this(configuration, findings, silenced, knownFaults, List.of());
    }

    public List<Finding> findings(Severity severity) {
        return findings.stream()
                .filter(finding -> finding.severity() == severity)
                .toList();
    }

    /** Whether there is no error, and if {@code strict} no warning either. */
    public boolean passes(boolean strict) {
        return findings(Severity.ERROR).isEmpty()
                && (!strict || findings(Severity.WARNING).isEmpty());
    }
}
