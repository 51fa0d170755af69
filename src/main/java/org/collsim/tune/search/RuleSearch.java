package org.collsim.tune.search;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.collsim.check.Code.TRAILING_RULES_UNREAD;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.mpi.Collective.BARRIER;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.collsim.check.CheckOptions;
import org.collsim.check.Finding;
import org.collsim.check.Finding.Witness;
import org.collsim.check.map.Scope;
import org.collsim.check.safety.Safety;
import org.collsim.check.search.Checker;
import org.collsim.estimate.Estimate;
import org.collsim.estimate.Scorer;
import org.collsim.estimate.SubCallGuard;
import org.collsim.estimate.TimingLookup;
import org.collsim.io.InputException;
import org.collsim.io.collect.Grouping;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.syntax.Matching;
import org.collsim.score.Score.DefaultCost;
import org.collsim.score.ScoreChange;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.MessageSize;
import org.collsim.select.Origin.FromRule;
import org.collsim.select.Selector;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.search.BlockSearch.Solved;
import org.collsim.tune.search.HanRouter.Routing;

/**
 * Drafts tuned's rules and then han's, and looks at what they do together. Where a draft does harm, it takes the options
 * around those calls away and drafts again. Every round takes some, so it ends.
 */
final class RuleSearch {
    /** The price of a rule grows by this factor until the file is short enough. */
    private static final double PRICE_STEP = 1.25;

    /** The files and parameters that came of it.
     *
     * @param parts tuned's rules
     */
    record Drafted(
            Configuration configuration, Map<String, String> parameters, double price, Map<Collective, Solved> parts) {}

    final HanRouter han;
    final List<CellOptions> cells;
    final Set<String> notes = Collections.synchronizedSet(new LinkedHashSet<>());
    private final Configuration before;
    private final Configuration direct;
    private final TuneOptions options;
    private final TuningEvidence evidence;
    private final RuleExtent extent;
    private final Safety safety;
    private final Safety ofNewRules;

    /** @param before with the file to update, if there is one */
    RuleSearch(Configuration before, TuneOptions options, TuningEvidence evidence, Consumer<List<CellOptions>> guard) {
        this.before = before;
        this.options = options;
        this.evidence = evidence;
        direct = before.withoutRules().withoutHan();
        extent = new RuleExtent(before.rules(), options.scope().profile().isPresent(), Optional.empty());
        safety = new Safety(before, options.scope());
        ofNewRules = new Safety(before.withoutRules(), Set.of(), options.scope().buffers());
        han = new HanRouter(before, extent, evidence, safety, guard);
        TimingLookup fixed = new TimingLookup(direct);
        TimingLookup former = new TimingLookup(before);
        cells = Grouping.sorted(evidence.targets, Target::collective).entrySet().parallelStream()
                .flatMap(own -> {
                    List<TimedChoice> candidates = evidence.candidates(own.getKey());
                    return own.getValue().stream()
                            .flatMap(target -> options(target, candidates, fixed, former).stream());
                })
                .collect(toCollection(ArrayList::new));
        before.rules()
                .ifPresent(old -> cells.forEach(each -> Update.whyNotEdited(old, each.collective())
                        .ifPresent(why -> {
                            notes.add(each.collective() + " is left as it is: " + why);
                            each.options().clear();
                        })));
        guard.accept(cells);
    }

    private Optional<CellOptions> options(
            Target target, List<TimedChoice> candidates, TimingLookup fixed, TimingLookup former) {
        Call call = target.call();
        boolean hans = han.serves(target.cell());
        RuleFile old = before.rules().orElse(null);
        Map<TimedChoice, TimedChoice> leadsTo = new HashMap<>();
        // Where han has the call, what tuned's algorithms call would be han's, so those do not run as they were timed.
        candidates.stream()
                .filter(timed -> timed.choice() != null
                        && !(hans && fixed.nests(call, timed.choice()))
                        && (old == null || timed.choice().maxRequests() == 0 || Update.hasFifthColumn(old)))
                .forEach(timed -> leadsTo.put(timed, timed));
        if (old == null) {
            TimedChoice pick = fixed.runs(call);
            // If tuned's own pick was not timed across nodes, its rules are measured against han.
            boolean untimed = hans
                    && leadsTo.keySet().stream()
                            .noneMatch(each -> !each.equals(pick)
                                    && evidence.compare(target, each, pick).isPresent());
            return Optional.of(CellOptions.of(evidence, target, untimed ? former.runs(call) : pick, leadsTo));
        } else if (hans) {
            return Optional.empty();
        }
        old.section(call.collective()).ifPresent(section -> leadsTo.put(TimedChoice.DEFAULT, fixed.runs(call)));
        // Any option beats a call that fails, so that counts as the slowest.
        TimedCell cell = target.cell();
        TimedChoice kept = !former.fails(call)
                ? former.runs(call)
                : Collections.max(
                        candidates,
                        comparingDouble(each -> evidence.compare(target, each, fixed.runs(call))
                                .map(Estimate::logRatio)
                                .orElse(Double.NEGATIVE_INFINITY)));
        CellOptions all = CellOptions.of(evidence, target, kept, leadsTo);
        Optional<Double> now = former.timedAs(cell, call, kept).map(cell::medianMicros);
        all.options()
                .values()
                .removeIf(outlook -> cell.hasRivals()
                        && former.timedAs(cell, call, outlook.runs())
                                .map(cell::medianMicros)
                                .filter(then -> now.isEmpty() || then <= (1 + ScoreChange.TOLERANCE) * now.get())
                                .isEmpty());
        return Optional.of(all);
    }

    /** A search for each collective, under these assumptions. */
    List<BlockSearch> searches(Set<Assumption> assumed) {
        Safety site = ofNewRules.assuming(assumed);
        return Grouping.sorted(cells, CellOptions::collective).values().parallelStream()
                .flatMap(own -> byLayout(own, site))
                .toList();
    }

    /** Writes no rules for a collective from now on. */
    void leaveOut(Collective collective) {
        cells.removeIf(each -> each.collective() == collective);
        han.bar(collective);
    }

    /**
     * One search for all cells of a collective, or in a new JSON file one for each kind of layout that was timed. With one rank a
     * node, MPI_COMM_WORLD gets the "any" blocks, so those timings also fill them if no others do.
     */
    private Stream<BlockSearch> byLayout(List<CellOptions> own, Safety site) {
        Map<Distribution, List<CellOptions>> kinds = Grouping.sorted(own, each -> {
                    Layout layout = each.cell().layout().or(before.layout());
                    return layout.isKnown() ? Matching.distribution(layout.created(), each.ranks()) : Distribution.ANY;
                })
                .reversed();
        if (kinds.size() == 1 || before.rules().isPresent() || !before.release().has(SelectionTrait.JSON_RULES)) {
            return Stream.of(new BlockSearch(before.release(), extent, own, site, Distribution.ANY));
        }
        List<CellOptions> spread = kinds.getOrDefault(Distribution.ONE_PER_NODE, List.of());
        if (!spread.isEmpty()) {
            notes.add(
                    "the one-per-node blocks serve han's communicators across nodes and those that a program creates; MPI_COMM_WORLD gets the other blocks even with one rank a node, and the figures are for it");
            kinds.putIfAbsent(Distribution.ANY, spread);
        }
        return kinds.entrySet().stream()
                .map(kind -> new BlockSearch(before.release(), extent, kind.getValue(), site, kind.getKey()));
    }

    static Map<Collective, Solved> solve(List<BlockSearch> searches, double price) {
        return new TreeMap<>(searches.parallelStream()
                .collect(toMap(search -> search.collective, search -> search.solve(price), Solved::plus)));
    }

    /** @param header the comments for a file that needs those parameters */
    Drafted draft(Function<Map<String, String>, List<String>> header) {
        while (true) {
            List<BlockSearch> searches = searches(options.assumed());
            double price = options.price();
            Map<Collective, Solved> parts = solve(searches, price);
            while (parts.values().stream().mapToInt(Solved::rules).sum() > options.maxRules()) {
                price = Math.max(TuneOptions.SAFE.price(), price * PRICE_STEP);
                parts = solve(searches, price);
            }
            Map<Collective, List<RankRules>> blocks = new EnumMap<>(Collective.class);
            parts.forEach((collective, part) -> blocks.put(collective, part.blocks()));
            Configuration ruled = direct.withRules(text(blocks, List.of()));
            RuleFiles.requireSelectsAsMeant(ruled, blocks);
            Routing routing = before.rules().isPresent() ? Routing.NONE : han.route(ruled, price);
            Map<String, String> parameters = new LinkedHashMap<>(Map.of(TunedParameters.USE_DYNAMIC_RULES, "1"));
            parameters.putAll(routing.parameters());
            Configuration after = before;
            if (!routing.blocks().isEmpty()) {
                parameters.put(HanParameters.USE_FILE, "1");
                after = after.withHanRules(RuleFiles.writeHan(before.release(), routing.blocks()));
            }
            after = after.with(parameters).withRules(text(blocks, header.apply(parameters)));
            if (!dropUnused(after) && !leaveAlone(slowedCalls(after)) && !undoBreakages(after)) {
                return new Drafted(after, parameters, price, parts);
            }
        }
    }

    private RuleText text(Map<Collective, List<RankRules>> blocks, List<String> comments) {
        return before.rules()
                .map(old -> Update.apply(old, blocks))
                .orElseGet(() -> RuleFiles.write(before.release(), comments, blocks));
    }

    /** Tuned needs no rules for a rank count on which han keeps all that was timed. */
    private boolean dropUnused(Configuration after) {
        Selector selector = Selector.of(after);
        Function<CellOptions, List<Object>> row = each -> List.of(each.collective(), each.ranks());
        Set<List<Object>> used = cells.stream()
                .filter(each -> !TimingLookup.isHans(selector.select(each.call())))
                .map(row)
                .collect(toSet());
        return cells.removeIf(each -> !used.contains(row.apply(each)));
    }

    /** Calls that a rule reaches although the search did not see them: han's sub-calls, and in an update any measured cell. */
    private List<Call> slowedCalls(Configuration after) {
        SubCallGuard guard = new SubCallGuard(after, before, evidence.model);
        List<Call> slowed = new ArrayList<>();
        TimingLookup lookup = new TimingLookup(after);
        evidence.timed.stream()
                .filter(cell -> han.serves(cell)
                        && evidence.model
                                .defaultRows()
                                .timed(lookup, cell, cell.call())
                                .isPresent())
                .forEach(cell -> slowed.addAll(guard.atRisk(cell)));
        slowed.forEach(
                call -> notes.add(
                        "some rules for " + call.collective()
                                + " were left out: they would also serve han's sub-calls, and no timing shows that those would be no slower"));
        if (before.rules().isPresent()) {
            change(after)
                    .slower(ScoreChange.TOLERANCE)
                    .forEach(each -> slowed.add(each.cell().call()));
        }
        return slowed;
    }

    ScoreChange change(Configuration after) {
        return ScoreChange.between(
                scorer(before).score(evidence.timed), scorer(after).score(evidence.timed));
    }

    Scorer scorer(Configuration side) {
        return new Scorer(side, before, evidence.model.defaultRows(), DefaultCost.PICKED);
    }

    /** Each rule is safe by itself, but it also meets the calls that han and other algorithms make, and a site's other rules. */
    private boolean undoBreakages(Configuration after) {
        Map<Call, String> broken = new LinkedHashMap<>();

        Selector selector = Selector.of(after.withLayout(Layout.UNKNOWN));
        safety.broken(after, Collective.ALL).forEach(each -> broken.put(each.call(), "with them " + each));
        // Safety tries single calls. The checker covers whole regions, and has the last word.
        if (broken.isEmpty() && (before.rules().isPresent() || selector.hanIsOn())) {
            CheckOptions all = new CheckOptions(Scope.ALL.assuming(options.assumed()), Set.of())
                    .against(before.withLayout(Layout.UNKNOWN));
            for (Finding finding : Checker.check(selector.configuration(), all).findings()) {
                // No edit leaves rules unread, but that finding is known by a count that an edit may change.
                if (finding.severity() != NOTE && finding.code() != TRAILING_RULES_UNREAD) {
                    broken.put(
                            finding.witness()
                                    .map(Witness::call)
                                    .orElseGet(() -> Call.of(sectionAt(after, finding), 2, 1, 1)),
                            "they would add this finding: " + finding.message());
                }
            }
        }

        if (broken.isEmpty()
                || leaveAlone(broken.keySet().stream()
                        .flatMap(call -> ruledCalls(CallTree.of(selector, call)))
                        .toList())
                || broken.keySet().stream().map(Call::collective).sorted().anyMatch(han::bar)
                || leaveAlone(List.copyOf(broken.keySet()))) {
            return !broken.isEmpty();
        }
        throw new InputException(
                "no rules are written, since " + broken.values().iterator().next());
    }

    private static Collective sectionAt(Configuration after, Finding finding) {
        RuleFile file = after.rules().orElseThrow();
        return Collective.ALL.stream()
                .filter(each -> file.section(each)
                        .filter(section -> file.text().line(section.offset()) <= finding.line())
                        .isPresent())
                .max(comparingInt(each -> file.section(each).orElseThrow().offset()))
                .orElse(BARRIER);
    }

    /** The calls of a tree that get their algorithm from tuned's file. */
    private static Stream<Call> ruledCalls(CallTree tree) {
        boolean ruled = tree.parts().stream()
                .anyMatch(part -> part.selection().decidedBy().orElse(null) instanceof FromRule);
        return Stream.concat(
                ruled ? Stream.of(tree.call()) : Stream.empty(),
                Stream.concat(tree.setUp().stream(), tree.nested().stream()).flatMap(RuleSearch::ruledCalls));
    }

    /** Takes the options around these calls away; if they are gone, those of their rank counts, and then of their collectives. */
    private boolean leaveAlone(List<Call> calls) {
        for (int width = 0; width < 3; width++) {
            boolean taken = false;
            for (Call call : calls.stream().distinct().toList()) {
                List<CellOptions> own = cells.stream()
                        .filter(each -> each.collective() == call.collective())
                        .toList();
                int ranks = own.stream()
                        .mapToInt(CellOptions::ranks)
                        .filter(count -> count <= call.commSize())
                        .max()
                        .orElse(0);
                List<CellOptions> row =
                        own.stream().filter(each -> each.ranks() == ranks).toList();
                for (CellOptions each : width == 0 ? around(call, row) : width == 1 ? row : own) {
                    taken |= !each.options().isEmpty();
                    each.options().clear();
                }
            }
            if (taken) {
                return true;
            }
        }
        return false;
    }

    private List<CellOptions> around(Call call, List<CellOptions> row) {
        MessageSize lookup = MessageSize.forRules(before.release(), call.collective());
        NavigableMap<Long, List<CellOptions>> bySize = Grouping.sorted(row, each -> lookup.bytes(each.call(), 0));
        long bytes = lookup.bytes(call, call.root());
        return Stream.of(bySize.floorEntry(bytes), bySize.ceilingEntry(bytes))
                .filter(Objects::nonNull)
                .flatMap(size -> size.getValue().stream())
                .toList();
    }
}
