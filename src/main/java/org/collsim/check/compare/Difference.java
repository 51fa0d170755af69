package org.collsim.check.compare;

import org.collsim.check.map.Source;
import org.collsim.select.Region;
import org.collsim.select.Selection;

/** A region in which every call gets one thing from the first configuration and another from the second. */
public record Difference(Region region, Side before, Side after) {
    /**
     * What one configuration gives the region.
     *
     * @param selection that of one of its calls; the others differ from it in their reason at most
     */
    public record Side(Selection selection, Source source) {
        Side union(Side other) {
            return new Side(selection, source.union(other.source));
        }
    }
}
