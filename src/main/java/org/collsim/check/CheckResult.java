package org.collsim.check;

import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.WARNING;

import java.util.List;
import org.collsim.catalogue.KnownFault;
import org.collsim.check.Finding.Witness;
import org.collsim.mpi.Call;
import org.collsim.profile.Profile.ProfiledCalls;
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
        return findings(ERROR).isEmpty() && (!strict || findings(WARNING).isEmpty());
    }

    /**
     * A bug of Open MPI itself, with the smallest call found that meets it.
     *
     * @param message the call, how it fails, and why
     */
    public record FaultCase(KnownFault fault, Witness witness, String message) {}

    /**
     * A row of a profile whose calls fail because of the settings.
     *
     * @param call one that fails, with its layout if that matters
     * @param code the finding that explains it
     * @param severity a warning if only a rarer kind of call fails, which the profile does not rule out
     */
    public record BrokenCalls(ProfiledCalls row, Call call, Code code, Severity severity) {}
}
