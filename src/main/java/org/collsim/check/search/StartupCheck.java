package org.collsim.check.search;

import static org.collsim.check.Code.STARTUP_FAILS;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.WARNING;

import java.util.Optional;
import org.collsim.check.Severity;
import org.collsim.check.search.FindingGroups.Wording;
import org.collsim.mca.Setting;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.transport.Transports;
import org.collsim.transport.Transports.InitFailure;

/** Component lists that stop {@code MPI_Init}. */
final class StartupCheck {
    private StartupCheck() {}

    static void run(CheckContext context) {
        Configuration configuration = context.configuration;
        Optional<Selection.Fatal> coll =
                Selector.of(configuration.withoutRules()).startupFailure();
        if (coll.isPresent()) {
            report(
                    context,
                    ERROR,
                    coll.get().reason(),
                    "name only installed components, and keep basic and libnbc",
                    "coll",
                    "coll_basic_priority");
        }
        boolean setsTransports = false;
        for (Setting setting : configuration.parameters().settings()) {
            setsTransports |= setting.name().startsWith("btl") || setting.name().startsWith("pml");
        }
        Transports transports = setsTransports ? Transports.of(configuration.parameters()) : null;
        InitFailure failure = transports == null ? null : transports.failure().orElse(null);
        if (transports != null && failure != null && failure.stops(configuration.layout())) {
            boolean mayRun = transports.mayBeSparedByAnotherPml()
                    && configuration.parameters().settings().stream()
                            .anyMatch(setting -> setting.name().matches("pml.*|opal_common_ucx.*")
                                    && setting.isExplicit()
                                    && (setting.name() + "=" + setting.value()).matches("[^^]*ucx.*"));
            report(
                    context,
                    mayRun ? WARNING : ERROR,
                    (mayRun ? "unless UCX finds its network, " : "") + "the job stops in MPI_Init: " + failure.cause(),
                    failure.remedy(),
                    failure.parameter(),
                    "btl",
                    "pml");
        }
    }

    private static void report(
            CheckContext context, Severity severity, String message, String remedy, String... parameters) {
        Location location = context.locationOf(parameters)
                .orElse(Location.of(Setting.of(parameters[0], "", Setting.Source.DEFAULT)));
        context.findings.add(STARTUP_FAILS, severity, location, () -> new Wording(message, remedy));
    }
}
