package org.collsim.select;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Knob;
import org.collsim.catalogue.Routine;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.han.HanChoice;
import org.collsim.catalogue.han.HanLevel;
import org.collsim.io.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;

/** The MCA parameters with which a call gets something else. Each answer is tried on the call before it is given. */
public final class Forcing {
    private Forcing() {}

    /** What gives tuned a call that han takes: for its collective alone where that works, else han switched off. */
    public static Optional<Map<String, String>> toTuned(Configuration configuration, Call call) {
        return first(
                configuration,
                call,
                routes(configuration, call),
                part -> part.selection().component().equals("tuned"));
    }

    /** The fewest parameters that give a call one of tuned's or han's algorithms; empty if a rule file overrides them all. */
    public static Optional<Map<String, String>> of(Configuration configuration, Call call, Routine wanted) {
        List<Map<String, String>> tries = new ArrayList<>();
        if (wanted instanceof HanChoice han) {
            tries.add(configuration.han().forcing(han));
        } else if (wanted instanceof Choice choice) {
            tries.add(Map.of());
            tries.addAll(routes(configuration, call));
            for (Map<String, String> route : List.copyOf(tries)) {
                Map<String, String> both = new LinkedHashMap<>(route);
                both.putAll(forcing(configuration, choice));
                tries.add(both);
            }
        }
        return first(
                configuration, call, tries, part -> part.selection().routine().equals(Optional.of(wanted)));
    }

    /** As {@code --mca name value}, quoted for a shell. */
    public static String options(Map<String, String> parameters) {
        StringJoiner words = new StringJoiner(" ");
        parameters.forEach((name, value) ->
                words.add("--mca " + name + " " + (value.matches("\\^[\\w,]+") ? value : Words.shellQuote(value))));
        return words.toString();
    }

    private static List<Map<String, String>> routes(Configuration configuration, Call call) {
        String tuned = "" + HanLevel.modules(configuration.release()).indexOf("tuned");
        return List.of(
                Map.of(HanParameters.moduleName(call.collective(), HanLevel.GLOBAL_COMMUNICATOR), tuned),
                Map.of("coll", configuration.withoutHan().parameters().text("coll")));
    }

    private static Map<String, String> forcing(Configuration configuration, Choice choice) {
        Collective collective = choice.algorithm().collective();
        String name = TunedParameters.algorithmName(collective);
        Map<String, String> values = new LinkedHashMap<>(Map.of(TunedParameters.USE_DYNAMIC_RULES, "1"));
        values.put(name, "" + choice.algorithm().id());
        Choice usual = configuration.tuned().forcedChoice(choice.algorithm());
        for (Knob knob : Knob.values()) {
            if (choice.value(knob) != usual.value(knob)) {
                values.put(
                        switch (knob) {
                            case FANOUT ->
                                choice.algorithm() == TunedAlgorithm.BCAST_KNOMIAL
                                        ? TunedParameters.KNOMIAL_RADIX
                                        : name + "_" + TunedParameters.fanoutKind(collective);
                            case SEGMENT_SIZE -> name + "_segmentsize";
                            case MAX_REQUESTS -> name + "_max_requests";
                        },
                        "" + choice.value(knob));
            }
        }
        return values;
    }

    private static Optional<Map<String, String>> first(
            Configuration configuration, Call call, List<Map<String, String>> tries, Predicate<Prognosis.Part> wanted) {
        return tries.stream()
                .filter(values -> {
                    Prognosis then = Prognosis.of(Selector.of(configuration.with(values)), call);
                    return wanted.test(then.root()) && then.trouble().isEmpty();
                })
                .findFirst();
    }
}
