package org.collsim.tune.search;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.toSet;
import static org.collsim.mpi.Collective.ALLREDUCE;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.HanFault;
import org.collsim.catalogue.HanLevel;
import org.collsim.check.safety.Safety;
import org.collsim.estimate.TimingLookup;
import org.collsim.io.collect.Grouping;
import org.collsim.mca.HanParameters;
import org.collsim.mca.Setting;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.trait.HanTrait;
import org.collsim.rules.Block.Distribution;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;
import org.collsim.tune.search.BlockSearch.Solved;

/**
 * Decides, for the calls that han gets, which of its algorithms serves them or whether tuned does. Han's file can name an
 * algorithm for each size, but a segment size is one parameter for a whole collective, as is the algorithm in 4.1. So each
 * value of those gets its own search, and the best is taken.
 */
final class HanRouter {
    /** @param blocks han's file, for the collectives that need it */
    record Routing(Map<Collective, List<RankRules>> blocks, Map<String, String> parameters) {
        static final Routing NONE = new Routing(Map.of(), Map.of());
    }

    private record HanRoute(Map<String, String> parameters, List<RankRules> blocks, double cost) {}

    private final Configuration base;
    private final TimingLookup untuned;
    private final RuleExtent extent;
    private final TuningEvidence evidence;
    private final Safety safety;
    private final Consumer<List<CellOptions>> guard;
    private final Map<Collective, List<Target>> served;
    private final Map<HanChoice, Boolean> safe = new HashMap<>();

    HanRouter(
            Configuration base,
            RuleExtent extent,
            TuningEvidence evidence,
            Safety safety,
            Consumer<List<CellOptions>> guard) {
        this.base = base;
        this.extent = extent;
        this.evidence = evidence;
        this.safety = safety;
        this.guard = guard;
        untuned = new TimingLookup(base);
        served = Grouping.sorted(
                evidence.targets.stream().filter(each -> serves(each.cell())).toList(), Target::collective);
    }

    /** Whether han gets the cell's call if nothing is changed. */
    boolean serves(TimedCell cell) {
        return TimingLookup.isHans(untuned.select(cell.call()));
    }

    /** Leaves a collective to han as it is from now on; false if that changes nothing. */
    boolean bar(Collective collective) {
        return served.remove(collective) != null;
    }

    /** @param ruled the configuration with tuned's new rules, in which tuned gets every call */
    Routing route(Configuration ruled, double price) {
        TimingLookup tuned = new TimingLookup(ruled);
        Map<Collective, HanRoute> routes = new EnumMap<>(Collective.class);
        served.keySet().forEach(collective -> routes.put(collective, best(collective, tuned, price, true)));
        Map<String, String> parameters = new LinkedHashMap<>();
        routes.forEach((collective, route) -> {
            if (isWhole(collective, route, ruled)) {
                parameters.put(
                        toTuned(collective),
                        "" + HanLevel.modules(base.release()).indexOf("tuned"));
            }
        });
        // Handing allreduce on crashes some releases. There han goes as a whole, or keeps it.
        boolean crashes = routes.containsKey(ALLREDUCE) && HanFault.ALLREDUCE_HANDED_ON.isIn(base.release());
        if (!parameters.isEmpty()
                && parameters.size() == routes.size()
                && (crashes || (base.parameters().text("coll").isEmpty() && isIdle(base.with(parameters))))) {
            return new Routing(
                    Map.of(), Map.of("coll", base.withoutHan().parameters().text("coll")));
        } else if (crashes) {
            parameters.remove(toTuned(ALLREDUCE));
            routes.put(ALLREDUCE, best(ALLREDUCE, tuned, price, false));
        }
        Map<Collective, List<RankRules>> blocks = new EnumMap<>(Collective.class);
        routes.keySet().removeIf(collective -> parameters.containsKey(toTuned(collective)));
        routes.forEach((collective, route) -> {
            parameters.putAll(route.parameters);
            blocks.put(collective, route.blocks);
        });
        blocks.values().removeIf(List::isEmpty);
        return new Routing(blocks, parameters);
    }

    private static String toTuned(Collective collective) {
        return HanParameters.moduleName(collective, HanLevel.GLOBAL_COMMUNICATOR);
    }

    private HanRoute best(Collective collective, TimingLookup tuned, double price, boolean handsOn) {
        List<Target> targets = served.getOrDefault(collective, List.of());
        Set<Target> mayGo = targets.stream()
                .filter(each -> handsOn && mayHandOn(tuned, each.call()))
                .collect(toSet());
        return parameterSets(collective).stream()
                .map(parameters -> {
                    Configuration configuration = base.with(parameters);
                    TimingLookup han = new TimingLookup(configuration);
                    List<TimedChoice> nameable = !base.release().has(HanTrait.NAMES_ALGORITHMS)
                                    || base.han().algorithmId(collective).isPresent()
                            ? List.of()
                            : HanAlgorithm.of(base.release(), collective).stream()
                                    .map(algorithm -> configuration.han().choice(collective, algorithm))
                                    .filter(this::isSafe)
                                    .map(TimedChoice::of)
                                    .toList();
                    List<CellOptions> cells = new ArrayList<>();
                    // What the parameters do by themselves, wherever no rule is written.
                    List<CellOptions> shifts = new ArrayList<>();
                    for (Target target : targets) {
                        Call call = target.call();
                        Map<TimedChoice, TimedChoice> leadsTo = new HashMap<>();
                        nameable.forEach(option -> leadsTo.put(option, option));
                        if (mayGo.contains(target)) {
                            leadsTo.put(TimedChoice.DEFAULT, tuned.runs(call));
                        }
                        cells.add(CellOptions.of(evidence, target, han.runs(call), leadsTo));
                        shifts.add(CellOptions.of(
                                evidence, target, untuned.runs(call), Map.of(TimedChoice.DEFAULT, han.runs(call))));
                    }
                    guard.accept(cells);
                    guard.accept(shifts);
                    Solved solved = new BlockSearch(
                                    base.release(),
                                    extent.ofHan(cell -> mayHandOn(tuned, cell.call())),
                                    cells,
                                    safety,
                                    Distribution.ANY)
                            .solve(price);
                    return new HanRoute(
                            parameters,
                            solved.blocks(),
                            solved.cost()
                                    + price * parameters.size()
                                    + shifts.stream()
                                            .mapToDouble(each -> each.cost(TimedChoice.DEFAULT))
                                            .sum());
                })
                .min(comparingDouble(HanRoute::cost))
                .orElseThrow();
    }

    /** No parameters, and then those that the timed choices need beside the file. What the user has set stays. */
    private Set<Map<String, String>> parameterSets(Collective collective) {
        Set<Map<String, String>> sets = new LinkedHashSet<>(List.of(Map.of()));
        for (HanChoice choice : evidence.candidates(collective).stream()
                .flatMap(each -> Stream.ofNullable(each.han()))
                .toList()) {
            Map<String, String> values = base.han().forcing(choice);
            values.remove(HanParameters.algorithmName(collective));
            values.entrySet()
                    .removeAll(base.han()
                            .forcing(base.han().choice(collective, base.han().usual(collective)))
                            .entrySet());
            if (values.keySet().stream()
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

    private boolean isSafe(HanChoice choice) {
        return choice.algorithm() != HanAlgorithm.REPRODUCIBLE
                && safe.computeIfAbsent(
                        choice,
                        _ -> safety.broken(base.with(base.han().forcing(choice)), List.of(choice.collective()))
                                .isEmpty());
    }

    /** An algorithm of tuned's that calls other collectives gets han's, and so does not run as it was timed. */
    private boolean mayHandOn(TimingLookup tuned, Call call) {
        return !tuned.nests(call) && safety.broken(tuned.selector(), call).isEmpty();
    }

    /** Whether tuned gets all that was timed, and can safely have all other rank counts and sizes too. */
    private boolean isWhole(Collective collective, HanRoute route, Configuration ruled) {
        return !extent.profiled()
                && served.getOrDefault(collective, List.of()).stream()
                        .map(target -> RankRules.on(route.blocks, target.cell().ranks()))
                        .allMatch(rules -> rules.size() == 1
                                && TimedChoice.DEFAULT.equals(rules.getFirst().choice()))
                && safety.broken(ruled, List.of(collective)).isEmpty();
    }

    private static boolean isIdle(Configuration configuration) {
        Selector selector = Selector.of(configuration.withLayout(new Layout(2)));
        return Collective.ALL.stream()
                .noneMatch(collective -> TimingLookup.isHans(selector.select(Call.of(collective, 4, 1, 4))));
    }
}
