package org.collsim.check;

import java.util.List;
import java.util.Optional;
import org.collsim.check.calls.CallCheck;
import org.collsim.check.sections.SectionCheck;
import org.collsim.check.settings.ComponentCheck;
import org.collsim.check.settings.GateCheck;
import org.collsim.check.settings.GpuCheck;
import org.collsim.check.settings.ParameterCheck;
import org.collsim.check.settings.StartupCheck;
import org.collsim.select.Configuration;

/** Finds every place where a configuration fails, for all ranks, sizes and layouts, from its thresholds and not by sampling. */
public final class Checker {
    /** Looks at one side of a configuration, and adds what it finds to the subject. */
    private interface Check {
        void run(Subject subject);
    }

    private static final List<Check> CHECKS = List.of(
            ReadingCheck::run,
            StartupCheck::run,
            GateCheck::run,
            HanFileCheck::run,
            ComponentCheck::run,
            ParameterCheck::run,
            CallCheck::run,
            GpuCheck::run,
            SectionCheck::run);

    private Checker() {}

    public static CheckResult check(Configuration configuration) {
        return check(configuration, CheckOptions.EVERYTHING);
    }

    public static CheckResult check(Configuration configuration, CheckOptions options) {
        Optional<Subject> older = options.older().map(old -> run(new Subject(old, options, Optional.empty())));
        Subject subject = run(new Subject(configuration, options, older));
        older.ifPresent(old -> old.knownFaults.forEach(
                known -> subject.knownFaults.removeIf(each -> each.fault().equals(known.fault()))));
        return subject.findings.result(subject.knownFaults, subject.broken);
    }

    private static Subject run(Subject subject) {
        CHECKS.forEach(check -> check.run(subject));
        return subject;
    }
}
