package org.collsim.plan;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.plan.CampaignRound.PlannedRun;

/** What a campaign may take: a number of launches of mpirun, or predicted seconds. */
public record Budget(double amount, boolean isTime) {
    public static final Budget UNLIMITED = new Budget(Double.POSITIVE_INFINITY, false);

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

    /**
     * Every candidate's launch, less those that are predicted to be furthest behind at their best size. The default, what
     * it picks, and what is predicted to win anywhere always stay.
     */
    List<PlannedRun> prune(Plan plan, List<Forecast> forecasts, int repetitions, List<String> notes) {
        record Contender(PlannedRun launch, double logBehind) {}
        List<Contender> contenders = new ArrayList<>();
        for (Forecast forecast : forecasts) {
            for (int c = 0; c < forecast.micros.length; c++) {
                contenders.add(new Contender(forecast.launch(c, 0, forecast.task.sizes() - 1), logBehind(forecast, c)));
            }
        }
        double cost = repetitions
                * (plan.pingPongNodes().size() * (isTime ? PlannedRun.START_SECONDS : 1)
                        + contenders.stream()
                                .mapToDouble(each -> costOf(each.launch))
                                .sum());
        Set<Contender> dropped = Collections.newSetFromMap(new IdentityHashMap<>());
        double closest = 0;
        for (Contender each : contenders.stream()
                .sorted(comparingDouble(Contender::logBehind).reversed())
                .toList()) {
            if (cost > amount && each.logBehind > 0) {
                dropped.add(each);
                cost -= repetitions * costOf(each.launch);
                closest = Math.exp(each.logBehind);
            }
        }
        if (cost > amount) {
            throw new InputException("the default and the predicted winners alone take " + words(cost)
                    + "; raise the budget, or ask for fewer rank counts, collectives or repetitions");
        }
        if (!dropped.isEmpty()) {
            notes.add(String.format(
                    Locale.ROOT,
                    "dropped %s, each predicted to take at least %.2f times as long as the best at every size; that leaves %s",
                    Words.count(dropped.size(), "candidate"),
                    Math.floor(100 * closest) / 100,
                    words(cost)));
        }
        return contenders.stream()
                .filter(each -> !dropped.contains(each))
                .map(Contender::launch)
                .toList();
    }

    private double costOf(PlannedRun launch) {
        return isTime ? launch.seconds() : 1;
    }

    private static double logBehind(Forecast forecast, int candidate) {
        double behind = Double.POSITIVE_INFINITY;
        for (int s = 0; s < forecast.task.sizes(); s++) {
            int size = s;
            // Of several that tie, as all segment sizes do on a small message, only the first is the winner.
            int winner = IntStream.range(1, forecast.micros.length)
                    .boxed()
                    .min(comparingDouble(c -> forecast.micros[c][size]))
                    .orElse(0);
            boolean stays = candidate == winner
                    || candidate == forecast.picked[s]
                    || forecast.task.candidates().get(candidate).choice() == null;
            behind = Math.min(
                    behind,
                    stays ? 0 : Math.nextUp(Math.log(forecast.micros[candidate][s] / forecast.micros[winner][s])));
        }
        return behind;
    }

    private String words(double other) {
        return isTime ? (long) Math.ceil(other / 60) + " predicted minutes" : (long) other + " launches";
    }
}
