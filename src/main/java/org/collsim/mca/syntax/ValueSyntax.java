package org.collsim.mca.syntax;
import java.util.stream.LongStream;

import java.util.List;
import java.util.OptionalLong;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;

/** Turns a parameter's text into a number as Open MPI does. An empty result means it warns and keeps the default. */
public final class ValueSyntax {
    private static final List<String> TRUE = List.of("true", "t", "yes", "y", "enabled");
    private static final List<String> FALSE = List.of("false", "f", "no", "n", "disabled");

    /** What C's {@code strtol} makes of the start of a text; {@code end} is 0 if it found no digit. */
    private record Prefix(long value, int end) {}

    private ValueSyntax() {}

    /** C notation and an optional k, m or g; whatever follows is ignored, so {@code abc} is 0. */
    public static long size(Release release, String text) {
        Prefix number = prefix(text, true);
        if (release.has(SelectionTrait.PLAIN_INTEGER_PARAMETERS) || number.end == 0 || number.end == text.length()) {
            return number.value;
        }
        return number.value << (10 * (1 + "kmg".indexOf(Character.toLowerCase(text.charAt(number.end)))));
    }

    /** As {@link #size}, but a value that does not fit 32 bits is rejected. */
    public static OptionalLong integer(Release release, String text) {
        long value = size(release, text);
        int cut = (int) value;
        return value == cut || release.has(SelectionTrait.PLAIN_INTEGER_PARAMETERS)
                ? OptionalLong.of(cut)
                : OptionalLong.empty();
    }

    /** A decimal number, or one of ten words in lower case. */
    public static OptionalLong flag(Release release, String text) {
        if (release.has(SelectionTrait.PLAIN_INTEGER_PARAMETERS)) {
            return integer(release, text);
        }
        String word = text.stripLeading();
        Prefix number = prefix(word, false);
        if (number.end == word.length()) {
            return OptionalLong.of(number.value == 0 ? 0 : 1);
        }
        return TRUE.contains(word) ? OptionalLong.of(1) : FALSE.contains(word) ? OptionalLong.of(0) : OptionalLong.empty();
    }

    /** An index into the names, in C notation, or a name in any letter case. */
    public static OptionalLong enumerator(Release release, String text, List<String> names) {
        Prefix number = prefix(text, true);
        int id = (int) number.value;
        if (release.has(SelectionTrait.PLAIN_INTEGER_PARAMETERS)) {
            // Only the upper bound is checked, so a negative id reaches the call and fails there.
            return id < names.size() ? OptionalLong.of(id) : OptionalLong.empty();
        }
        return LongStream.range(0, names.size()).filter(i -> (number.end == text.length() && id == i) || names.get((int) i).equalsIgnoreCase(text)).findFirst();
    }

    private static Prefix prefix(String text, boolean anyRadix) {
        int at = text.length() - text.stripLeading().length();
        boolean negative = text.startsWith("-", at);
        at += negative || text.startsWith("+", at) ? 1 : 0;
        int radix = anyRadix && text.startsWith("0", at) ? 8 : 10;
        if (anyRadix && text.regionMatches(true, at, "0x", 0, 2) && digit(text, at + 2, 16) >= 0) {
            radix = 16;
            at += 2;
        }
        int start = at;
        long value = 0;
        for (int digit; (digit = digit(text, at, radix)) >= 0; at++) {
            value = value > (Long.MAX_VALUE - digit) / radix ? Long.MAX_VALUE : value * radix + digit;
        }
        return new Prefix(negative ? -value : value, at == start ? 0 : at);
    }

    private static int digit(String text, int at, int radix) {
        return at < text.length() && text.charAt(at) < 128 ? Character.digit(text.charAt(at), radix) : -1;
    }
}
