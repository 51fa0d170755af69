package org.collsim.sim.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MemoryTest {
    private static final int BYTES = 120;

    @Property(tries = 200, seed = "7")
    void actsAsAnArrayOfBytesAndKeepsTheFewestRanges(@ForAll long seed) {
        Random random = new Random(seed);
        Memory memory = new Memory();
        long[] origins = new long[BYTES];
        long[] contents = new long[BYTES];
        Arrays.setAll(origins, at -> at);
        Arrays.fill(contents, Content.UNSET);
        for (int write = 0; write < 60; write++) {
            int offset = random.nextInt(BYTES);
            int bytes = 1 + random.nextInt(Math.min(BYTES - offset, random.nextInt(8) == 0 ? BYTES : 5));
            int shift = random.nextInt(2);
            long written = random.nextBoolean() ? Content.RAW : Content.arc(0, 2 + random.nextInt(2));
            memory.write(offset, bytes, offset + shift, written);
            for (int at = offset; at < offset + bytes; at++) {
                origins[at] = at + shift;
                contents[at] = written;
            }
            int from = random.nextInt(BYTES);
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
