package org.collsim.timings;

import java.math.BigDecimal;
import org.apache.commons.lang3.StringUtils;
import org.collsim.io.InputException;
import org.collsim.io.text.Decimals;
import org.collsim.io.text.Sizes;

/** Numbers as benchmarks print them and as spreadsheets save them. */
final class Numbers {
    /** Beyond these a time is a broken clock, and ratios of such times would overflow. */
    private static final double LEAST_MICROS = 1e-9;

    private static final double MOST_MICROS = 1e15;

    private Numbers() {}

    /** A count or a size: {@code 1024}, {@code 1024.0}, {@code 1,024}, {@code 1KiB}. */
    static long whole(Column column, String field) {
        String text = field.strip();
        if (!text.isEmpty() && text.length() <= 18 && StringUtils.containsOnly(text, "0123456789")) {
            return Long.parseLong(text);
        }
        text = text.replaceAll(Decimals.GROUP_MARKS, "");
        if (text.matches("[1-9]\\d{0,2}([.,])\\d{3}(\\1\\d{3}){0,4}") && !text.matches("\\d+[.,]000")) {
            return Long.parseLong(text.replaceAll("[.,]", ""));
        }
        try {
            if (text.matches("\\+?\\d{1,18}([.,]0{1,2}|(\\.\\d{1,18})?[eE]\\+?\\d{1,2})?")) {
                return new BigDecimal(text.replace(',', '.')).longValueExact();
            }
            if (text.matches("[\\d.]+[A-Za-z]+")) {
                return Sizes.parse(text);
            }
        } catch (ArithmeticException | InputException _) {
            // A fraction, too large, or an unknown unit: reported below.
        }
        throw new InputException(column + " must be a plain whole number, not '" + field.strip() + "'");
    }

    /** A positive time, read by {@link Decimals}. */
    static double micros(String field, boolean decimalComma) {
        String text = field.strip();
        double micros = Decimals.parse(text, decimalComma);
        if (!(micros >= LEAST_MICROS && micros <= MOST_MICROS)) {
            throw new InputException("the time '" + text + "' is not a positive number of microseconds");
        }
        return micros;
    }
}
