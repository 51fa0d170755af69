package org.collsim.check.search;

import static org.collsim.check.Code.DYNAMIC_RULES_OFF;
import static org.collsim.check.Code.EMPTY_BLOCK_SHADOWS;
import static org.collsim.check.Code.FORCED_VERSUS_FILE;
import static org.collsim.check.Code.HAN_COMPONENT_CANNOT_SERVE;
import static org.collsim.check.Code.HAN_RULE_UNUSED;
import static org.collsim.check.Code.OUTCOME_UNKNOWN;
import static org.collsim.check.Code.RULES_INERT;
import static org.collsim.check.Code.SIZE_NEVER_VARIES;
import static org.collsim.check.Code.UNSORTED_OR_REPEATED_ENTRY;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.check.Severity.WARNING;
import static org.collsim.mpi.Collective.BARRIER;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.HanLevel;
import org.collsim.catalogue.SubCall;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.check.Code;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.check.search.FindingGroups.Wording;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;
import org.collsim.rules.HanFile;
import org.collsim.rules.HanFile.HanBlock;
import org.collsim.rules.HanFile.HanEntry;
import org.collsim.rules.HanFile.HanSection;
import org.collsim.rules.HanFile.LevelRules;
import org.collsim.select.Components;

/** Whether han consults its file, and which of the rules that load never get their way. */
final class HanFileCheck {
    private final CheckContext context;
    private final HanFile file;
    private final Release release;
    private final HanParameters han;
    private final Components components;
    private boolean anyApplies;

    private HanFileCheck(CheckContext context, HanFile file) {
        this.context = context;
        this.file = file;
        release = file.release();
        han = context.configuration.han();
        components = new Components(context.configuration, Communicator.SAME);
    }

    static void run(CheckContext context) {
        context.configuration.hanRules().ifPresent(file -> new HanFileCheck(context, file).run());
    }

    private void run() {
        if (!release.has(HanTrait.HAS_HAN)) {
            error(RULES_INERT, "Open MPI " + release + " has no han, and never reads its file", "use 5.0 or later");
            return;
        }
        if (!han.usesFile()) {
            error(
                    DYNAMIC_RULES_OFF,
                    "han's file is switched off, so Open MPI ignores it",
                    "set " + HanParameters.USE_FILE + " to 1",
                    HanParameters.USE_FILE,
                    HanParameters.RULES_FILENAME);
        }
        if (!components.loadsHan()) {
            error(
                    RULES_INERT,
                    "the coll list leaves han out, so its file is never read",
                    "let the list allow han",
                    "coll");
        } else if (!components.hanIsOn()) {
            error(
                    RULES_INERT,
                    "tuned outranks han, so han's file is never consulted",
                    "set coll_han_priority above tuned's, which is 30 unless you set it",
                    "coll_han_priority",
                    "coll_tuned_priority");
        }
        Map<String, HanSection> last = new HashMap<>();
        file.sections().forEach(section -> last.put(section.collective(), section));
        for (HanSection section : file.sections()) {
            HanSection winner = last.getOrDefault(section.collective(), section);
            if (winner.offset() == section.offset()) {
                section(section);
            } else if (!section.levels().isEmpty()) {
                hidden(
                        "section",
                        section.offset(),
                        winner.offset(),
                        "merge the two: han reads no level from the earlier");
            }
        }
        if (file.loads() && !anyApplies) {
            context.report(
                    new Topic(RULES_INERT, ERROR, "rules"),
                    Location.in(file.text(), 0),
                    "han's file loads, but "
                            + (file.entryCount() == 0 ? "han finds no rule in it" : "none of its rules takes effect"),
                    "fix that; until then every call runs as if there were no file");
        }
    }

    private void section(HanSection section) {
        Collective collective = Collective.find(section.collective()).orElse(null);
        if (HanAlgorithm.enumerators(release, section.collective()).size() == 1) {
            warn(
                    HAN_RULE_UNUSED,
                    section.offset(),
                    "in Open MPI " + release + ", han does not take " + section.collective()
                            + ", so these rules never apply",
                    "remove this section, or check its id");
            return;
        }
        Map<HanLevel, Integer> last = new HashMap<>();
        section.levels().forEach(rules -> last.put(rules.level(), rules.offset()));
        for (LevelRules rules : section.levels()) {
            int winner = last.getOrDefault(rules.level(), 0);
            if (winner != rules.offset()) {
                hidden("level", rules.offset(), winner, "merge the two");
            } else if (collective == null
                    || HanAlgorithm.of(release, collective).isEmpty()) {
                anyApplies = true;
                context.report(
                        OUTCOME_UNKNOWN,
                        NOTE,
                        Location.in(file.text(), rules.offset()),
                        "whether these rules apply is unknown: han's " + section.collective() + " is not modelled",
                        "try them on a real job");
            } else if (isReached(collective, rules)) {
                level(collective, rules);
            }
        }
    }

    /** Below the top, a level's rules see only the calls that han's algorithms make on its newer communicators. */
    private boolean isReached(Collective collective, LevelRules rules) {
        if (rules.level() == HanLevel.GLOBAL_COMMUNICATOR) {
            return true;
        }
        if (!release.has(HanTrait.SELECTS_AT_EACH_LEVEL)
                || (rules.level() == HanLevel.INTRA_NODE && release.has(HanTrait.LOW_LOSES_HINTS))) {
            warn(
                    HAN_RULE_UNUSED,
                    rules.offset(),
                    "Open MPI " + release + " never consults the " + rules.level() + " level",
                    "remove it, or use 5.0.4 or later");
            return false;
        }
        Communicator on = rules.level() == HanLevel.INTRA_NODE ? Communicator.LOW : Communicator.UP;
        Set<String> running = new LinkedHashSet<>();
        List<String> idle = new ArrayList<>();
        boolean meant = false;
        for (Collective caller : Collective.values()) {
            for (HanAlgorithm algorithm : HanAlgorithm.of(release, caller)) {
                if (algorithm == HanAlgorithm.REPRODUCIBLE) {
                    continue;
                }
                HanChoice choice = han.choice(caller, algorithm);
                Call call = Call.of(caller, 4, 1, 1).withLayout(Layout.parse("aabb"));
                boolean runs = mayRun(caller, algorithm);
                if (makes(choice.subCalls(release, call), collective, on)) {
                    (runs ? running : idle).add(runs ? caller.toString() : algorithm + " " + caller);
                    meant |= runs
                            && (caller == collective
                                    || !file.blocks(caller, HanLevel.GLOBAL_COMMUNICATOR)
                                            .isEmpty());
                } else if (runs && makes(choice.setUp(release, call), collective, on)) {
                    running.add("set-up");
                }
            }
        }
        if (!meant) {
            warn(
                    HAN_RULE_UNUSED,
                    rules.offset(),
                    running.isEmpty()
                            ? "none of the algorithms that han runs here consults " + collective + "'s " + rules.level()
                                    + " rules"
                            : "these " + rules.level() + " rules never apply to your own " + collective
                                    + ", only within han's " + Words.list(running, "and"),
                    idle.isEmpty()
                            ? "remove this level; a level's rules go by the collective of the sub-call"
                            : "han's " + Words.list(idle, "or")
                                    + " would consult them; choose it with @ at the global_communicator level");
        }
        return !running.isEmpty();
    }

    private static boolean makes(List<SubCall> calls, Collective collective, Communicator on) {
        return calls.stream().anyMatch(sub -> sub.on() == on && sub.call().collective() == collective);
    }

    private boolean mayRun(Collective collective, HanAlgorithm algorithm) {
        int id = HanAlgorithm.of(release, collective).indexOf(algorithm) + 1;
        long forced = han.algorithmId(collective).orElse(-1);
        return forced > 0
                ? forced == id
                : algorithm == han.usual(collective)
                        || (forced < 0
                                && file.blocks(collective, HanLevel.GLOBAL_COMMUNICATOR).stream()
                                        .flatMap(block -> block.entries().stream())
                                        .anyMatch(entry -> entry.algorithm() == id));
    }

    private void level(Collective collective, LevelRules rules) {
        boolean follows = false;
        for (HanBlock block :
                visible(rules.blocks(), "block", each -> Math.max(0, each.minRanks()), HanBlock::offset)) {
            if (block.entries().isEmpty() && follows) {
                warn(
                        EMPTY_BLOCK_SHADOWS,
                        block.offset(),
                        "this block has no rules, so from " + block.minRanks()
                                + " ranks the parameters decide, not the block before it",
                        "remove it, unless that is meant");
            }
            follows = !block.entries().isEmpty();
            for (HanEntry entry : visible(block.entries(), "rule", HanEntry::minBytes, HanEntry::offset)) {
                entry(collective, rules.level(), entry);
            }
        }
    }

    private void entry(Collective collective, HanLevel level, HanEntry entry) {
        if (collective == BARRIER && entry.minBytes() != 0) {
            warn(
                    SIZE_NEVER_VARIES,
                    entry.offset(),
                    "barrier always looks up size 0, so this rule never applies",
                    "keep one rule, for size 0");
            return;
        }
        anyApplies = true;
        String name = entry.component();
        boolean top = level == HanLevel.GLOBAL_COMMUNICATOR;
        if (name.equals("han") ? !top : !components.servesForHan(name, collective, level)) {
            warn(
                    HAN_COMPONENT_CANNOT_SERVE,
                    entry.offset(),
                    name + " cannot serve " + collective + " at the " + level
                            + " level here, so the call goes to the component below han without a warning",
                    "name tuned or basic" + (top ? ", or han" : ""));
        } else if (!top && !List.of("tuned", "basic").contains(name)) {
            context.findings.addSmallest(
                    new Topic(OUTCOME_UNKNOWN, WARNING, ""),
                    Location.in(file.text(), entry.offset()),
                    Long.MAX_VALUE,
                    () -> new Wording(
                            "how these calls end is unknown: " + name + " runs them, and collsim does not model that",
                            "try such calls on a real job"));
        } else if (entry.algorithm() != 0) {
            boolean reproducible = HanAlgorithm.of(release, collective).contains(HanAlgorithm.REPRODUCIBLE)
                    && han.parameters().flag(HanParameters.REPRODUCIBLE);
            if (reproducible || han.algorithmId(collective).isPresent()) {
                warn(
                        FORCED_VERSUS_FILE,
                        entry.offset(),
                        (reproducible ? HanParameters.REPRODUCIBLE : HanParameters.algorithmName(collective))
                                + " beats the algorithm that this rule names",
                        "remove the parameter, or the @");
            }
        }
    }

    /** Han searches from the end, so an item is hidden by any later one that starts no higher. Returns the others. */
    private <T> List<T> visible(List<T> items, String noun, ToLongFunction<T> start, ToIntFunction<T> offset) {
        List<T> visible = new ArrayList<>();
        for (T item : items) {
            for (int last = visible.size() - 1;
                    last >= 0
                            && Long.compareUnsigned(start.applyAsLong(visible.get(last)), start.applyAsLong(item)) >= 0;
                    last--) {
                hidden(
                        noun,
                        offset.applyAsInt(visible.remove(last)),
                        offset.applyAsInt(item),
                        "put the " + noun + "s in ascending order, each size once");
            }
            visible.add(item);
        }
        return visible;
    }

    private void hidden(String noun, int offset, int winner, String remedy) {
        context.report(
                new Topic(UNSORTED_OR_REPEATED_ENTRY, WARNING, noun),
                Location.in(file.text(), offset),
                "this " + noun + " never applies: the one at line "
                        + file.text().line(winner) + " hides it",
                remedy);
    }

    /** Points at the first of those settings that there is, or else at the file. */
    private void error(Code code, String message, String remedy, String... settings) {
        context.report(
                new Topic(code, ERROR, "han"),
                context.locationOf(settings).orElse(Location.in(file.text(), 0)),
                message,
                remedy);
    }

    private void warn(Code code, int offset, String message, String remedy) {
        context.report(code, WARNING, Location.in(file.text(), offset), message, remedy);
    }
}
