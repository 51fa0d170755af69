package org.collsim.report;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Rounded numbers for the reports on timings, which a table aligns to the right. */
final class Figures {
    private Figures() {}

    /** A slow-down or a gain, such as {@code 1.070}. */
    static BigDecimal ratio(double value) {
        return BigDecimal.valueOf(value).setScale(3, RoundingMode.HALF_UP);
    }

    static long percent(double share) {
        return Math.round(100 * share);
    }
}
