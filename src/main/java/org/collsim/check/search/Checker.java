package org.collsim.check.search;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.select.Configuration;

/** Finds every place where a configuration fails, for all ranks, sizes and layouts, from its thresholds and not by sampling. */
public final class Checker {
    /** Each looks at one side of a configuration, and adds what it finds to the context. */
    private static final List<Consumer<CheckContext>> CHECKS = List.of(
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
        Optional<CheckContext> older =
                options.older().map(old -> run(new CheckContext(old, options, Optional.empty())));
        CheckContext context = run(new CheckContext(configuration, options, older));
        older.ifPresent(old -> old.knownFaults.forEach(
                known -> context.knownFaults.removeIf(each -> each.fault().equals(known.fault()))));
        return context.findings.result(context.knownFaults, context.broken);
    }

    private static CheckContext run(CheckContext context) {
        CHECKS.forEach(check -> check.accept(context));
        return context;
    }
}
