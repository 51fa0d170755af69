package org.collsim.tune.plan;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.io.InputException;

/** What a campaign may take: a number of launches of mpirun, or predicted seconds. */
public record Budget(double amount, boolean isTime) {

    /** Reads {@code 500} as launches, and {@code 90m}, {@code 2h} or {@code 600s} as time. */
    public static Budget parse(String text) {
        Matcher parts = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,6})?) ?(s|m|min|h|runs|launches)?")
                .matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new InputException("a budget is a number of launches, such as 500, or a time, such as 90m or 2h;"
                    + " not '" + text + "'");
        }
        double number = Double.parseDouble(parts.group(1));
        return switch (String.valueOf(parts.group(2))) {
            case "s" -> new Budget(number, true);
            case "m", "min" -> new Budget(60 * number, true);
            case "h" -> new Budget(3600 * number, true);
            default -> new Budget(number, false);
        };
    }

    /** Another amount of the same kind, in words. */
    String words(double other) {
        return isTime ? (long) Math.ceil(other / 60) + " predicted minutes" : (long) other + " launches";
    }
}
