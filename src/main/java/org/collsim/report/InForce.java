package org.collsim.report;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.RANKS;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.collsim.io.collect.Grouping;
import org.collsim.io.text.Words;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.source.ParameterProblem;
import org.collsim.mca.source.ParameterProblem.ProblemKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Region;
import org.collsim.select.Selector;

/** The collective settings that hold in a configuration, and the components that serve each collective under them. */
record InForce(List<HeldSetting> settings, Map<Collective, List<Server>> components) {
    record HeldSetting(String name, String value, String source, List<LostSetting> overrode) {}

    record LostSetting(String value, String source) {}

    /** @param fromRanks the smallest communicator that it serves, unless that depends on a layout which is not known */
    record Server(String component, Optional<Long> fromRanks) {
        @Override
        public String toString() {
            return component
                    + fromRanks
                            .map(ranks -> ranks > 2 ? " from " + ranks + " ranks" : "")
                            .orElse(" across nodes");
        }
    }

    static InForce of(Configuration configuration, int maxRanks) {
        Parameters parameters = configuration.parameters();
        Map<String, List<Setting>> byName =
                parameters.settings().stream().filter(Setting::isExplicit).collect(groupingBy(Setting::name));
        Set<Setting> ignored = ParameterProblem.findAll(parameters).stream()
                .filter(problem -> problem.kind() == ProblemKind.UNKNOWN_NAME)
                .map(ParameterProblem::setting)
                .collect(toSet());
        List<HeldSetting> settings = parameters.chosen().stream()
                .filter(setting -> setting.name().startsWith("coll") && !ignored.contains(setting))
                .sorted(comparing(Setting::name))
                .map(held -> new HeldSetting(
                        held.name(),
                        held.value(),
                        held.place(),
                        byName.getOrDefault(held.name(), List.of()).stream()
                                .filter(other -> !other.equals(held))
                                .map(other -> new LostSetting(other.value(), other.place()))
                                .toList()))
                .toList();
        // Rule files choose algorithms, and only han's a component.
        Configuration plain = configuration.hanRules().isPresent() ? configuration : configuration.withoutRules();
        Selector selector = Selector.of(plain);
        Selector acrossNodes = Selector.of(plain.withLayout(plain.layout().or(new Layout(2))));
        Map<Collective, List<Server>> components = new EnumMap<>(Collective.class);
        // No component but self serves a job of one rank.
        for (Collective collective : maxRanks < 2 ? List.<Collective>of() : Collective.ALL) {
            Map<String, Long> smallest = smallest(selector, collective, maxRanks);
            List<Server> servers = new ArrayList<>();
            smallest.entrySet().stream()
                    .sorted(Map.Entry.comparingByValue())
                    .forEach(each -> servers.add(new Server(each.getKey(), Optional.of(each.getValue()))));
            smallest(acrossNodes, collective, maxRanks).keySet().stream()
                    .filter(name -> !smallest.containsKey(name))
                    .forEach(name -> servers.add(new Server(name, Optional.empty())));
            components.put(collective, servers);
        }
        return new InForce(settings, components);
    }

    private static Map<String, Long> smallest(Selector selector, Collective collective, int maxRanks) {
        Region region = Region.all(collective)
                .narrow(RANKS, new Interval(2, Math.max(2, maxRanks)))
                .exactly(COMMUTATIVE, 1);
        Map<String, Long> smallest = new TreeMap<>();
        selector.split(
                region,
                cell -> cell.region()
                        .smallestCall()
                        .filter(call -> !cell.selection().component().isEmpty())
                        .ifPresent(call ->
                                smallest.merge(cell.selection().component(), (long) call.commSize(), Math::min)));
        return smallest;
    }

    List<String> lines() {
        List<String> lines =
                new ArrayList<>(settings.isEmpty() ? List.of("no collective parameter is set") : List.of());
        for (HeldSetting held : settings) {
            lines.add(held.name + " = " + held.value + "  (" + held.source
                    + held.overrode.stream()
                            .map(lost -> "; overrides " + lost.value + " from " + lost.source)
                            .collect(joining())
                    + ")");
        }
        Map<List<Server>, List<Collective>> served = Grouping.inOrder(components.keySet(), components::get);
        served.remove(List.<Server>of());
        served.forEach((servers, collectives) ->
                lines.add("served by " + servers.stream().map(Server::toString).collect(joining(", and by ")) + ": "
                        + Words.list(collectives, "and")));
        return lines;
    }
}
