package org.collsim.check.compare;

import java.util.Optional;
import org.collsim.check.map.Source;
import org.collsim.select.Cell;
import org.collsim.select.Region;
import org.collsim.select.Selection;
import org.collsim.select.Selector;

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
    public record Side(Selection selection, Source source) {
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
