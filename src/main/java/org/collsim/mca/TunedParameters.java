package org.collsim.mca;

import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLTOALL;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.mca.syntax.ValueSyntax;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;

/** The {@code coll_tuned_*} parameters: their names, defaults and the values that tuned ends up with. */
public record TunedParameters(Parameters parameters) {
    public static final String PREFIX = "coll_tuned_";
    public static final String USE_DYNAMIC_RULES = PREFIX + "use_dynamic_rules";
    public static final String RULES_FILENAME = PREFIX + "dynamic_rules_filename";
    public static final String KNOMIAL_RADIX = PREFIX + "bcast_algorithm_knomial_radix";
    public static final String ALLTOALL_REQUESTS = PREFIX + "alltoall_algorithm_max_requests";
    public static final String SCATTER_REQUESTS = PREFIX + "scatter_algorithm_max_requests";

    private static final int DEFAULT_FANOUT = 4;
    private static final int OLD_DEFAULT_REQUESTS = 128;

    /** The parameters that do not follow the pattern of a collective's own, each after the releases that have it. */
    private static final List<String> OTHER_NAMES = List.of(
            "- priority use_dynamic_rules dynamic_rules_filename init_tree_fanout init_chain_fanout",
            "- alltoall_algorithm_max_requests reduce_algorithm_max_requests",
            "-1.4 pre_allocate_memory_comm_size_limit",
            "3.1- alltoall_small_msg alltoall_intermediate_msg",
            "4.0- bcast_algorithm_knomial_radix",
            "4.0.2- alltoall_large_msg alltoall_min_procs",
            "4.1- scatter_algorithm_max_requests scatter_min_procs scatter_intermediate_msg scatter_large_msg",
            "6.0- verbose");

    /** Every {@code coll_tuned_*} name that a release has. */
    public static List<String> names(Release release) {
        List<String> names = new ArrayList<>();
        ParameterNames.wordsOf(release, OTHER_NAMES).forEach(word -> names.add(PREFIX + word));
        for (Collective collective : Collective.values()) {
            List<String> suffixes = switch (collective) {
                case ALLTOALLV, BARRIER, EXSCAN, SCAN -> List.of("", "_count");
                case REDUCE_SCATTER_BLOCK -> List.of("", "_count", "_segmentsize", "_tree_fanout");
                default -> List.of("", "_count", "_segmentsize", "_tree_fanout", "_chain_fanout");
            };
            if (!TunedAlgorithm.of(release, collective).isEmpty()) {
                suffixes.forEach(suffix -> names.add(algorithmName(collective) + suffix));
            }
        }
        return names;
    }

    /** The parameter that forces a collective's algorithm. */
    public static String algorithmName(Collective collective) {
        return PREFIX + collective + "_algorithm";
    }

    /** The values of that parameter, by id. */
    public static List<String> enumerators(Release release, Collective collective) {
        return Stream.concat(
                        Stream.of("ignore"),
                        TunedAlgorithm.of(release, collective).stream().map(algorithm -> algorithm.nameIn(release)))
                .toList();
    }

    /** Which of a collective's two fanout parameters a forced algorithm is given. */
    public static String fanoutKind(Collective collective) {
        return collective == ALLGATHER ? "tree_fanout" : "chain_fanout";
    }

    /** Whether dynamic rules are switched on. If not, tuned ignores the rule file and forced algorithms. */
    public boolean useDynamicRules() {
        return parameters.flag(USE_DYNAMIC_RULES);
    }

    /** The forced id, even if dynamic rules are off; 0 if there is none or its value was rejected. */
    public int forcedId(Collective collective) {
        Release release = parameters.release();
        String value = parameters.text(algorithmName(collective));
        return value.isEmpty() || TunedAlgorithm.of(release, collective).isEmpty()
                ? 0
                : (int) ValueSyntax.enumerator(release, value, enumerators(release, collective))
                        .orElse(0);
    }

    /** An algorithm with the arguments that it gets when forced. */
    public Choice forcedChoice(TunedAlgorithm algorithm) {
        Collective collective = algorithm.collective();
        String fanoutKind = fanoutKind(collective);
        String prefix = algorithmName(collective) + "_";
        String fanoutName = prefix + fanoutKind;
        int fanout = parameters.integer(PREFIX + "init_" + fanoutKind, DEFAULT_FANOUT);
        // A default shown in a dump is only the echo of the init_ parameter at that time.
        if (parameters.find(fanoutName).filter(Setting::isExplicit).isPresent()) {
            fanout = parameters.integer(fanoutName, fanout);
        }
        int requests = Math.max(0, parameters.integer(prefix + "max_requests", 0));
        if (collective == ALLTOALL
                && requests <= 1
                && parameters.release().has(SelectionTrait.ALLTOALL_REQUESTS_DEFAULT_TO_128)) {
            requests = OLD_DEFAULT_REQUESTS;
        }
        return choice(algorithm, fanout, parameters.integer(prefix + "segmentsize", 0), requests);
    }

    /** An algorithm with the given arguments, except for the two that always come from a parameter. */
    public Choice choice(TunedAlgorithm algorithm, int fanout, int segmentBytes, int maxRequests) {
        return Choice.of(
                parameters.release(),
                algorithm,
                algorithm == TunedAlgorithm.BCAST_KNOMIAL ? parameters.integer(KNOMIAL_RADIX, DEFAULT_FANOUT) : fanout,
                segmentBytes,
                algorithm == TunedAlgorithm.SCATTER_LINEAR_NB ? parameters.integer(SCATTER_REQUESTS, 0) : maxRequests);
    }

    /** What the fixed decision passes to alltoall, and what newer readers give a classic rule of four columns. */
    public int alltoallMaxRequests() {
        return Math.max(0, parameters.integer(ALLTOALL_REQUESTS, 0));
    }

    /** The parameter that gives a forced algorithm an argument. */
    private static String knobName(TunedAlgorithm algorithm, Knob knob) {
        return algorithmName(algorithm.collective()) + "_"
                + switch (knob) {
                    case FANOUT ->
                        algorithm == TunedAlgorithm.BCAST_KNOMIAL
                                ? "knomial_radix"
                                : fanoutKind(algorithm.collective());
                    case SEGMENT_SIZE -> "segmentsize";
                    case MAX_REQUESTS -> "max_requests";
                };
    }

    /** What forces a choice, with those of its arguments that pass the test. */
    public static Map<String, String> forcing(Choice choice, Predicate<Knob> stated) {
        Map<String, String> values = new LinkedHashMap<>(Map.of(USE_DYNAMIC_RULES, "1"));
        values.put(
                algorithmName(choice.algorithm().collective()),
                "" + choice.algorithm().id());
        Stream.of(Knob.values())
                .filter(stated)
                .forEach(knob -> values.put(knobName(choice.algorithm(), knob), "" + choice.value(knob)));
        return values;
    }
}
