package org.collsim.io.text;

import org.collsim.io.InputException;

/** Fractions as programs print them and as spreadsheets save them. */
public final class Decimals {
    /** What stands between groups of digits, besides points and commas. */
    public static final String GROUP_MARKS = "[ '\u2019\u00a0\u202f]";

    private Decimals() {}

    /**
     * NaN for what is no number.
     *
     * @param decimalComma whether a lone comma is certain to be a decimal mark, as in a file with semicolons
     */
    public static double parse(String text, boolean decimalComma) {
        double plain = parsePlain(text);
        return Double.isNaN(plain)
                ? parsePlain(withDecimalPoint(text.replaceAll(GROUP_MARKS, ""), decimalComma))
                : plain;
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

    private static double parsePlain(String text) {
        try {
            // Java would also read 5d and 5f.
            return text.isEmpty() || Character.isLetter(text.charAt(text.length() - 1))
                    ? Double.NaN
                    : Double.parseDouble(text);
        } catch (NumberFormatException e) {
            return Double.NaN;
        }
    }
}
