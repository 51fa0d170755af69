package org.collsim.check.search;

import static org.collsim.check.Code.STARTUP_FAILS;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.WARNING;

import java.util.List;
import org.apache.commons.lang3.Strings;
import org.collsim.check.Severity;
import org.collsim.mca.Setting;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.transport.Transports;
import org.collsim.transport.Transports.InitFailure;

/** Component lists that stop {@code MPI_Init}. */
final class StartupCheck {
    private StartupCheck() {}

    static void run(CheckContext context) {
        Configuration configuration = context.configuration;
        Selector.of(configuration.withoutRules())
                .startupFailure()
                .ifPresent(fatal -> report(
                        context,
                        ERROR,
                        fatal.reason(),
                        "name only installed components, and keep basic and libnbc",
                        "coll",
                        "coll_basic_priority"));
        List<Setting> settings = configuration.parameters().settings();
        if (settings.stream().noneMatch(setting -> Strings.CS.startsWithAny(setting.name(), "btl", "pml"))) {
            return;
        }
        Transports transports = Transports.of(configuration.parameters());
        InitFailure failure = transports.failure().orElse(null);
        if (failure != null && failure.stops(configuration.layout())) {
            boolean mayRun = transports.mayBeSparedByAnotherPml()
                    && settings.stream()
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
        context.report(STARTUP_FAILS, severity, location, message, remedy);
    }
}
