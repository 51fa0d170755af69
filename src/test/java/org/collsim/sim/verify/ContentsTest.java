package org.collsim.sim.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ContentsTest {
    /** The verifier's soundness: no bracketing makes a wrong list of contributions equal to the right one. */
    @Property(tries = 3000, seed = "11")
    void onlyEveryRankOnceAndInOrderIsRight(@ForAll long seed, @ForAll boolean commutative) {
        Random random = new Random(seed);
        int size = 2 + random.nextInt(6);
        List<Integer> inOrder = IntStream.range(0, size).boxed().toList();
        List<Integer> ranks = new ArrayList<>(inOrder);
        switch (random.nextInt(6)) {
            case 0 -> Collections.rotate(ranks, random.nextInt(size));
            case 1 -> Collections.shuffle(ranks, random);
            case 2 -> ranks.set(random.nextInt(size), random.nextInt(size));
            case 3 -> ranks.add(random.nextInt(size + 1), random.nextInt(size));
            case 4 -> ranks.remove(random.nextInt(size));
            default -> {}
        }
        boolean right = (commutative ? ranks.stream().sorted().toList() : ranks).equals(inOrder);
        assertThat(combine(new Content(size, commutative), ranks, random) == Content.arc(0, size))
                .as("%s", ranks)
                .isEqualTo(right);
    }

    private static long combine(Content contents, List<Integer> ranks, Random random) {
        if (ranks.size() == 1) {
            return Content.arc(ranks.get(0), 1);
        }
        int cut = 1 + random.nextInt(ranks.size() - 1);
        return contents.combine(
                combine(contents, ranks.subList(0, cut), random),
                combine(contents, ranks.subList(cut, ranks.size()), random));
    }
}
