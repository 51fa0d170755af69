package org.collsim.report;

import java.io.IOException;
import java.io.Writer;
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
record SavingsReport(ProfileScore profile) {
    private static final int SHOWN = 12;

    void text(Writer out) throws IOException {
        TextTable table =
                new TextTable("collective", "ranks", "size", "calls", "% of time", "before", "after", "% saved");
        List<ScoredCalls> shown = Stream.concat(
                        profile.rows().stream().filter(ScoredCalls::fails),
                        profile.rows().stream().filter(row -> !row.fails()))
                .limit(SHOWN)
                .toList();
        for (ScoredCalls row : shown) {
            table.add(
                    row.call().collective(),
                    row.call().commSize(),
                    Sizes.format(row.call().osuBytes()),
                    (long) Math.ceil(row.calls()),
                    row.micros().isPresent()
                            ? percent(profile.share(row.micros().getAsDouble()))
                            : "-",
                    row.before(),
                    row.fails()
                            ? row.after() + " (FAILS)"
                            : row.after().equals(row.before()) ? "the same" : row.after(),
                    row.isTimed() || row.savedMicros() != 0 ? percent(profile.share(row.savedMicros())) : "-");
        }
        int more = profile.rows().size() - shown.size();
        out.write("\nThe application's calls:\n\n" + table
                + (more == 0 ? "" : "and " + more + " more, which --format json lists\n"));
        out.write(
                "\nPredicted: the file " + (profile.savedMicros() < 0 ? "adds " : "saves ")
                        + percent(Math.abs(profile.savedShare()))
                        + "% of its collective time, " + Figures.rounded(Math.abs(profile.savedMicros()), 1) + " of "
                        + Figures.rounded(profile.totalMicros(), 1)
                        + " us. The timings speak for " + percent(profile.timedShare())
                        + "% of that time.\nTime spent waiting for late ranks is in the profile too, and no algorithm saves that.\n");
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

    private static BigDecimal percent(double share) {
        return Figures.rounded(100 * share, 1);
    }
}
