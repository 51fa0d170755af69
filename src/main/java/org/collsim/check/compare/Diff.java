package org.collsim.check.compare;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.collsim.check.map.Scope;
import org.collsim.check.map.Source;
import org.collsim.check.safety.Forcing;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.profile.Profile.ProfiledCalls;
import org.collsim.select.Components.Component;
import org.collsim.select.Configuration;
import org.collsim.select.Region;
import org.collsim.select.Region.Cell;
import org.collsim.select.Selection;
import org.collsim.select.Selector;

/**
 * Exactly the calls for which two configurations select differently, among those in which all ranks pass the same.
 *
 * @param differences with neighbours merged; by collective, then ranks, then size. They are disjoint, but for those in
 *     han's sub-calls, which come last in their collective
 * @param scope with a profile, only the differences are kept that one of its calls may lie in
 * @param cutShort the collectives that have more differences than these, because the caller set a limit
 */
public record Diff(
        Configuration before,
        Configuration after,
        List<Difference> differences,
        Scope scope,
        Set<Collective> cutShort) {
    /** So many of an application's calls, and the time in them where the profile has it. */
    public record Usage(double calls, double micros) {}

    /** Leaves a split early, which a consumer cannot otherwise do. */
    private static final class Enough extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Enough() {
            super(null, null, false, false);
        }
    }

    private record SideAndChoice(SameChoice choice, Difference.Side side) {}

    /** One rule is met again in every cell of the other side that it crosses, and all those share its answer. */
    private record Sides(Selector selector, IdentityHashMap<Selection, SideAndChoice> known) {
        Sides(Selector selector) {
            this(selector, new IdentityHashMap<>());
        }

        SideAndChoice of(Cell cell) {
            // With han's file, one selection may come by way of several of its lines.
            SideAndChoice answer = selector.configuration().hanRules().isEmpty() ? known.get(cell.selection()) : null;
            if (answer == null) {
                answer = new SideAndChoice(
                        SameChoice.of(selector.release(), cell.selection()), Difference.Side.of(selector, cell));
                known.put(cell.selection(), answer);
            }
            return answer;
        }
    }

    public Diff {
        differences = List.copyOf(differences);
    }

    public static Diff between(Configuration before, Configuration after) {
        return between(before, after, Scope.ALL);
    }

    public static Diff between(Configuration before, Configuration after, Scope scope) {
        return between(before, after, scope, Integer.MAX_VALUE);
    }

    /** For a view that shows only the first: a collective is left once it has so many differences before merging. */
    public static Diff between(Configuration before, Configuration after, Scope scope, int mostPieces) {
        scope.requireFits(before.layout());
        Set<Collective> cutShort = EnumSet.noneOf(Collective.class);
        Selector first = Selector.of(before);
        Selector second = Selector.of(after);
        List<Difference> differences = new ArrayList<>();
        for (Collective collective : scope.collectives()) {
            Crossings.requireFew(before, after, collective, scope);
        }
        Scope whole = new Scope(scope.collectives(), scope.ranks(), scope.assumed(), Optional.empty());
        SubCallDiff below = before.layout().isKnown()
                        && before.layout().equals(after.layout())
                        && (first.hanIsOn() || second.hanIsOn())
                ? new SubCallDiff(first, second)
                : null;
        for (Collective collective : scope.collectives()) {
            List<Difference> pieces = new ArrayList<>();
            for (Region region : whole.regions(collective)) {
                if (!scan(first, second, region, each -> pieces.size() < mostPieces && pieces.add(each))) {
                    cutShort.add(collective);
                }
            }
            List<Difference> own = new ArrayList<>(RegionMerger.merge(pieces, before.release(), after.release()));
            if (below != null && !cutShort.contains(collective)) {
                own.addAll(below.in(whole.regions(collective)));
            }
            if (scope.profile().isPresent()) {
                List<Region> used = scope.regions(collective);
                own.removeIf(each -> used.stream()
                        .allMatch(region -> region.intersect(each.region()).isEmpty()));
            }
            differences.addAll(own);
        }
        return new Diff(before, after, differences, scope, Set.copyOf(cutShort));
    }

    /** For each collective that han takes from tuned, the parameters that give it back. */
    public Map<Collective, Map<String, String>> remedies() {
        Map<Collective, Map<String, String>> remedies = new EnumMap<>(Collective.class);
        for (Difference each : after.layout().isKnown() ? differences : List.<Difference>of()) {
            if (each.after().selection().isBy(Component.HAN)
                    && each.before().selection().isBy(Component.TUNED)) {
                // Han's file outranks the parameter for one collective, but only in the calls that it has an entry for.
                Collective collective = each.region().collective();
                boolean settled = remedies.containsKey(collective)
                        && (each.after().source().hanLine() == 0
                                || remedies.get(collective).containsKey("coll"));
                if (!settled) {
                    Forcing.toTuned(after, each.region().smallestCall().orElseThrow())
                            .ifPresent(values -> remedies.put(collective, values));
                }
            }
        }
        return remedies;
    }

    /** How much of the scope's profile lies in any of these differences. A bucket counts by its samples. */
    public Usage usage(List<Difference> among) {
        return usage(call -> among.stream()
                .anyMatch(each -> each.region().collective() == call.collective()
                        && each.region().contains(call)));
    }

    /** All of the scope's profile. */
    public Usage usage() {
        return usage(call -> true);
    }

    private Usage usage(Predicate<Call> counts) {
        double calls = 0;
        double micros = 0;
        for (ProfiledCalls row : scope.profiled()) {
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
        return differences.stream()
                .filter(each -> each.region().collective() == collective)
                .toList();
    }

    /** Hands over the differences in a region, unmerged, while the receiver says true. Says if it came to the end. */
    static boolean scan(Selector before, Selector after, Region region, Predicate<Difference> receiver) {
        Sides first = new Sides(before);
        Sides second = new Sides(after);
        try {
            before.split(region, was -> {
                SideAndChoice old = first.of(was);
                after.split(was.region(), is -> {
                    SideAndChoice now = second.of(is);
                    if (!old.choice.equals(now.choice)
                            && !receiver.test(new Difference(is.region(), old.side, now.side))) {
                        throw new Enough();
                    }
                });
            });
            return true;
        } catch (Enough e) {
            return false;
        }
    }

    /**
     * A region in which every call gets one thing from the first configuration and another from the second.
     *
     * @param within present if the two sides are those of a sub-call that han makes for these calls
     */
    public record Difference(Region region, Side before, Side after, Optional<Within> within) {
        /**
         * What one configuration gives the region.
         *
         * @param selection that of one of its calls; the others differ from it in their reason at most
         */
        public record Side(Selection selection, Source source) implements Source.Sourced {
            static Side of(Selector selector, Cell cell) {
                return new Side(cell.selection(), Source.of(selector, cell));
            }

            Side union(Side other) {
                return source.equals(other.source) ? this : new Side(selection, source.union(other.source));
            }
        }

        /**
         * @param subCall such as {@code reduce within a node}
         * @param some whether only some calls of the region make one that differs
         */
        public record Within(String subCall, boolean some) {}

        public Difference(Region region, Side before, Side after) {
            this(region, before, after, Optional.empty());
        }
    }
}
