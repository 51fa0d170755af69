package org.collsim.tune;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.collsim.catalogue.han.HanAlgorithm;
import org.collsim.catalogue.han.HanChoice;
import org.collsim.catalogue.han.HanFault;
import org.collsim.catalogue.han.HanLevel;
import org.collsim.check.Safety;
import org.collsim.mca.HanParameters;
import org.collsim.mca.Setting;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.HanTrait;
import org.collsim.select.Configuration;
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
 * Decides, for the calls that han gets, which of its algorithms serves them or whether tuned does. Han's file can name
 * an algorithm for each size, but a segment size is one parameter for a whole collective, as is the algorithm in 4.1. So
 * each value of those gets its own search, and the best is taken.
 */
final class HanRouter {
    /** What a parameter must gain in each cell that it changes, as a logarithm, for that not to be noise. */
    private static final double MARGIN = Math.log(1.05);

    /**
     * @param blocks han's file, for the collectives that need it
     * @param heldOut for each collective that han gets, against han as it was
     */
    record Routing(
            Map<Collective, List<RankRules>> blocks,
            Map<String, String> parameters,
            Map<Collective, Validation.Result> heldOut) {
        static final Routing NONE = new Routing(Map.of(), Map.of(), Map.of());
    }

    private record HanRoute(Map<String, String> parameters, Optimiser.Solved solved, List<Contest> contests) {}

    private final Configuration base;
    private final Selector untuned;
    private final Reach reach;
    private final DefaultRows defaultRows;
    private final Safety safety;
    private final Consumer<List<Contest>> guard;
    private final Map<Collective, List<RatedCell>> served = new EnumMap<>(Collective.class);
    private final Map<HanChoice, Boolean> safe = new HashMap<>();
    private final Set<Collective> barred = EnumSet.noneOf(Collective.class);

    HanRouter(
            Configuration base,
            Reach reach,
            DefaultRows defaultRows,
            Safety safety,
            Consumer<List<Contest>> guard,
            List<RatedCell> evidence) {
        this.base = base;
        this.reach = reach;
        this.defaultRows = defaultRows;
        this.safety = safety;
        this.guard = guard;
        untuned = Selector.of(base);
        for (RatedCell each : evidence) {
            if (serves(each.cell())) {
                served.computeIfAbsent(each.cell().collective(), unused -> new ArrayList<>())
                        .add(each);
            }
        }
    }

    /** Whether han gets the cell's call if nothing is changed. */
    boolean serves(TimedCell cell) {
        return Pricing.isHans(untuned.select(cell.call()));
    }

    /** Leaves a collective to han as it is from now on; false if that changes nothing. */
    boolean bar(Collective collective) {
        return served.containsKey(collective) && barred.add(collective);
    }

    /** @param ruled the configuration with tuned's new rules, in which tuned gets every call */
    Routing route(Configuration ruled, Settings settings) {
        Pricing tuned = new Pricing(ruled);
        Map<Collective, HanRoute> routes = new EnumMap<>(Collective.class);
        served.keySet().forEach(collective -> routes.put(collective, best(collective, tuned, settings, true)));
        Map<String, String> parameters = new LinkedHashMap<>();
        routes.forEach((collective, route) -> {
            if (isWhole(route, tuned)) {
                parameters.put(
                        toTuned(collective),
                        "" + HanLevel.modules(base.release()).indexOf("tuned"));
            }
        });
        // Handing allreduce on crashes some releases. There han goes as a whole, or keeps it.
        boolean crashes =
                routes.containsKey(Collective.ALLREDUCE) && base.release().has(HanFault.ALLREDUCE_HANDED_ON.releases());
        boolean off = !parameters.isEmpty()
                && parameters.size() == routes.size()
                && (crashes || (base.parameters().text("coll").isEmpty() && isIdle(base.with(parameters))));
        if (crashes && !off) {
            parameters.remove(toTuned(Collective.ALLREDUCE));
            routes.put(Collective.ALLREDUCE, best(Collective.ALLREDUCE, tuned, settings, false));
        }
        Map<Collective, List<RankRules>> blocks = new EnumMap<>(Collective.class);
        Map<Collective, Validation.Result> heldOut = new EnumMap<>(Collective.class);
        routes.forEach((collective, route) -> {
            heldOut.put(collective, route.solved.heldOut());
            if (!parameters.containsKey(toTuned(collective))) {
                parameters.putAll(route.parameters);
                blocks.put(collective, route.solved.blocks());
            }
        });
        blocks.values().removeIf(List::isEmpty);
        return new Routing(
                blocks, off ? Map.of("coll", base.withoutHan().parameters().text("coll")) : parameters, heldOut);
    }

    private static String toTuned(Collective collective) {
        return HanParameters.moduleName(collective, HanLevel.GLOBAL_COMMUNICATOR);
    }

    private HanRoute best(Collective collective, Pricing tuned, Settings settings, boolean handsOn) {
        List<RatedCell> cells = served.getOrDefault(collective, List.of());
        IdentityHashMap<RatedCell, TimedChoice> ofTuned = new IdentityHashMap<>();
        for (RatedCell each : handsOn ? cells : List.<RatedCell>of()) {
            Call call = each.cell().call();
            tuned.picked(each.cell(), call)
                    .filter(timed -> mayHandOn(tuned, call))
                    .ifPresent(timed -> ofTuned.put(each, timed));
        }
        HanRoute usual = search(Map.of(), false, cells, ofTuned, tuned, settings);
        HanRoute best = usual;
        double least = 0;
        for (Map<String, String> parameters : parameterSets(collective, cells)) {
            HanRoute other = search(parameters, false, cells, ofTuned, tuned, settings);
            double loss =
                    settings.price() * (1 + other.solved.rules() - usual.solved.rules()) + loss(other, usual, MARGIN);
            if (loss >= least) {
                continue;
            }
            // As if rules could name the parameters' effect: that is what can be held out, and guarded.
            HanRoute named = search(parameters, true, cells, ofTuned, tuned, settings);
            Validation.Result heldOut = named.solved.heldOut();
            double forced = Math.max(0, loss(other, named, 0)) * heldOut.cells() / cells.size();
            heldOut = heldOut.withLoss(heldOut.loss() + forced);
            if (loss(named, usual, MARGIN) < 0
                    && (heldOut.cells() == 0
                            || heldOut.loss() < usual.solved.heldOut().loss())) {
                least = loss;
                best = new HanRoute(
                        parameters, new Optimiser.Solved(other.solved.blocks(), heldOut, 0, false), other.contests);
            }
        }
        return best;
    }

    /** What one route loses against another, with a margin in each cell that differs. A missing time counts against it. */
    private static double loss(HanRoute route, HanRoute other, double margin) {
        double sum = 0;
        for (int i = 0; i < route.contests.size(); i++) {
            RatedCell rated = route.contests.get(i).rated();
            TimedCell cell = rated.cell();
            Optional<TimedChoice> own = runs(route, route.contests.get(i));
            Optional<TimedChoice> rival = runs(other, other.contests.get(i));
            double ratio = own.map(cell::medianMicros).orElseGet(cell::slowestMicros)
                    / rival.map(cell::medianMicros).orElseGet(cell::fastestMicros);
            sum += own.equals(rival) ? 0 : rated.weight() * (Math.log(ratio) + margin);
        }
        return sum;
    }

    private static Optional<TimedChoice> runs(HanRoute route, Contest contest) {
        TimedChoice option = null;
        for (RankRules.SizeRule rule :
                RankRules.on(route.solved.blocks(), contest.cell().ranks())) {
            option = rule.fromBytes() <= contest.cell().call().blockBytes() ? rule.choice() : option;
        }
        return option == null
                ? contest.kept()
                : Optional.ofNullable(contest.options().get(option));
    }

    /** @param asRules whether the parameters are taken to act only where a rule asks for them */
    private HanRoute search(
            Map<String, String> parameters,
            boolean asRules,
            List<RatedCell> cells,
            IdentityHashMap<RatedCell, TimedChoice> ofTuned,
            Pricing tuned,
            Settings settings) {
        Configuration configuration = base.with(parameters);
        Pricing han = new Pricing(asRules ? base : configuration);
        Collective collective = cells.get(0).cell().collective();
        List<HanAlgorithm> algorithms = namesAlgorithms(collective)
                ? HanAlgorithm.of(base.release(), collective)
                : asRules ? List.of(configuration.han().usual(collective)) : List.of();
        List<TimedChoice> nameable = algorithms.stream()
                .map(algorithm -> configuration.han().choice(collective, algorithm))
                .filter(this::isSafe)
                .map(TimedChoice::of)
                .toList();
        List<Contest> contests = new ArrayList<>();
        for (RatedCell each : cells) {
            Call call = each.cell().call();
            Contest contest = new Contest(each, defaultRows.timed(han, each.cell(), call), new HashMap<>());
            if (contest.kept().isPresent() && !barred.contains(collective)) {
                nameable.forEach(option -> han.timedAs(each.cell(), call, option)
                        .ifPresent(timed -> contest.options().put(option, timed)));
                Optional.ofNullable(ofTuned.get(each))
                        .ifPresent(timed -> contest.options().put(TimedChoice.DEFAULT, timed));
            }
            contests.add(contest);
        }
        guard.accept(contests);
        Optimiser optimiser =
                new Optimiser(base.release(), reach.ofHan(cell -> mayHandOn(tuned, cell.call())), contests, safety);
        return new HanRoute(
                parameters, Objects.requireNonNull(optimiser.solve(settings).get(collective)), contests);
    }

    private boolean namesAlgorithms(Collective collective) {
        return base.release().has(HanTrait.NAMES_ALGORITHMS)
                && base.han().algorithmId(collective).isEmpty();
    }

    /** What the choices that were timed need beside the file. What the user has set stays. */
    private Set<Map<String, String>> parameterSets(Collective collective, List<RatedCell> cells) {
        Set<Map<String, String>> sets = new LinkedHashSet<>();
        List<HanChoice> timed = cells.stream()
                .flatMap(each -> each.cell().times().keySet().stream())
                .distinct()
                .sorted()
                .flatMap(each -> Stream.ofNullable(each.han()))
                .toList();
        for (HanChoice choice : barred.contains(collective) ? List.<HanChoice>of() : timed) {
            Map<String, String> values = base.han().forcing(choice);
            values.remove(HanParameters.algorithmName(collective));
            values.entrySet()
                    .removeAll(base.han()
                            .forcing(base.han().choice(collective, base.han().usual(collective)))
                            .entrySet());
            if (!values.isEmpty()
                    && values.keySet().stream()
                            .noneMatch(name -> base.parameters()
                                    .find(name)
                                    .filter(Setting::isChosen)
                                    .isPresent())
                    && isSafe(choice)) {
                sets.add(values);
            }
        }
        return sets;
    }

    /** Whether no kind of call fails under it that works under han as it is, up to 2^31 elements in all. */
    private boolean isSafe(HanChoice choice) {
        return choice.algorithm() != HanAlgorithm.REPRODUCIBLE
                && safe.computeIfAbsent(
                        choice,
                        unused -> safety.broken(base.with(base.han().forcing(choice)), List.of(choice.collective()))
                                .isEmpty());
    }

    /** An algorithm of tuned's that calls other collectives gets han's, and so does not run as it was timed. */
    private boolean mayHandOn(Pricing tuned, Call call) {
        return !tuned.nests(call) && safety.broken(tuned.selector(), call).isEmpty();
    }

    /** Whether tuned gets all that was timed, and can safely have all other rank counts and sizes too. */
    private boolean isWhole(HanRoute route, Pricing tuned) {
        Collective collective = route.contests.get(0).cell().collective();
        return !reach.profiled()
                && route.contests.stream()
                        .map(contest -> RankRules.on(
                                route.solved.blocks(), contest.cell().ranks()))
                        .allMatch(rules -> rules.size() == 1
                                && TimedChoice.DEFAULT.equals(rules.get(0).choice()))
                && safety.broken(tuned.selector().configuration(), List.of(collective))
                        .isEmpty();
    }

    private static boolean isIdle(Configuration configuration) {
        Selector selector = Selector.of(configuration.withLayout(new Layout(2)));
        return Arrays.stream(Collective.values())
                .noneMatch(collective -> Pricing.isHans(selector.select(Call.of(collective, 4, 1, 4))));
    }
}
