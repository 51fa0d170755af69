package org.collsim.report;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.collsim.io.text.Words;
import org.collsim.select.Interval;
import org.collsim.select.RegionWords;
import org.collsim.timings.TimedCell;

/** Numbers for the reports on timings. A table aligns the rounded ones to the right. */
public final class Figures {
    private Figures() {}

    public static BigDecimal rounded(double value, int decimals) {
        return BigDecimal.valueOf(value).setScale(decimals, RoundingMode.HALF_UP);
    }

    /** A slow-down or a gain, such as {@code 1.070}. */
    static BigDecimal ratio(double value) {
        return rounded(value, 3);
    }

    static long percent(double share) {
        return Math.round(100 * share);
    }

    /** 1 if there are no items. */
    public static <T> double geometricMean(List<T> items, ToDoubleFunction<T> figure) {
        return Math.exp(
                items.stream().mapToDouble(figure).map(Math::log).average().orElse(0));
    }

    /** Such as {@code saves 7.4% of the time}, for a gain of 1.08. */
    public static String saving(double gain) {
        return Math.abs(gain - 1) < 0.0005
                ? "saves no time"
                : gain > 1
                        ? "saves " + rounded(100 - 100 / gain, 1) + "% of the time"
                        : "adds " + rounded(100 / gain - 100, 1) + "% to the time";
    }

    /** Such as {@code 12 calls on 4 to 16 ranks}, for at least one cell. */
    public static String calls(Stream<TimedCell> cells) {
        IntSummaryStatistics ranks = cells.mapToInt(TimedCell::ranks).summaryStatistics();
        return Words.count(ranks.getCount(), "call") + " on "
                + RegionWords.ranks(new Interval(ranks.getMin(), ranks.getMax()));
    }
}
