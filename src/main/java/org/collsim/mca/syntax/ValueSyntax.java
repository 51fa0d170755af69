package org.collsim.mca.syntax;

import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;

/** Turns a parameter's text into a number as Open MPI does. An empty result means it warns and keeps the default. */
public final class ValueSyntax {
    private static final List<String> TRUE = List.of("true", "t", "yes", "y", "enabled");
    private static final List<String> FALSE = List.of("false", "f", "no", "n", "disabled");

    /** A sign, and then a hexadecimal, octal or decimal number. */
    private static final Pattern C_NUMBER =
            Pattern.compile("\\p{javaWhitespace}*+([-+]?)(0[xX]\\p{XDigit}++|0[0-7]*+|\\d++)");

    /** What C's {@code strtol} makes of the start of a text; {@code end} is 0 if it found no digit. */
    private record Prefix(long value, int end) {}

    private ValueSyntax() {}

    /** C notation and an optional k, m or g; whatever follows is ignored, so {@code abc} is 0. */
    public static long size(Release release, String text) {
        Prefix number = prefix(text);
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
        if (word.matches("([-+]?\\d+)?")) {
            return OptionalLong.of(word.matches("[-+]?0*") ? 0 : 1);
        }
        return TRUE.contains(word)
                ? OptionalLong.of(1)
                : FALSE.contains(word) ? OptionalLong.of(0) : OptionalLong.empty();
    }

    /** An index into the names, in C notation, or a name in any letter case. */
    public static OptionalLong enumerator(Release release, String text, List<String> names) {
        Prefix number = prefix(text);
        int id = (int) number.value;
        if (release.has(SelectionTrait.PLAIN_INTEGER_PARAMETERS)) {
            // Only the upper bound is checked, so a negative id reaches the call and fails there.
            return id < names.size() ? OptionalLong.of(id) : OptionalLong.empty();
        }
        return LongStream.range(0, names.size())
                .filter(i -> (number.end == text.length() && id == i)
                        || names.get((int) i).equalsIgnoreCase(text))
                .findFirst();
    }

    private static Prefix prefix(String text) {
        Matcher number = C_NUMBER.matcher(text);
        if (!number.lookingAt()) {
            return new Prefix(0, 0);
        }
        long value;
        try {
            value = Long.decode(number.group(2));
        } catch (NumberFormatException overflow) {
            value = Long.MAX_VALUE;
        }
        return new Prefix(number.group(1).equals("-") ? -value : value, number.end());
    }
}
