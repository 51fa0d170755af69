package org.collsim.check.search;

import static org.collsim.check.Code.DYNAMIC_RULES_OFF;
import static org.collsim.check.Code.FORCED_VERSUS_FILE;
import static org.collsim.check.Code.RULES_WORLD_ONLY;
import static org.collsim.check.Code.UNINITIALISED_RULE_POINTER;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.WARNING;

import java.util.List;
import java.util.Optional;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.io.text.Words;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Block;
import org.collsim.rules.Section;
import org.collsim.select.Selection.Undefined;

/** How the switch for dynamic rules, the rule file and the forced algorithms get in each other's way. */
final class GateCheck {
    private GateCheck() {}

    static void run(CheckContext context) {
        TunedParameters tuned = context.configuration.tuned();
        List<Collective> forced = Collective.ALL.stream()
                .filter(each -> tuned.forcedId(each) != 0)
                .toList();
        int ranks = context.configuration.layout().listedRanks().orElse(2);
        List<Collective> undefined = Collective.ALL.stream()
                .filter(each -> context.release.has(SelectionTrait.STALE_RULE_POINTER)
                        && context.actual().select(Call.of(each, ranks, 1, 1)) instanceof Undefined)
                .toList();
        if (!tuned.useDynamicRules()) {
            switchedOff(context, forced);
            return;
        }
        if (!undefined.isEmpty()) {
            context.report(
                    UNINITIALISED_RULE_POINTER,
                    ERROR,
                    context.locationOf(TunedParameters.USE_DYNAMIC_RULES).orElse(Location.at(0)),
                    (undefined.size() > 3 ? "any tuned collective" : Words.list(undefined, "or"))
                            + " may crash, abort or hang from run to run: " + Undefined.CAUSE,
                    Undefined.REMEDY);
        }
        for (Collective collective : forced) {
            context.meant()
                    .flatMap(file -> file.section(collective))
                    .ifPresent(section -> both(context, collective, section));
        }
        if (context.meant().isPresent() && context.release.has(SelectionTrait.RULES_WORLD_ONLY)) {
            context.report(
                    RULES_WORLD_ONLY,
                    WARNING,
                    Location.at(0),
                    "Open MPI " + context.release + " applies these rules to MPI_COMM_WORLD only",
                    "upgrade to 1.4.3 or later, or force an algorithm, which holds for every communicator");
        }
    }

    private static void switchedOff(CheckContext context, List<Collective> forced) {
        boolean hasFile = context.configuration.rules().isPresent();
        if (!hasFile && forced.isEmpty()) {
            return;
        }
        String forcedName = forced.isEmpty() ? "" : TunedParameters.algorithmName(forced.getFirst());
        Optional<Location> location =
                context.locationOf(TunedParameters.USE_DYNAMIC_RULES, TunedParameters.RULES_FILENAME, forcedName);
        context.report(
                DYNAMIC_RULES_OFF,
                hasFile ? ERROR : WARNING,
                location.orElse(Location.at(0)),
                "dynamic rules are off, so Open MPI ignores "
                        + (hasFile ? "the rule file" : "the forced algorithm of " + Words.list(forced, "and")),
                "set " + TunedParameters.USE_DYNAMIC_RULES + " to 1");
    }

    private static void both(CheckContext context, Collective collective, Section section) {
        if (section.blocks().stream().noneMatch(Block::namesAlgorithm)) {
            return;
        }
        String name = TunedParameters.algorithmName(collective);
        context.report(
                new Topic(FORCED_VERSUS_FILE, WARNING, name),
                Location.at(section.offset()),
                context.release.has(SelectionTrait.FORCED_BEATS_RULES)
                        ? "these " + collective + " rules never apply, because from 5.0 " + name + " beats the file"
                        : name + " is ignored wherever one of these rules matches; from 5.0 it is the reverse",
                "remove the parameter, or these rules");
    }
}
