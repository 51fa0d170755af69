package org.collsim.tune.timings;

import java.math.BigDecimal;
import org.collsim.io.InputException;
import org.collsim.io.Sizes;

/** Numbers as benchmarks print them and as spreadsheets save them. */
final class Numbers {
    private static final String GROUP_MARKS = "[ '\u2019\u00a0\u202f]";

    /** Beyond these a time is a broken clock, and ratios of such times would overflow. */
    private static final double LEAST_MICROS = 1e-9;

    private static final double MOST_MICROS = 1e15;

    private Numbers() {}

    /** A count or a size: {@code 1024}, {@code 1024.0}, {@code 1,024}, {@code 1KiB}. */
    static long whole(Column column, String field) {
        String text = field.strip();
        if (isDigits(text)) {
            return Long.parseLong(text);
        }
        text = text.replaceAll(GROUP_MARKS, "");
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
        } catch (ArithmeticException | InputException e) {
            throw notWhole(column, field);
        }
        throw notWhole(column, field);
    }

    /**
     * A positive time.
     *
     * @param decimalComma whether a lone comma is certain to be a decimal mark, as in a file with semicolons
     */
    static double micros(String field, boolean decimalComma) {
        String text = field.strip();
        double micros = parse(text);
        if (Double.isNaN(micros)) {
            micros = parse(withDecimalPoint(text.replaceAll(GROUP_MARKS, ""), decimalComma));
        }
        if (!(micros >= LEAST_MICROS && micros <= MOST_MICROS)) {
            throw new InputException("the time '" + text + "' is not a positive number of microseconds");
        }
        return micros;
    }

    static boolean isDigits(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return !text.isEmpty() && text.length() <= 18;
    }

    private static String withDecimalPoint(String text, boolean decimalComma) {
        int comma = text.lastIndexOf(',');
        if (comma < text.lastIndexOf('.') || comma != text.indexOf(',')) {
            return text.replace(",", "");
        }
        if (!decimalComma && text.matches("[1-9]\\d{0,2},\\d{3}")) {
            throw new InputException("the comma in '" + text + "' may mark decimals or thousands; use a decimal point");
        }
        return text.replace(".", "").replace(',', '.');
    }

    private static double parse(String text) {
        try {
            // Java would also read 5d and 5f.
            return text.isEmpty() || Character.isLetter(text.charAt(text.length() - 1))
                    ? Double.NaN
                    : Double.parseDouble(text);
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }

    private static InputException notWhole(Column column, String field) {
        return new InputException(column + " must be a plain whole number, not '" + field.strip() + "'");
    }
}
