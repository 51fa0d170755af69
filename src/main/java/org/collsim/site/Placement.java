package org.collsim.site;

import org.collsim.mpi.Layout;
import org.jspecify.annotations.Nullable;

/** Where a launch's ranks are, as far as its options and its allocation fix that. 0 stands for what is not known.
 *
 * @param mapping the word after mpirun's {@code --map-by}, or an empty text
 */
public record Placement(int ranks, int nodes, Layout layout, String mapping) {
    static final Placement UNKNOWN = new Placement(0, 0, Layout.UNKNOWN, "");

    /** A placement on equal nodes. Round-robin mapping has a known layout only if every node gets as many ranks. */
    static Placement of(long ranks, int nodes, int ranksPerNode, boolean byNode, String mapping) {
        int known = ranks > Integer.MAX_VALUE ? 0 : (int) Math.max(0, ranks);
        Layout layout = !byNode
                ? new Layout(ranksPerNode)
                : known > 0 && ranksPerNode > 0 && known % ranksPerNode == 0
                        ? Layout.byNode(ranksPerNode)
                        : Layout.UNKNOWN;
        return new Placement(known, layout.isKnown() && known > 0 ? layout.nodes(known) : nodes, layout, mapping);
    }

    /** 0 for no text, and -1 for one that is not a number. */
    static int number(@Nullable String text) {
        return text == null || text.isEmpty() ? 0 : text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    }
}
