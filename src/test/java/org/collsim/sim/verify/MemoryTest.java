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
        Contributors[] holders = new Contributors[BYTES];
        Arrays.setAll(origins, at -> at);
        Arrays.fill(holders, Contributors.UNSET);
        for (int write = 0; write < 60; write++) {
            int offset = random.nextInt(BYTES);
            int bytes = 1 + random.nextInt(Math.min(BYTES - offset, random.nextInt(8) == 0 ? BYTES : 5));
            int shift = random.nextInt(2);
            Contributors written = random.nextBoolean() ? Contributors.RAW : Contributors.ranks(0, random.nextInt(2));
            memory.write(offset, bytes, offset + shift, written);
            for (int at = offset; at < offset + bytes; at++) {
                origins[at] = at + shift;
                holders[at] = written;
            }
            int from = random.nextInt(BYTES);
            Run.Chain read = new Run.Chain();
            memory.read(from, BYTES - from, read);
            assertHolds(read.first(), from, origins, holders);
        }
    }

    private static void assertHolds(Run first, int from, long[] origins, Contributors[] holders) {
        int at = from;
        for (Run run = first; run != null; run = run.next) {
            boolean continuesLast =
                    at > from && origins[at] == origins[at - 1] + 1 && holders[at].isSame(holders[at - 1]);
            assertThat(continuesLast).isFalse();
            for (int i = 0; i < run.bytes; i++, at++) {
                assertThat(run.origin + i == origins[at] && run.contributors.isSame(holders[at]))
                        .isTrue();
            }
        }
        assertThat(at).isEqualTo(BYTES);
    }
}
