package org.collsim.check.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.collsim.check.Code;
import org.collsim.check.Culprit;
import org.collsim.check.FindingGroups.Topic;
import org.collsim.check.FindingGroups.Wording;
import org.collsim.check.Severity;
import org.collsim.check.Subject;
import org.collsim.io.Words;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Collective;
import org.collsim.rules.Section;
import org.collsim.select.Cell;
import org.collsim.select.Measure;
import org.collsim.select.Selection;

/** Collectives that the user tuned, but that another component serves. */
public final class ComponentCheck {
    /** The collectives that one component takes, and why. */
    private record Taken(Selection.Elsewhere by, List<Collective> collectives) {}

    private ComponentCheck() {}

    public static void run(Subject subject) {
        boolean layoutOrListGiven = subject.configuration.layout().isKnown();
        for (Setting setting : subject.configuration.parameters().settings()) {
            layoutOrListGiven |=
                    setting.name().startsWith("coll") && !setting.name().startsWith(TunedParameters.PREFIX);
            layoutOrListGiven |= setting.name().endsWith("_priority");
        }
        if (!layoutOrListGiven) {
            return;
        }
        Subject.View view = subject.views.get(subject.views.size() - 1);
        Map<String, Taken> taken = new TreeMap<>();
        boolean everConsulted = false;
        for (Collective collective : Collective.values()) {
            for (Cell cell : view.touches(collective) ? view.cells(collective) : List.<Cell>of()) {
                everConsulted |= cell.selection().component().equals("tuned")
                        && cell.region().interval(Measure.COMMUTATIVE).contains(1);
                if (cell.selection() instanceof Selection.Elsewhere other && other.displacesTuned()) {
                    List<Collective> list = taken.computeIfAbsent(
                                    other.component(), key -> new Taken(other, new ArrayList<>()))
                            .collectives;
                    if (!list.contains(collective)) {
                        list.add(collective);
                    }
                }
            }
        }
        for (Taken each : taken.values()) {
            report(subject, each, everConsulted);
        }
    }

    private static void report(Subject subject, Taken taken, boolean everConsulted) {
        String component = taken.by.component();
        String what = Words.list(taken.collectives, "and");
        Collective first = taken.collectives.get(0);
        Culprit tuning = subject.meant()
                .flatMap(file -> file.section(first))
                .map(Section::offset)
                .map(Culprit::at)
                .or(() -> subject.spotOf(TunedParameters.algorithmName(first), TunedParameters.KNOMIAL_RADIX)
                        .filter(ComponentCheck::isChosen))
                .orElse(null);
        if (tuning == null) {
            return;
        }
        if (component.equals("han")) {
            int perNode = subject.configuration.layout().ranksPerNode();
            subject.findings.add(
                    Code.HAN_TAKES_OVER,
                    Severity.WARNING,
                    tuning,
                    () -> new Wording(
                            "above " + perNode + " ranks han serves " + what
                                    + ", and tuned's settings see only its sub-communicators and pieces",
                            "--mca coll ^han gives the calls back to tuned; measure both ways"));
            return;
        }
        boolean fileIgnored = !everConsulted && subject.configuration.rules().isPresent();
        subject.findings.add(
                new Topic(Code.TUNED_NOT_SELECTED, fileIgnored ? Severity.ERROR : Severity.WARNING, component),
                subject.spotOf(
                                "coll_" + component + "_enable",
                                "coll_" + component + "_priority",
                                TunedParameters.PREFIX + "priority",
                                "coll")
                        .filter(ComponentCheck::isChosen)
                        .orElse(tuning),
                () -> new Wording(
                        component + " serves " + what + ", so tuned's settings are not consulted: " + taken.by.reason(),
                        component.matches("hcoll|ucc")
                                ? "set coll_" + component + "_enable to 0 to use them; measure both ways"
                                : "let the coll list allow tuned, and give it the highest priority"));
    }

    private static boolean isChosen(Culprit spot) {
        return spot.setting() != null && spot.setting().isExplicit();
    }
}
