package org.collsim.check.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.check.Code;
import org.collsim.check.Culprit;
import org.collsim.check.FindingGroups.Topic;
import org.collsim.check.FindingGroups.Wording;
import org.collsim.check.Severity;
import org.collsim.check.Subject;
import org.collsim.io.Words;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.SelectionTrait;
import org.collsim.rules.Block;
import org.collsim.rules.Section;
import org.collsim.select.Selection;

/** How the switch for dynamic rules, the rule file and the forced algorithms get in each other's way. */
public final class GateCheck {
    private GateCheck() {}

    public static void run(Subject subject) {
        TunedParameters tuned = subject.configuration.tuned();
        List<Collective> forced = new ArrayList<>();
        List<Collective> undefined = new ArrayList<>();
        for (Collective collective : Collective.values()) {
            if (tuned.forcedId(collective) != 0) {
                forced.add(collective);
            }
            boolean mayBeStale = subject.release.has(SelectionTrait.STALE_RULE_POINTER);
            if (mayBeStale
                    && subject.actual()
                                    .select(Call.of(
                                            collective,
                                            subject.configuration
                                                    .layout()
                                                    .listedRanks()
                                                    .orElse(2),
                                            1,
                                            1))
                            instanceof Selection.Undefined) {
                undefined.add(collective);
            }
        }
        if (!tuned.useDynamicRules()) {
            switchedOff(subject, forced);
            return;
        }
        if (!undefined.isEmpty()) {
            subject.findings.add(
                    Code.UNINITIALISED_RULE_POINTER,
                    Severity.ERROR,
                    subject.spotOf(TunedParameters.USE_DYNAMIC_RULES).orElse(Culprit.at(0)),
                    () -> new Wording(
                            (undefined.size() > 3 ? "any tuned collective" : Words.list(undefined, "or"))
                                    + " may crash, abort or hang from run to run: " + Selection.Undefined.CAUSE,
                            Selection.Undefined.REMEDY));
        }
        for (Collective collective : forced) {
            subject.meant()
                    .flatMap(file -> file.section(collective))
                    .ifPresent(section -> both(subject, collective, section));
        }
        if (subject.meant().isPresent() && subject.release.has(SelectionTrait.RULES_WORLD_ONLY)) {
            subject.findings.add(
                    Code.RULES_WORLD_ONLY,
                    Severity.WARNING,
                    Culprit.at(0),
                    () -> new Wording(
                            "Open MPI " + subject.release + " applies these rules to MPI_COMM_WORLD only",
                            "upgrade to 1.4.3 or later, or force an algorithm, which holds for every communicator"));
        }
    }

    private static void switchedOff(Subject subject, List<Collective> forced) {
        boolean hasFile = subject.configuration.rules().isPresent();
        if (!hasFile && forced.isEmpty()) {
            return;
        }
        String forcedName = forced.isEmpty() ? "" : TunedParameters.algorithmName(forced.get(0));
        Optional<Culprit> spot =
                subject.spotOf(TunedParameters.USE_DYNAMIC_RULES, TunedParameters.RULES_FILENAME, forcedName);
        subject.findings.add(
                Code.DYNAMIC_RULES_OFF,
                hasFile ? Severity.ERROR : Severity.WARNING,
                spot.orElse(Culprit.at(0)),
                () -> new Wording(
                        "dynamic rules are off, so Open MPI ignores "
                                + (hasFile ? "the rule file" : "the forced algorithm of " + Words.list(forced, "and")),
                        "set " + TunedParameters.USE_DYNAMIC_RULES + " to 1"));
    }

    private static void both(Subject subject, Collective collective, Section section) {
        if (section.blocks().stream().noneMatch(Block::namesAlgorithm)) {
            return;
        }
        String name = TunedParameters.algorithmName(collective);
        subject.findings.add(
                new Topic(Code.FORCED_VERSUS_FILE, Severity.WARNING, name),
                Culprit.at(section.offset()),
                () -> new Wording(
                        subject.release.has(SelectionTrait.FORCED_BEATS_RULES)
                                ? "these " + collective + " rules never apply, because from 5.0 " + name
                                        + " beats the file"
                                : name + " is ignored wherever one of these rules matches; from 5.0 it is the reverse",
                        "remove the parameter, or these rules"));
    }
}
