package org.collsim.report.time;

import java.util.List;
import java.util.Optional;
import org.collsim.io.text.Json;
import org.collsim.io.text.Words;
import org.collsim.report.Report;
import org.collsim.report.TextPage;
import org.collsim.report.TextTable;
import org.collsim.sim.machine.LogGops;
import org.collsim.sim.machine.LogGops.GoalResult;
import org.jspecify.annotations.Nullable;

/** A GOAL schedule's times, or its deadlock. */
public record GoalReport(GoalResult result, LogGops model) implements Report {
    private static final int MOST_RANKS_LISTED = 64;

    @Override
    public String verdict() {
        return result.deadlocks()
                ? "This schedule deadlocks."
                : "This schedule is predicted to take " + result.finishNanos() + " ns.";
    }

    @Override
    public void details(TextPage out) {
        List<Long> finish = result.finishByRank();
        out.write(Words.count(finish.size(), "rank") + ", " + Words.count(result.messages(), "message")
                + ", LogGOPS model " + model + "\n");
        if (result.deadlocks()) {
            out.write("deadlock:\n  " + String.join("\n  ", result.stuck()) + "\n");
            return;
        }
        long slowest = result.finishNanos();
        out.write("predicted: " + slowest + " ns on rank " + finish.indexOf(slowest) + ", the slowest\n");
        if (finish.size() > MOST_RANKS_LISTED) {
            out.write("Use --format json for every rank's time.\n");
            return;
        }
        TextTable table = new TextTable("rank", "finish ns");
        for (int rank = 0; rank < finish.size(); rank++) {
            table.add(rank, finish.get(rank));
        }
        out.write("\n" + table);
    }

    @Override
    public Record view() {
        record GoalView(
                String loggops,
                boolean deadlock,
                long messages,
                Optional<?> stuck,
                @Nullable Long finishNs,
                @Nullable List<Long> finishByRank) {}
        boolean stuck = result.deadlocks();
        return new GoalView(
                model.toString(),
                stuck,
                result.messages(),
                Json.when(stuck, result.stuck()),
                stuck ? null : result.finishNanos(),
                stuck ? null : result.finishByRank());
    }
}
