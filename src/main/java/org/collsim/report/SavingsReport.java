package org.collsim.report;

import static java.util.Comparator.comparing;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.score.ProfileScore;
import org.collsim.score.ProfileScore.ScoredCalls;

/** Which algorithms an application's calls get, and how much of its collective time a file would save. */
public record SavingsReport(ProfileScore profile) {
    private static final int SHOWN = 12;

    void text(TextPage out) {
        double total = profile.totalMicros();
        double saved = profile.savedMicros();
        TextTable table =
                new TextTable("collective", "ranks", "size", "calls", "% of time", "before", "after", "% saved");
        List<ScoredCalls> shown = profile.rows().stream()
                .sorted(comparing(row -> !row.fails()))
                .limit(SHOWN)
                .toList();
        for (ScoredCalls row : shown) {
            table.add(
                    row.call().collective(),
                    row.call().commSize(),
                    Sizes.format(row.call().osuBytes()),
                    (long) Math.ceil(row.calls()),
                    row.micros().isPresent() ? percent(row.micros().getAsDouble(), total) : "-",
                    row.before(),
                    row.fails()
                            ? row.after() + " (FAILS)"
                            : row.after().equals(row.before()) ? "the same" : row.after(),
                    row.isTimed() || row.savedMicros() != 0 ? percent(row.savedMicros(), total) : "-");
        }
        int more = profile.rows().size() - shown.size();
        out.write("\nThe application's calls:\n\n" + table
                + (more == 0 ? "" : "and " + more + " more, which --format json lists\n"));
        out.section("Predicted: the file " + (saved < 0 ? "adds " : "saves ")
                + Figures.rounded(Math.abs(saved), 1) + " of " + Figures.rounded(total, 1)
                + " us. The timings cover " + percent(profile.timedShare(), 1)
                + "% of that time. It includes waiting for late ranks, which no algorithm saves.");
        long changed = profile.rows().stream()
                .filter(row -> !row.isTimed() && !row.after().equals(row.before()))
                .count();
        if (changed > 0) {
            out.write("In " + Words.count(changed, "row") + " the file selects what was not timed there.\n");
        }
    }

    Record view() {

        record SavedCalls(
                Collective collective,
                int commSize,
                long bytes,
                double calls,
                String before,
                String after,
                boolean fails,
                boolean timed,
                Optional<Double> totalUs,
                double savedUs) {}
        record Savings(
                boolean predicted,
                double totalUs,
                double savedUs,
                double savedShare,
                double timedShare,
                Stream<?> calls) {}
        Stream<?> calls = profile.rows().stream()
                .map(row -> new SavedCalls(
                        row.call().collective(),
                        row.call().commSize(),
                        row.call().osuBytes(),
                        row.calls(),
                        row.before(),
                        row.after(),
                        row.fails(),
                        row.isTimed(),
                        row.micros().stream().boxed().findAny(),
                        row.savedMicros()));
        return new Savings(
                true, profile.totalMicros(), profile.savedMicros(), profile.savedShare(), profile.timedShare(), calls);
    }

    private static BigDecimal percent(double part, double total) {
        return Figures.rounded(part == 0 ? 0 : 100 * part / total, 1);
    }

    /** The answer for the program, as a sentence. */
    public String verdict() {
        double share = profile.savedShare();
        return profile.fails()
                ? "Do not use this file: some of the program's calls fail with it."
                : profile.timedShare() == 0 && share == 0
                        ? "Cannot tell what the file does to this program's time: none of its calls was timed."
                        : Math.abs(share) < 0.005
                                ? "The file does not help this program: it is predicted to change its collective time by less than 0.5%."
                                : "The file is predicted to "
                                        + (share > 0
                                                ? "save " + percent(share, 1) + "% of"
                                                : "add " + percent(-share, 1) + "% to")
                                        + " this program's time in collective calls.";
    }
}
