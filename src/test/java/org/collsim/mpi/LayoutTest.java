package org.collsim.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.collsim.io.InputException;
import org.collsim.mpi.Layout.Members;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutTest {
    @Property(seed = "1")
    void aRuleAgreesWithItsList(
            @ForAll @IntRange(min = 1, max = 50) int size,
            @ForAll @IntRange(min = 1, max = 9) int ranksPerNode,
            @ForAll boolean byNode) {
        Layout rule = byNode ? Layout.byNode(ranksPerNode) : new Layout(ranksPerNode);
        Layout listed = Layout.parse(rule.letters(size).orElseThrow());
        assertThat(Layout.parse(listed.toString())).isEqualTo(listed);
        assertThat(rule.isEven(size)).isEqualTo(listed.isEven(size));
        assertThat(rule.isConsecutive(size)).isEqualTo(listed.isConsecutive(size));
        for (int rank = 0; rank < size; rank++) {
            int node = listed.nodeOf(rank, size);
            int place = listed.lowRank(rank, size);
            assertThat(rule.lowRank(rank, size)).isEqualTo(place);
            assertThat(ranks(rule.low(node, size))).isEqualTo(ranks(listed.low(node, size)));
            assertThat(ranks(rule.up(place, size))).isEqualTo(ranks(listed.up(place, size)));
        }
    }

    @Test
    void upHoldsTheRanksWithOnePlaceInTheirNodes() {
        Layout layout = Layout.parse("abbac");
        assertThat(ranks(layout.low(0, 5))).containsExactly(0, 3);
        assertThat(ranks(layout.up(0, 5))).containsExactly(0, 1, 4);
        assertThat(ranks(layout.up(1, 5))).containsExactly(2, 3);
        assertThat(Layout.parse("2, 2,1")).isEqualTo(Layout.parse("xxAAb"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "aa bb", "2,0", "2,,2", "a,b", "-1", "16777216,1"})
    void refusesWhatIsNoLayout(String text) {
        assertThatThrownBy(() -> Layout.parse(text)).isInstanceOf(InputException.class);
    }

    private static List<Integer> ranks(Members members) {
        return IntStream.range(0, members.size()).map(members::rankAt).boxed().toList();
    }
}
