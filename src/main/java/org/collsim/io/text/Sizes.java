package org.collsim.io.text;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.io.InputException;

/** Byte counts as people write them. */
public final class Sizes {
    private static final String PREFIXES = "KMGTPE";
    private static final Pattern SIZE = Pattern.compile("(\\d{1,30}(?:\\.\\d{1,30})?) ?(?:([KMGTPE])I?)?(?:B|BYTES?)?");

    private Sizes() {}

    /** Reads {@code 4096}, {@code 64KiB}, {@code 4k} or {@code 1.5 MB}. As in OSU and Open MPI, a k is 1,024. */
    public static long parse(String text) {
        Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            throw new InputException("'" + text + "' is not a size; write it like 4096, 64KiB or 1MiB");
        }
        int shift = size.group(2) == null ? 0 : 10 * (1 + PREFIXES.indexOf(size.group(2)));
        try {
            return new BigDecimal(size.group(1))
                    .multiply(BigDecimal.valueOf(1L << shift))
                    .longValueExact();
        } catch (ArithmeticException e) {
            throw new InputException("'" + text + "' is not a whole number of bytes below 2^63");
        }
    }

    /** The exact size in the largest unit that divides it: {@code 64 KiB}, {@code 65535 B}. */
    public static String format(long bytes) {
        int power = bytes == 0 ? 0 : Long.numberOfTrailingZeros(bytes) / 10;
        return Long.toUnsignedString(bytes >>> (10 * power))
                + (power == 0 ? " B" : " " + PREFIXES.charAt(power - 1) + "iB");
    }

    /** The binary logarithm, rounded down; 0 for no bytes. */
    public static int log2(long bytes) {
        return Long.numberOfTrailingZeros(Long.highestOneBit(Math.max(1, bytes)));
    }
}
