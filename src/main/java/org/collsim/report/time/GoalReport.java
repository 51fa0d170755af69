package org.collsim.report.time;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Optional;
import org.collsim.io.text.Json;
import org.collsim.io.text.Words;
import org.collsim.report.TextTable;
import org.collsim.sim.machine.LogGops;
import org.collsim.sim.machine.LogGops.GoalResult;
import org.jspecify.annotations.Nullable;

/** A GOAL schedule's times, or its deadlock. */
public final class GoalReport {
    private static final int MOST_RANKS_LISTED = 64;

    private GoalReport() {}

    public static String text(GoalResult result, LogGops model) {
        List<Long> finish = result.finishByRank();
        String heading = Words.count(finish.size(), "rank") + ", " + Words.count(result.messages(), "message")
                + ", LogGOPS model " + model + "\n";
        if (result.deadlocks()) {
            return heading + "deadlock:\n  " + String.join("\n  ", result.stuck()) + "\n";
        }
        long slowest = result.finishNanos();
        String summary =
                heading + "predicted: " + slowest + " ns on rank " + finish.indexOf(slowest) + ", the slowest\n";
        if (finish.size() > MOST_RANKS_LISTED) {
            return summary + "Use --format json for every rank's time.\n";
        }
        TextTable table = new TextTable("rank", "finish ns");
        for (int rank = 0; rank < finish.size(); rank++) {
            table.add(rank, finish.get(rank));
        }
        return summary + "\n" + table;
    }

    public static void writeJson(Writer out, GoalResult result, LogGops model) throws IOException {
        record GoalTimes(
                Optional<?> stuck,
                @Nullable Long finishNs,
                @Nullable List<Long> finishByRank) {}
        record GoalView(String loggops, boolean deadlock, long messages, GoalTimes timeFields) {}
        GoalTimes times = result.deadlocks()
                ? new GoalTimes(Optional.of(result.stuck()), null, null)
                : new GoalTimes(Optional.empty(), result.finishNanos(), result.finishByRank());
        Json.write(out, new GoalView(model.toString(), result.deadlocks(), result.messages(), times));
    }
}
