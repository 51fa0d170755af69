package org.collsim.rules;

import java.util.stream.LongStream;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;

/** The numbers that a release's classic reader finds in a piece of text. */
public final class ClassicNumbers {
    /** Where a number stands: from one offset up to another. */
    public record NumberSpan(int from, int to) {}

    private ClassicNumbers() {}

    /** The number that is {@code index} places after the first at an offset; past the last, an empty span at the end. */
    public static NumberSpan after(RuleFile file, int offset, int index) {
        NumberScanner numbers =
                new NumberScanner(file.text().bytes, file.release().has(SelectionTrait.INT_RULES));
        numbers.seek(offset);
        for (int i = 0; i <= index; i++) {
            numbers.next();
        }
        return new NumberSpan(numbers.start(), numbers.end());
    }

    public static long[] in(byte[] text, Release release) {
        LongStream.Builder found = LongStream.builder();
        for (NumberScanner numbers = new NumberScanner(text, release.has(SelectionTrait.INT_RULES)); numbers.next(); ) {
            found.add(numbers.value());
        }
        return found.build().toArray();
    }
}
