package org.collsim.sim.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import net.jqwik.api.Tuple.Tuple2;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ContentsTest {
    /** The ranks in order, in any order, or any ranks at all. */
    @Provide
    Arbitrary<Tuple2<Integer, List<Integer>>> contributions() {
        return Arbitraries.integers().between(2, 7).flatMap(size -> {
            List<Integer> inOrder = IntStream.range(0, size).boxed().toList();
            Arbitrary<List<Integer>> rotated = Arbitraries.of(inOrder)
                    .map(by -> inOrder.stream().map(rank -> (rank + by) % size).toList());
            Arbitrary<List<Integer>> oneOff = Combinators.combine(
                            Arbitraries.of(inOrder),
                            Arbitraries.of(inOrder).list().ofMaxSize(2))
                    .as((at, instead) -> Stream.of(inOrder.subList(0, at), instead, inOrder.subList(at + 1, size))
                            .flatMap(List::stream)
                            .toList());
            return Arbitraries.oneOf(rotated, Arbitraries.shuffle(inOrder), oneOff)
                    .map(ranks -> Tuple.of(size, ranks));
        });
    }

    /** The verifier's soundness: no bracketing makes a wrong list of contributions equal to the right one. */
    @Property(tries = 3000, seed = "11")
    void onlyEveryRankOnceAndInOrderIsRight(
            @ForAll("contributions") Tuple2<Integer, List<Integer>> given,
            @ForAll @Size(7) List<@IntRange(max = 59) Integer> cuts,
            @ForAll boolean commutative) {
        int size = given.get1();
        List<Integer> ranks = given.get2();
        boolean right = (commutative ? ranks.stream().sorted().toList() : ranks)
                .equals(IntStream.range(0, size).boxed().toList());
        assertThat(combine(new Content(size, commutative), ranks, cuts.iterator()) == Content.arc(0, size))
                .isEqualTo(right);
    }

    private static long combine(Content contents, List<Integer> ranks, Iterator<Integer> cuts) {
        if (ranks.size() == 1) {
            return Content.arc(ranks.get(0), 1);
        }
        int cut = 1 + cuts.next() % (ranks.size() - 1);
        return contents.combine(
                combine(contents, ranks.subList(0, cut), cuts),
                combine(contents, ranks.subList(cut, ranks.size()), cuts));
    }
}
