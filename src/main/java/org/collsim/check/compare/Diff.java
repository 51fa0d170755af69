package org.collsim.check.compare;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.profile.ProfiledCalls;
import org.collsim.select.Configuration;
import org.collsim.select.Forcing;
import org.collsim.select.Region;
import org.collsim.select.Selector;

/**
 * Exactly the calls for which two configurations select differently, among those in which all ranks pass the same.
 *
 * @param differences with neighbours merged; by collective, then ranks, then size. They are disjoint, but for those in
 *     han's sub-calls, which come last in their collective
 * @param scope with a profile, only the differences are kept that one of its calls may lie in
 */
public record Diff(Configuration before, Configuration after, List<Difference> differences, Scope scope) {
    /** So many of an application's calls, and the time in them where the profile has it. */
    public record Usage(double calls, double micros) {}

    /** Leaves a split early, which a consumer cannot otherwise do. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Enough() {
            super(null, null, false, false);
        }
    }

    public Diff {
        differences = List.copyOf(differences);
    }

    public static Diff between(Configuration before, Configuration after) {
        return between(before, after, Scope.ALL);
    }

    public static Diff between(Configuration before, Configuration after, Scope scope) {
        Selector first = Selector.of(before);
        Selector second = Selector.of(after);
        List<Difference> differences = new ArrayList<>();
        for (Collective collective : scope.collectives()) {
            Crossings.requireFew(before, after, collective, scope);
        }
        Scope whole = new Scope(scope.collectives(), scope.ranks(), scope.assumed(), Optional.empty());
        SubCallDiff below = before.layout().isKnown()
                        && before.layout().equals(after.layout())
                        && first.hanIsOn()
                        && second.hanIsOn()
                ? new SubCallDiff(first, second)
                : null;
        for (Collective collective : scope.collectives()) {
            List<Difference> pieces = new ArrayList<>();
            for (Region region : whole.regions(collective)) {
                scan(first, second, region, pieces::add);
            }
            List<Difference> own = new ArrayList<>(Neighbours.merge(pieces, before.release(), after.release()));
            own.addAll(below == null ? List.of() : below.in(whole.regions(collective)));
            if (scope.profile().isPresent()) {
                List<Region> used = scope.regions(collective);
                own.removeIf(each -> used.stream()
                        .allMatch(region -> region.intersect(each.region()).isEmpty()));
            }
            differences.addAll(own);
        }
        return new Diff(before, after, differences, scope);
    }

    /** For each collective that han takes from tuned, the parameters that give it back. */
    public Map<Collective, Map<String, String>> remedies() {
        Map<Collective, Map<String, String>> remedies = new EnumMap<>(Collective.class);
        for (Difference each : differences) {
            if (each.after().selection().component().equals("han")
                    && each.before().selection().component().equals("tuned")) {
                // Han's file outranks the parameter for one collective, but only in the calls that it has an entry for.
                boolean settled = remedies.containsKey(each.region().collective())
                        && (each.after().source().hanLine() == 0
                                || remedies.get(each.region().collective()).containsKey("coll"));
                if (!settled) {
                    Forcing.toTuned(after, each.region().smallestCall().orElseThrow())
                            .ifPresent(values -> remedies.put(each.region().collective(), values));
                }
            }
        }
        return remedies;
    }

    /** How much of the scope's profile lies in any of these differences. A bucket counts by its samples. */
    public Usage usage(List<Difference> among) {
        return usage(
                call -> among.stream()
                        .anyMatch(each -> each.region().collective() == call.collective()
                                && each.region().contains(call)),
                scope.profiled());
    }

    /** All of the scope's profile. */
    public Usage usage() {
        return usage(call -> true, scope.profiled());
    }

    private static Usage usage(Predicate<Call> counts, List<ProfiledCalls> rows) {
        double calls = 0;
        double micros = 0;
        for (ProfiledCalls row : rows) {
            double share = (double) row.samples().stream().filter(counts).count()
                    / row.samples().size();
            calls += share * row.calls();
            micros += share * row.totalMicros().orElse(0);
        }
        return new Usage(calls, micros);
    }

    /** The same release and layout with nothing set, which is what a single configuration is compared with. */
    public static Configuration baseline(Configuration configuration) {
        return Configuration.of(configuration.release()).withLayout(configuration.layout());
    }

    public boolean isEmpty() {
        return differences.isEmpty();
    }

    /** The differences of one collective. */
    public List<Difference> of(Collective collective) {
        List<Difference> own = new ArrayList<>();
        for (Difference difference : differences) {
            if (difference.region().collective() == collective) {
                own.add(difference);
            }
        }
        return own;
    }

    /** Hands over the differences in a region, unmerged, while the receiver says true. Says if it came to the end. */
    static boolean scan(Selector before, Selector after, Region region, Predicate<Difference> receiver) {
        try {
            before.split(region, was -> {
                SameChoice answer = SameChoice.of(before.release(), was.selection());
                after.split(was.region(), is -> {
                    if (!answer.equals(SameChoice.of(after.release(), is.selection()))
                            && !receiver.test(new Difference(
                                    is.region(), Difference.Side.of(before, was), Difference.Side.of(after, is)))) {
                        throw new Enough();
                    }
                });
            });
            return true;
        } catch (Enough e) {
            return false;
        }
    }
}
