package org.collsim.check.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.collsim.check.map.Scope;
import org.collsim.check.map.Source;
import org.collsim.mpi.Collective;
import org.collsim.select.Cell;
import org.collsim.select.Configuration;
import org.collsim.select.Region;
import org.collsim.select.Selector;

/**
 * Exactly the calls for which two configurations select differently, among those in which all ranks pass the same.
 *
 * @param differences disjoint, with neighbours merged; by collective, then ranks, then size
 */
public record Diff(Configuration before, Configuration after, List<Difference> differences) {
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
        for (Collective collective : scope.collectives()) {
            List<Difference> pieces = new ArrayList<>();
            for (Region region : scope.regions(collective)) {
                scan(first, second, region, pieces::add);
            }
            differences.addAll(Neighbours.merge(pieces, before.release(), after.release()));
        }
        return new Diff(before, after, differences);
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
                            && !receiver.test(new Difference(is.region(), side(before, was), side(after, is)))) {
                        throw new Enough();
                    }
                });
            });
            return true;
        } catch (Enough e) {
            return false;
        }
    }

    private static Difference.Side side(Selector selector, Cell cell) {
        return new Difference.Side(cell.selection(), Source.of(selector.configuration(), cell.selection()));
    }
}
