package org.collsim.sim.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;

class MemoryTest {
    private static final int BYTES = 120;

    record Write(int offset, int bytes, int shift, long content, int thenReadFrom) {}

    @Provide
    Arbitrary<List<Write>> writes() {
        Arbitrary<Integer> places =
                Arbitraries.integers().between(0, BYTES - 1).withDistribution(RandomDistribution.uniform());
        return Combinators.combine(
                        places,
                        Arbitraries.of(1, 2, 3, 4, 5, 1, 2, 3, 17, BYTES),
                        Arbitraries.of(0, 1),
                        Arbitraries.of(Content.RAW, Content.RAW, Content.arc(0, 2), Content.arc(0, 3)),
                        places)
                .as((offset, bytes, shift, content, from) ->
                        new Write(offset, Math.min(bytes, BYTES - offset), shift, content, from))
                .list()
                .ofMaxSize(100)
                .withSizeDistribution(RandomDistribution.uniform());
    }

    @Property(tries = 200, seed = "7")
    void actsAsAnArrayOfBytesAndKeepsTheFewestRanges(@ForAll("writes") List<Write> writes) {
        Memory memory = new Memory();
        long[] origins = new long[BYTES];
        long[] contents = new long[BYTES];
        Arrays.setAll(origins, at -> at);
        Arrays.fill(contents, Content.UNSET);
        for (Write write : writes) {
            memory.write(write.offset, write.bytes, write.offset + write.shift, write.content);
            for (int at = write.offset; at < write.offset + write.bytes; at++) {
                origins[at] = at + write.shift;
                contents[at] = write.content;
            }
            int from = write.thenReadFrom;
            Runs read = new Runs();
            memory.read(from, BYTES - from, read);
            assertThat(read.pack())
                    .isEqualTo(longestRuns(from, origins, contents).pack());
        }
    }

    private static Runs longestRuns(int from, long[] origins, long[] contents) {
        Runs runs = new Runs();
        for (int start = from, at = from + 1; at <= BYTES; at++) {
            if (at == BYTES || origins[at] != origins[at - 1] + 1 || contents[at] != contents[start]) {
                runs.add(at - start, origins[start], contents[start]);
                start = at;
            }
        }
        return runs;
    }
}
