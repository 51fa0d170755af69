package org.collsim.tune;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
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
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.han.HanFault;
import org.collsim.check.CheckOptions;
import org.collsim.check.Checker;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.Safety;
import org.collsim.check.Severity;
import org.collsim.check.map.Scope;
import org.collsim.io.InputException;
import org.collsim.io.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.rules.CollectiveIds;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.Section;
import org.collsim.select.Configuration;
import org.collsim.select.MessageSize;
import org.collsim.select.Origin;
import org.collsim.select.Prognosis;
import org.collsim.select.Selector;
import org.collsim.tune.estimate.Contest;
import org.collsim.tune.estimate.RatedCell;
import org.collsim.tune.search.Optimiser;
import org.collsim.tune.search.RankRules;
import org.collsim.tune.search.Reach;
import org.collsim.tune.search.Validation;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;

/**
 * Drafts tuned's rules and then han's, looks at what they do together, and takes options away until a draft does no
 * harm. Every round takes some, so it ends.
 */
final class Drafter {
    /** @param heldOut by collective, each cell counted once: against han where han had it, else against tuned */
    record Drafted(
            Configuration configuration,
            Map<String, String> parameters,
            Optimiser optimiser,
            Settings settings,
            Map<Collective, Optimiser.Solved> parts,
            Map<Collective, Validation.Result> heldOut,
            boolean updates) {
        /** In tuned's file; of an update, those that are new. */
        int rules(Collective collective) {
            return (int) Stream.ofNullable(parts.get(collective))
                    .flatMap(part -> part.blocks().stream())
                    .flatMap(block -> block.rules().stream())
                    .filter(rule -> !updates || rule.choice() != null)
                    .count();
        }

        boolean isDoubted(Collective collective) {
            return Stream.ofNullable(parts.get(collective)).anyMatch(Optimiser.Solved::doubted);
        }
    }

    private final Configuration before;
    private final Configuration direct;
    private final TuneOptions options;
    private final DefaultRows defaultRows;
    private final List<RatedCell> known;
    private final List<RatedCell> evidence;
    private final Reach reach;
    private final Safety safety;
    private final HanRouter han;
    private final List<Contest> contests = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<Collective> shielded = EnumSet.noneOf(Collective.class);

    /**
     * @param before with the file to update, if there is one
     * @param known all that was timed or estimated
     * @param evidence the cells that rules are to serve
     */
    Drafter(
            Configuration before,
            TuneOptions options,
            DefaultRows defaultRows,
            List<RatedCell> known,
            List<RatedCell> evidence,
            Consumer<List<Contest>> guard) {
        this.before = before;
        this.options = options;
        this.defaultRows = defaultRows;
        this.known = known;
        this.evidence = evidence;
        direct = before.withoutRules().withoutHan();
        reach = new Reach(before.rules(), options.scope().profile().isPresent(), Optional.empty());
        safety = new Safety(before, options.assumed(), options.scope().buffers());
        han = new HanRouter(before, reach, defaultRows, safety, guard, evidence);
        Pricing fixed = new Pricing(direct);
        Pricing former = new Pricing(before);
        for (RatedCell each : evidence) {
            Contest contest = contest(each, fixed, former);
            if (!updates()) {
                contests.add(contest);
            } else if (!han.serves(each.cell())) {
                contests.add(againstOld(contest, former));
            }
        }
        if (updates()) {
            limitLosses();
        }
        guard.accept(contests);
    }

    private boolean updates() {
        return before.rules().isPresent();
    }

    /** Where han has the call, what tuned's algorithms call would be han's, so those do not run as they were timed. */
    private Contest contest(RatedCell rated, Pricing fixed, Pricing former) {
        TimedCell cell = rated.cell();
        Call call = cell.call();
        boolean hans = han.serves(cell);
        Map<TimedChoice, TimedChoice> tuneds = new HashMap<>();
        for (TimedChoice timed : cell.times().keySet()) {
            Choice choice = timed.choice();
            if (choice != null && !(hans && fixed.nests(call, choice))) {
                tuneds.put(timed, timed);
            }
        }
        Optional<TimedChoice> picked = fixed.picked(cell, call).filter(tuneds::containsKey);
        return new Contest(
                rated, picked.or(() -> hans ? defaultRows.timed(former, cell, call) : defaultRows.of(cell)), tuneds);
    }

    /** A rule of algorithm 0 becomes an option, and any option beats a call that fails. */
    private Contest againstOld(Contest fresh, Pricing former) {
        TimedCell cell = fresh.cell();
        RuleFile old = before.rules().orElseThrow();
        Optional<TimedChoice> kept = former.fails(cell.call())
                ? cell.times().keySet().stream().max(Comparator.comparingDouble(cell::medianMicros))
                : defaultRows.timed(former, cell, cell.call());
        Map<TimedChoice, TimedChoice> choices = fresh.options();
        choices.keySet()
                .removeIf(option ->
                        Objects.requireNonNull(option.choice()).maxRequests() != 0 && !Update.hasFifthColumn(old));
        fresh.kept()
                .filter(timed -> old.section(cell.collective()).isPresent())
                .ifPresent(timed -> choices.put(TimedChoice.DEFAULT, timed));
        Update.whyNotEdited(old, cell.collective()).ifPresent(why -> {
            notes.add(cell.collective() + " is left as it is: " + why);
            choices.clear();
        });
        choices.values()
                .removeIf(timed -> kept.isEmpty()
                        || cell.medianMicros(timed) > (1 + ScoreChange.TOLERANCE) * cell.medianMicros(kept.get()));
        return new Contest(fresh.rated(), kept, choices);
    }

    /** One rule serves all jobs and layouts of a size, so it must be an option in each. */
    private void limitLosses() {
        Map<List<Object>, List<Contest>> bySize = contests.stream()
                .collect(Collectors.groupingBy(each -> List.of(
                        each.cell().collective(),
                        each.cell().ranks(),
                        each.cell().bytes())));
        for (List<Contest> same : bySize.values()) {
            same.forEach(each ->
                    same.get(0).options().keySet().retainAll(each.options().keySet()));
            same.forEach(each ->
                    each.options().keySet().retainAll(same.get(0).options().keySet()));
        }
    }

    /** @param header the comments for a file that needs those parameters */
    Drafted draft(Function<Map<String, String>, List<String>> header) {
        Optimiser optimiser = optimiser(contests);
        Settings chosen = optimiser.chooseSettings();
        while (true) {
            Settings settings = new Settings(options.price().orElse(chosen.price()), chosen.neighbourWeight());
            Map<Collective, Optimiser.Solved> parts = optimiser.solve(settings);
            while (parts.values().stream().mapToInt(Optimiser.Solved::rules).sum() > options.maxRules()) {
                settings = new Settings(Math.max(0.01, settings.price() * 1.25), settings.neighbourWeight());
                parts = optimiser.solve(settings);
            }
            Map<Collective, List<RankRules>> blocks = new EnumMap<>(Collective.class);
            parts.forEach((collective, part) -> blocks.put(collective, part.blocks()));
            Configuration ruled = direct.withRules(text(blocks, List.of()));
            RuleFiles.requireSelectsAsMeant(ruled, blocks);
            HanRouter.Routing routing = updates() ? HanRouter.Routing.NONE : han.route(ruled, settings);

            Map<String, String> parameters = new LinkedHashMap<>(Map.of(TunedParameters.USE_DYNAMIC_RULES, "1"));
            parameters.putAll(routing.parameters());
            Configuration after = before;
            if (!routing.blocks().isEmpty()) {
                parameters.put(HanParameters.USE_FILE, "1");
                after = after.withHanRules(RuleFiles.writeHan(before.release(), routing.blocks()));
            }
            after = after.with(parameters).withRules(text(blocks, header.apply(parameters)));
            if (!dropUnused(after, parts)
                    && !shieldHan(after)
                    && !undoLosses(after)
                    && !undoBreakages(after)
                    && !undoFindings(after)) {
                noteHan(after);
                return new Drafted(
                        after, parameters, optimiser, settings, parts, heldOut(parts, routing, settings), updates());
            }
            optimiser = optimiser(contests);
        }
    }

    private Optimiser optimiser(List<Contest> some) {
        return new Optimiser(
                before.release(),
                reach,
                some,
                new Safety(
                        before.withoutRules(),
                        options.assumed(),
                        options.scope().buffers()),
                defaultRows.areForeign() && !updates());
    }

    private RuleText text(Map<Collective, List<RankRules>> blocks, List<String> comments) {
        return before.rules()
                .map(old -> Update.apply(old, blocks))
                .orElseGet(() -> RuleFiles.write(before.release(), comments, blocks));
    }

    private Map<Collective, Validation.Result> heldOut(
            Map<Collective, Optimiser.Solved> parts, HanRouter.Routing routing, Settings settings) {
        List<Contest> tuneds =
                contests.stream().filter(each -> !han.serves(each.cell())).toList();
        Map<Collective, Validation.Result> heldOut = new EnumMap<>(Collective.class);
        // Han met tuned's rules in all the launches that those were chosen on.
        routing.heldOut().forEach((collective, own) -> {
            boolean met = contests.stream()
                    .anyMatch(each -> each.cell().collective() == collective && han.serves(each.cell()));
            double flattery =
                    met ? Objects.requireNonNull(parts.get(collective)).flattery() : 0;
            heldOut.put(collective, own.withLoss(Math.min(0, own.loss() + flattery * own.cells())));
        });
        Map<Collective, Optimiser.Solved> apart =
                tuneds.size() == contests.size() ? parts : optimiser(tuneds).solve(settings);
        apart.forEach((collective, part) -> {
            Optimiser.Solved whole = Objects.requireNonNull(parts.get(collective));
            Validation.Result own = routing.heldOut().containsKey(collective) ? part.heldOut() : whole.heldOut();
            if (own.cells() == 0 && heldOut.getOrDefault(collective, own).cells() > 0) {
                // Else the gain across nodes would stand for these cells too.
                own = Validation.Result.even(tuneds.stream()
                        .filter(each -> each.cell().collective() == collective
                                && !each.rated().inGap())
                        .mapToDouble(each -> each.rated().weight())
                        .sum());
            }
            heldOut.merge(collective, whole.rules() == 0 ? own.withLoss(0) : own, Validation.Result::plus);
        });
        return heldOut;
    }

    /**
     * Tuned needs no rules for a rank count on which han keeps all that was timed. A doubted collective keeps them all,
     * since without them its luck would no longer show.
     */
    private boolean dropUnused(Configuration after, Map<Collective, Optimiser.Solved> parts) {
        Selector selector = Selector.of(after);
        Function<Contest, List<Object>> row =
                each -> List.of(each.cell().collective(), each.cell().ranks());
        Set<List<Object>> used = contests.stream()
                .filter(each -> !Pricing.isHans(selector.select(each.cell().call())))
                .map(row)
                .collect(Collectors.toSet());
        return contests.removeIf(each -> !used.contains(row.apply(each))
                && !Objects.requireNonNull(parts.get(each.cell().collective())).doubted());
    }

    private boolean shieldHan(Configuration after) {
        SubCallGuard parts = new SubCallGuard(after, before, known);
        Pricing pricing = new Pricing(after);
        List<Call> atRisk = evidence.stream()
                .map(RatedCell::cell)
                .filter(cell -> han.serves(cell)
                        && defaultRows.timed(pricing, cell, cell.call()).isPresent())
                .flatMap(cell -> parts.atRisk(cell).stream())
                .toList();
        atRisk.forEach(call -> shielded.add(call.collective()));
        return leaveAlone(atRisk);
    }

    /** A rule can reach a cell that the search did not see, as one whose size wraps in the lookup. */
    private boolean undoLosses(Configuration after) {
        List<TimedCell> cells = !updates()
                ? List.of()
                : known.stream()
                        .filter(each -> each.basis() == Basis.MEASURED && !each.inGap())
                        .map(RatedCell::cell)
                        .toList();
        Function<Configuration, Score> score =
                side -> new Scorer(side, before, defaultRows, Score.DefaultCost.PICKED).score(cells);
        return leaveAlone(
                ScoreChange.between(score.apply(before), score.apply(after)).slower(ScoreChange.TOLERANCE).stream()
                        .map(change -> change.cell().call())
                        .toList());
    }

    /** Takes the options around these calls away; if they are gone, those of their rank counts, and then of their collectives. */
    private boolean leaveAlone(List<Call> calls) {
        for (int width = 0; width < 3; width++) {
            boolean taken = false;
            for (Call call : calls.stream().distinct().toList()) {
                List<Contest> own = contests.stream()
                        .filter(each -> each.cell().collective() == call.collective())
                        .toList();
                int ranks = own.stream()
                        .mapToInt(each -> each.cell().ranks())
                        .filter(count -> count <= call.commSize())
                        .max()
                        .orElse(0);
                List<Contest> row = own.stream()
                        .filter(each -> each.cell().ranks() == ranks)
                        .toList();
                for (Contest each : width == 0 ? around(call, row) : width == 1 ? row : own) {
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

    private List<Contest> around(Call call, List<Contest> row) {
        MessageSize lookup = MessageSize.forRules(before.release(), call.collective());
        NavigableMap<Long, List<Contest>> bySize = row.stream()
                .collect(Collectors.groupingBy(
                        each -> lookup.bytes(each.cell().call(), 0), TreeMap::new, Collectors.toList()));
        long bytes = lookup.bytes(call, call.root());
        return Stream.of(bySize.floorEntry(bytes), bySize.ceilingEntry(bytes))
                .filter(Objects::nonNull)
                .flatMap(size -> size.getValue().stream())
                .toList();
    }

    /** Each rule is safe by itself, but it also meets the calls that han and other algorithms make, and a site's other rules. */
    private boolean undoBreakages(Configuration after) {
        boolean taken = false;
        List<Safety.Breakage> broken = safety.broken(after, List.of(Collective.values()));
        for (Safety.Breakage each : broken) {
            taken |= leaveAlone(ruledCalls(each.after()).toList())
                    || leaveAlone(List.of(each.call()))
                    || han.bar(each.call().collective());
        }
        if (!taken && !broken.isEmpty()) {
            throw new InputException("no rules are written, since with them " + broken.get(0));
        }
        return taken;
    }

    /** The calls of a tree that get their algorithm from tuned's file. */
    private static Stream<Call> ruledCalls(Prognosis tree) {
        boolean ruled = tree.parts().stream()
                .anyMatch(part -> part.selection().decidedBy().orElse(null) instanceof Origin.FromRule);
        return Stream.concat(
                ruled ? Stream.of(tree.call()) : Stream.empty(),
                Stream.concat(tree.setUp().stream(), tree.nested().stream()).flatMap(Drafter::ruledCalls));
    }

    /** {@link Safety} tries calls, and the checker covers whole regions and the rest of a site's file. */
    private boolean undoFindings(Configuration after) {
        if (!updates() && !Selector.of(after).hanIsOn()) {
            return false;
        }
        CheckOptions all = new CheckOptions(Scope.ALL.assuming(options.assumed()), Set.of());
        List<Finding> added = Checker.check(
                        after.withLayout(Layout.UNKNOWN), all.against(before.withLayout(Layout.UNKNOWN)))
                .findings()
                .stream()
                // No edit causes that, but it is known by a count that an edit may change.
                .filter(finding -> finding.code() != Code.TRAILING_RULES_UNREAD)
                .filter(finding -> updates() || finding.severity() != Severity.NOTE)
                .toList();
        boolean taken = false;
        for (Finding finding : added) {
            taken |= undo(finding, after);
        }
        if (!taken && !added.isEmpty()) {
            throw new InputException("no rules are written, since they would add this finding: "
                    + added.get(0).message() + " [" + added.get(0).code() + "]");
        }
        return taken;
    }

    /** Gives up the algorithm of the rule that a finding points at, or else its collective. */
    private boolean undo(Finding finding, Configuration after) {
        RuleFile file = after.rules().orElseThrow();
        Optional<Collective> culprit =
                finding.witness().map(witness -> witness.call().collective());
        Optional<Rule> rule = Optional.empty();
        if (finding.place().file().equals(file.text().name())) {
            Optional<Section> section = file.sections().stream()
                    .filter(each -> file.text().line(each.offset()) <= finding.line())
                    .max(Comparator.comparingInt(Section::offset));
            culprit = section.flatMap(each -> CollectiveIds.consulted(file.release(), each.id()));
            rule = section.stream()
                    .flatMap(each -> each.blocks().stream())
                    .flatMap(block -> block.rules().stream())
                    .filter(each -> file.text().line(each.offset()) == finding.line())
                    .findFirst();
        } else if (culprit.filter(han::bar).isPresent()) {
            notes.add(
                    "han keeps " + culprit.get() + " as it is, since a change would add the finding " + finding.code());
            return true;
        }
        String id = rule.map(each -> "" + each.algorithm()).orElse("");
        for (Predicate<TimedChoice> blamed :
                List.<Predicate<TimedChoice>>of(option -> option.id().equals(id), option -> true)) {
            boolean taken = false;
            for (Contest each : contests) {
                taken |= culprit.equals(Optional.of(each.cell().collective()))
                        && each.options().keySet().removeIf(blamed);
            }
            if (taken) {
                notes.add("rules for " + culprit.orElseThrow() + " were left out that would add the finding "
                        + finding.code());
                return true;
            }
        }
        return false;
    }

    private void noteHan(Configuration after) {
        Pricing former = new Pricing(before);
        Map<Collective, List<TimedCell>> served = evidence.stream()
                .filter(each -> !each.inGap())
                .map(RatedCell::cell)
                .filter(han::serves)
                .collect(Collectors.groupingBy(TimedCell::collective, TreeMap::new, Collectors.toList()));
        Selector selector = Selector.of(after);
        List<Collective> untimed = new ArrayList<>();
        List<String> shares = new ArrayList<>();
        served.forEach((collective, cells) -> {
            long kept = cells.stream()
                    .filter(cell -> Pricing.isHans(selector.select(cell.call())))
                    .count();
            if (updates()
                    || cells.stream()
                            .allMatch(cell ->
                                    defaultRows.timed(former, cell, cell.call()).isEmpty())) {
                untimed.add(collective);
            } else if (kept > 0) {
                boolean crashes = collective == Collective.ALLREDUCE
                        && before.release().has(HanFault.ALLREDUCE_HANDED_ON.releases());
                shares.add(collective + " in " + kept + " of " + Words.count(cells.size(), "cell")
                        + (crashes ? " (handing it on crashes this release)" : ""));
            }
        });
        if (!shares.isEmpty()) {
            notes.add("han keeps " + Words.list(shares, "and")
                    + " across nodes: tuned is not clearly and safely faster there");
        }
        if (!untimed.isEmpty()) {
            String why = updates()
                    ? "an update edits only tuned's file"
                    : "han was not timed there, so nothing shows that tuned is faster";
            notes.add("han keeps " + Words.list(untimed, "and") + " across nodes: " + why
                    + ". To tune for jobs without han, add --mca coll ^han");
        }
        if (!shielded.isEmpty()) {
            notes.add("some rules for " + Words.list(shielded, "and") + " were left out: they would also serve han's"
                    + " sub-calls, and no timing shows that those would be no slower");
        }
    }

    /** Why the search could not use what was fastest in a collective, where that is not for the search to tell. */
    String whyOutOfReach(Collective collective) {
        if (shielded.contains(collective)) {
            return "a rule could slow han's sub-calls";
        }
        if (contests.stream()
                .anyMatch(each ->
                        each.cell().collective() == collective && each.kept().isEmpty())) {
            return "what runs now was not timed everywhere";
        }
        if (evidence.stream().anyMatch(each -> each.cell().collective() == collective && han.serves(each.cell()))) {
            return "han keeps it";
        }
        return "the fastest runs are often the default's own, which no rule can name";
    }

    Set<String> notes() {
        return notes;
    }
}
