package org.collsim.rules;

import java.util.stream.LongStream;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;

/** The numbers that a release's classic reader finds in a piece of text. */
public final class ClassicNumbers {
    private ClassicNumbers() {}

    public static long[] in(byte[] text, Release release) {
        LongStream.Builder found = LongStream.builder();
        for (NumberScanner numbers = new NumberScanner(text, release.has(SelectionTrait.INT_RULES)); numbers.next(); ) {
            found.add(numbers.value());
        }
        return found.build().toArray();
    }
}
