package org.collsim.sim.match;

import static org.assertj.core.api.Assertions.assertThat;
import static org.collsim.sim.match.Matcher.ANY;
import static org.collsim.sim.match.Matcher.NONE;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class MatcherTest {
    private record Envelope(int rank, int source, int tag, int handle) {}

    @Test
    void messagesOfOnePairKeepTheirOrderUnlessTagsDiffer() {
        Matcher matcher = new Matcher(2);
        matcher.arrive(1, 0, -17, 10);
        matcher.arrive(1, 0, -17, 11);
        matcher.arrive(1, 0, -12, 12);
        assertThat(matcher.post(1, 0, -12, 0)).isEqualTo(12);
        assertThat(matcher.post(1, 0, -17, 1)).isEqualTo(10);
        assertThat(matcher.post(0, 0, -17, 2)).isEqualTo(NONE);
        assertThat(matcher.unexpected(1)).containsExactly(11);
        assertThat(matcher.posted(0)).containsExactly(2);
    }

    @Property(tries = 60, seed = "1")
    void agreesWithTwoPlainLists(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 300) int sources,
            @ForAll @IntRange(min = 1, max = 400) int burst) {
        Random random = new Random(seed);
        Matcher matcher = new Matcher(2);
        List<Envelope> posted = new ArrayList<>();
        List<Envelope> unexpected = new ArrayList<>();
        for (int handle = 0; handle < 2000; handle++) {
            int rank = random.nextInt(2);
            int source = random.nextInt(sources) * 64;
            int tag = random.nextInt(2);
            if (handle / burst % 2 == 0 ^ random.nextInt(10) == 0) {
                Envelope receive = new Envelope(
                        rank, random.nextInt(9) == 0 ? ANY : source, random.nextInt(9) == 0 ? ANY : tag, handle);
                assertThat(matcher.post(rank, receive.source, receive.tag, handle))
                        .isEqualTo(meet(receive, unexpected, posted));
            } else {
                assertThat(matcher.arrive(rank, source, tag, handle))
                        .isEqualTo(meet(new Envelope(rank, source, tag, handle), posted, unexpected));
            }
        }
        assertThat(matcher.posted(1)).isEqualTo(handlesOfRankOne(posted));
        assertThat(matcher.unexpected(1)).isEqualTo(handlesOfRankOne(unexpected));
    }

    private static int meet(Envelope wanted, List<Envelope> waiting, List<Envelope> unmatched) {
        for (Envelope other : waiting) {
            if (other.rank == wanted.rank
                    && (other.source == wanted.source || Math.min(other.source, wanted.source) == ANY)
                    && (other.tag == wanted.tag || Math.min(other.tag, wanted.tag) == ANY)) {
                waiting.remove(other);
                return other.handle;
            }
        }
        unmatched.add(wanted);
        return NONE;
    }

    private static int[] handlesOfRankOne(List<Envelope> list) {
        return list.stream().filter(e -> e.rank == 1).mapToInt(Envelope::handle).toArray();
    }
}
