package org.collsim.check.settings;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.check.Checker;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.Place;
import org.collsim.check.Severity;
import org.collsim.mca.Caveat;
import org.collsim.mca.Caveat.CaveatKind;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.select.Configuration;
import org.collsim.site.Launch;
import org.collsim.transport.Transports;

/** Checks a configuration as one launch has it: up to its ranks, and with what reading its files left open. */
public final class LaunchCheck {
    private LaunchCheck() {}

    public static CheckResult check(Launch launch, Configuration configuration, CheckOptions options) {
        int ranks = launch.ranks() == 0 ? Integer.MAX_VALUE : Math.max(2, launch.ranks());
        CheckResult result = Checker.check(
                configuration,
                new CheckOptions(options.scope().withMaxRanks(ranks), options.ignored(), options.older()));
        List<Finding> findings = new ArrayList<>(result.findings());
        List<Caveat> caveats = launch.caveats(configuration);
        for (Caveat caveat : caveats) {
            if (options.older().isEmpty() || caveat.kind() == CaveatKind.UNKNOWN) {
                findings.add(finding(caveat));
            }
            if (caveat.parameter().equals(TunedParameters.RULES_FILENAME)
                    && launch.sets(caveat.parameter())
                    && caveat.kind() == CaveatKind.UNKNOWN
                    && !configuration.tuned().useDynamicRules()) {
                findings.removeIf(finding -> finding.code() == Code.DYNAMIC_RULES_OFF);
                findings.add(finding(
                        Code.DYNAMIC_RULES_OFF,
                        Severity.ERROR,
                        caveat,
                        "dynamic rules are off, so Open MPI ignores the rule file",
                        "set " + TunedParameters.USE_DYNAMIC_RULES + " to 1"));
            }
        }
        boolean gateIsSet = configuration
                .parameters()
                .find(TunedParameters.USE_DYNAMIC_RULES)
                .filter(Setting::isExplicit)
                .isPresent();
        caveats.stream()
                .filter(caveat -> caveat.mayHideSettings() && !gateIsSet)
                .findFirst()
                .ifPresent(open -> findings.replaceAll(finding -> finding.code() == Code.DYNAMIC_RULES_OFF
                        ? unless(open.place() + " switches them on", finding)
                        : finding));
        // A module or a scheduler means a cluster, whose network may need no btl.
        boolean onCluster = launch.version().isPresent() || launch.layout().isKnown();
        if (onCluster && Transports.of(configuration.parameters()).mayBeSparedByAnotherPml()) {
            findings.replaceAll(finding -> finding.code() == Code.STARTUP_FAILS
                            && finding.severity() == Severity.ERROR
                            && finding.message().contains("pml ob1")
                    ? unless("pml ucx or cm finds its network", finding)
                    : finding);
        }
        int before = findings.size();
        findings.removeIf(finding -> options.ignored().contains(finding.code()));
        findings.sort(Comparator.comparing(Finding::severity));
        return new CheckResult(
                configuration,
                findings,
                result.silenced() + before - findings.size(),
                result.knownFaults(),
                result.broken());
    }

    private static Finding unless(String condition, Finding finding) {
        return new Finding(
                finding.code(),
                Severity.WARNING,
                finding.place(),
                "unless " + condition + ", " + finding.message(),
                finding.remedy(),
                finding.witness(),
                finding.otherLines());
    }

    private static Finding finding(Caveat caveat) {
        Code code = switch (caveat.kind()) {
            case REFUSED -> Code.LAUNCH_REFUSED;
            case INEFFECTIVE -> Code.PARAMETER_UNUSED;
            case UNKNOWN, UNSEEN -> Code.CANNOT_TELL;
        };
        Severity severity = caveat.kind() == CaveatKind.REFUSED
                ? Severity.ERROR
                : caveat.kind() == CaveatKind.UNSEEN ? Severity.NOTE : Severity.WARNING;
        return finding(code, severity, caveat, caveat.message(), caveat.remedy());
    }

    private static Finding finding(Code code, Severity severity, Caveat at, String message, String remedy) {
        return new Finding(
                code,
                severity,
                new Place(at.file(), at.line(), 1, "", 0),
                message,
                remedy,
                Optional.empty(),
                List.of());
    }
}
