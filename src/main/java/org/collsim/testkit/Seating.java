package org.collsim.testkit;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import org.collsim.mpi.Layout;

/**
 * A layout that fits any number of ranks, so that jqwik can shrink the two separately.
 *
 * @param width picks the ranks per node
 * @param even whether it picks among the divisors of the number of ranks
 * @param moves pairs of ranks, in base 64: they change places, or in an uneven layout the first joins the second
 */
record Seating(int width, boolean even, boolean byNode, List<Integer> moves) {
    private static final int MAX_LETTERS = 52;

    static Arbitrary<Seating> any() {
        return Combinators.combine(
                        Any.of(IntStream.range(0, 60)),
                        Arbitraries.of(true, true, false),
                        Arbitraries.of(false, false, true),
                        Arbitraries.of(false, true),
                        Arbitraries.integers()
                                .between(0, 64 * 64 - 1)
                                .withDistribution(RandomDistribution.uniform())
                                .list()
                                .ofMaxSize(8))
                .as((width, even, byNode, moved, moves) -> new Seating(width, even, byNode, moved ? moves : List.of()));
    }

    Layout layout(int ranks) {
        // Layouts with one node, or one rank on each, are the least telling, so they come last and seldom.
        int[] widths = IntStream.range(2, Math.min(ranks, 257))
                .filter(each -> !even || ranks % each == 0)
                .toArray();
        int perNode = width == 59
                ? ranks
                : width == 58 ? 1 : widths.length == 0 ? Math.min(2, ranks) : widths[width % widths.length];
        Layout regular = byNode ? Layout.byNode(perNode) : new Layout(perNode);
        if (moves.isEmpty() || regular.nodes(ranks) > MAX_LETTERS) {
            return regular;
        }
        return regular.letters(ranks).map(this::moved).orElse(regular);
    }

    private Layout moved(String regular) {
        char[] letters = regular.toCharArray();
        for (int move : moves) {
            int from = move / 64 % letters.length;
            int to = move % 64 % letters.length;
            char left = letters[from];
            letters[from] = letters[to];
            letters[to] = even ? left : letters[to];
        }
        return Layout.parse(new String(letters));
    }
}
