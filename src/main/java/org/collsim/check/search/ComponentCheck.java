package org.collsim.check.search;

import static org.collsim.check.Code.HAN_TAKES_OVER;
import static org.collsim.check.Code.PARAMETER_UNUSED;
import static org.collsim.check.Code.TUNED_NOT_SELECTED;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.WARNING;
import static org.collsim.select.Measure.COMMUTATIVE;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.TreeMap;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.search.CheckContext.View;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.io.text.Words;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Section;
import org.collsim.select.Components;
import org.collsim.select.Components.Component;
import org.collsim.select.Region;
import org.collsim.select.Region.Cell;
import org.collsim.select.Selection.OtherComponent;
import org.collsim.select.Selector;

/** Collectives that the user tuned but that another component serves, and components that are enabled in vain. */
final class ComponentCheck {
    /** The collectives that one component takes, and why. */
    private record Taken(OtherComponent by, SequencedSet<Collective> collectives) {}

    private ComponentCheck() {}

    static void run(CheckContext context) {
        for (Component component : List.of(Component.HCOLL, Component.UCC)) {
            checkServes(context, component);
        }
        boolean setsComponents = context.configuration.parameters().settings().stream()
                .map(Setting::name)
                .anyMatch(name -> name.endsWith("_priority")
                        || (name.startsWith("coll") && !name.startsWith(TunedParameters.PREFIX)));
        if (!setsComponents && !context.configuration.layout().isKnown()) {
            return;
        }
        View view = context.views.getLast();
        Map<String, Taken> taken = new TreeMap<>();
        boolean everConsulted = false;
        for (Collective collective : Collective.values()) {
            for (Cell cell : view.touches(collective) ? view.cells(collective) : List.<Cell>of()) {
                everConsulted |= cell.selection().isBy(Component.TUNED)
                        && cell.region().interval(COMMUTATIVE).contains(1);
                if (cell.selection() instanceof OtherComponent other && other.displacesTuned()) {
                    taken.computeIfAbsent(other.component(), _ -> new Taken(other, new LinkedHashSet<>()))
                            .collectives
                            .add(collective);
                }
            }
        }
        for (Taken each : taken.values()) {
            report(context, each, everConsulted);
        }
    }

    /** Enabling UCC does nothing by itself, since its default priority is below tuned's. */
    private static void checkServes(CheckContext context, Component component) {
        Location enabled = context.locationOf(component.switchName())
                .filter(Location::isExplicitSetting)
                .orElse(null);
        Selector selector = Selector.of(context.configuration.withLayout(Layout.UNKNOWN));
        if (enabled != null
                && new Components(context.configuration, Communicator.SAME).isUsable(component)
                && selector.startupFailure().isEmpty()
                && Collective.ALL.stream()
                        .filter(each ->
                                !TunedAlgorithm.of(context.release, each).isEmpty())
                        .flatMap(each -> selector.cells(Region.all(each)).stream())
                        .noneMatch(cell -> cell.selection().isBy(component))) {
            context.report(
                    new Topic(PARAMETER_UNUSED, WARNING, component.toString()),
                    enabled,
                    component
                            + " is enabled, but serves none of tuned's collectives, because other components have higher priorities"
                            + (component == Component.UCC && context.release.has(SelectionTrait.UCC_COMPLAINS_IF_FIRST)
                                    ? "; at a priority of 10 or less, this release also prints a UCC error"
                                    : ""),
                    "to use it, set coll_" + component + "_priority to 100; otherwise remove this setting");
        }
    }

    private static void report(CheckContext context, Taken taken, boolean everConsulted) {
        String component = taken.by.component();
        String what = Words.list(taken.collectives, "and");
        Collective first = taken.collectives.getFirst();
        Location tuning = context.meant()
                .flatMap(file -> file.section(first))
                .map(Section::offset)
                .map(Location::at)
                .or(() -> context.locationOf(TunedParameters.algorithmName(first), TunedParameters.KNOMIAL_RADIX)
                        .filter(Location::isExplicitSetting))
                .orElse(null);
        if (tuning == null) {
            return;
        }
        if (component.equals("han")) {
            int perNode = context.configuration.layout().ranksPerNode();
            context.report(
                    HAN_TAKES_OVER,
                    WARNING,
                    tuning,
                    "above " + perNode + " ranks han serves " + what
                            + ", and tuned's settings see only its sub-communicators and pieces",
                    "--mca coll ^han gives the calls back to tuned; measure both ways");
            return;
        }
        boolean fileIgnored = !everConsulted && context.configuration.rules().isPresent();
        context.report(
                new Topic(TUNED_NOT_SELECTED, fileIgnored ? ERROR : WARNING, component),
                context.locationOf(
                                "coll_" + component + "_enable",
                                "coll_" + component + "_priority",
                                TunedParameters.PREFIX + "priority",
                                "coll")
                        .filter(Location::isExplicitSetting)
                        .orElse(tuning),
                component + " serves " + what + ", so tuned's settings are not consulted: " + taken.by.reason(),
                taken.by.by().isVendors()
                        ? "set coll_" + component + "_enable to 0 to use them; measure both ways"
                        : "let the coll list allow tuned, and give it the highest priority");
    }
}
