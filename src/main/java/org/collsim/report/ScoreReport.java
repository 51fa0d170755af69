package org.collsim.report;

import static java.util.Comparator.comparingDouble;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.io.text.Prose;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile;
import org.collsim.score.ProfileScore;
import org.collsim.score.Score;
import org.collsim.score.Score.CellScore;
import org.collsim.score.Score.CellScore.Status;
import org.collsim.score.ScoreChange;
import org.collsim.score.ScoreChange.CellChange;
import org.collsim.select.Configuration;
import org.collsim.timings.TimedCell;

/**
 * A rule file's score, by collective and with the worst cells.
 *
 * @param profile with one, the cells are those that stand for its calls
 */
public record ScoreReport(
        Configuration configuration,
        Score score,
        int worstCells,
        Optional<Against> against,
        Optional<ProfileScore> profile)
        implements Report {
    /** An older file on the same cells, and the share by which one may get slower. */
    public record Against(String name, ScoreChange change, double tolerance) {
        public List<CellChange> slower() {
            return change.slower(tolerance);
        }
    }

    @Override
    public String verdict() {
        if (configuration.whyIgnored().isPresent()) {
            return "This file gains nothing, because Open MPI ignores it.";
        }
        if (score.count(Status.FAILS) > 0) {
            return "Do not use this file: " + score.count(Status.FAILS) + " of the timed calls would fail with it.";
        }
        if (against.filter(old -> !old.slower().isEmpty()).isPresent()) {
            return "Do not replace the old file: this one is slower in "
                    + Words.count(against.get().slower().size(), "timed call") + ".";
        }
        if (profile.isPresent()) {
            return new SavingsReport(profile.get()).verdict();
        }
        if (score.count(Status.UNKNOWN) == score.cells().size()) {
            return "Cannot tell what this file gains: the algorithms that run were not timed.";
        }
        long slower = score.cells().stream().filter(ScoreReport::isSlower).count();
        return "This file " + Figures.saving(score.gain()) + " on average, and is "
                + (slower == 0
                        ? "nowhere clearly slower than no file."
                        : "slower than no file in " + slower + " of "
                                + score.cells().size() + " timed calls.");
    }

    @Override
    public void details(TextPage out) {
        Release release = configuration.release();
        if (profile.isEmpty()) {
            losses(out);
        }
        out.write(Prose.paragraph(Words.count(rules(), "rule") + " on Open MPI " + release + ". "
                        + legend("measured" + metrics(score)))
                + "\n");
        TextTable table = new TextTable("collective", "cells", "no file", "this file", "gain");
        score.byCollective().forEach((collective, own) -> row(table, collective, own));
        row(table, "all", score);
        out.write(table.toString());

        List<CellScore> worst = against.isEmpty() && profile.isEmpty() ? score.worst(worstCells) : List.of();
        if (!worst.isEmpty()) {
            TextTable cells = new TextTable("collective", "ranks", "size", "slow-down", "selected", "fastest");
            for (CellScore each : worst) {
                TimedCell cell = each.cell();
                cells.add(
                        cell.collective(),
                        cell.ranks(),
                        Sizes.format(cell.bytes()),
                        Figures.ratio(each.slowDown()),
                        selected(each),
                        cell.fastest().describe(release));
            }
            out.write("\nThe worst cells:\n\n" + cells);
        }
        remark(out, score.count(Status.UNTIMED), "the selection was not timed, and is charged the slowest time there");
        remark(
                out,
                score.count(Status.UNKNOWN),
                "the cost is unknown, and left out: the file changes nothing, and what runs was not timed");
        remark(out, score.count(Status.FAILS), "the call FAILS; 'collsim check' says why");
        profile.ifPresent(own -> new SavingsReport(own).text(out));
        against.ifPresent(old -> text(out, old));
    }

    static String legend(String basis) {
        return "A cell is one collective, number of ranks and size. The figures are geometric means of the slow-down, which is the selected algorithm's time over that of the fastest "
                + basis + ":";
    }

    private static boolean isSlower(CellScore each) {
        return each.status() == Status.TIMED && each.micros() > (1 + ScoreChange.TOLERANCE) * each.untunedMicros();
    }

    /** Where the file is slower than none, in a sentence for each collective. */
    private void losses(TextPage out) {
        Score slower =
                new Score(score.cells().stream().filter(ScoreReport::isSlower).toList());
        if (slower.cells().isEmpty()) {
            return;
        }
        out.line("Where it is more than 10% slower than no file:");
        slower.byCollective().forEach((collective, own) -> {
            CellScore worst =
                    Collections.max(own.cells(), comparingDouble(each -> each.micros() / each.untunedMicros()));
            out.item(collective + " is slower in "
                    + Figures.calls(own.cells().stream().map(CellScore::cell)) + ". At worst it takes "
                    + Figures.rounded(worst.micros() / worst.untunedMicros(), 2) + " times as long, with "
                    + worst.selected() + " for " + Sizes.format(worst.cell().bytes()) + " on "
                    + worst.cell().ranks() + " ranks.");
        });
        out.write("Next: 'collsim tune --update FILE' with these timings corrects those rules.\n\n");
    }

    private void text(TextPage out, Against old) {
        List<CellChange> slower = old.slower();
        long changed = old.change.cells().stream().filter(CellChange::isChanged).count();
        out.write("\nAgainst " + Words.printable(old.name) + ", which scores "
                + Figures.ratio(old.change.before().slowDown()) + ": "
                + Words.count(changed, "cell") + " changed, " + (slower.isEmpty() ? "none" : slower.size())
                + " for the worse by more than "
                + BigDecimal.valueOf(old.tolerance)
                        .movePointRight(2)
                        .stripTrailingZeros()
                        .toPlainString() + "%"
                + (slower.isEmpty() ? ".\n" : ":\n\n" + ChangeReport.table(slower, false)));
        long unknown = old.change.cells().stream()
                .filter(each -> each.isChanged() && each.before().status() == Status.UNTIMED)
                .count();
        remark(out, unknown, "the old selection was not timed, so a loss cannot be seen");
    }

    private static void remark(TextPage out, long cells, String what) {
        if (cells > 0) {
            out.section("In " + Words.count(cells, "cell") + " " + what + ".");
        }
    }

    @Override
    public Record view() {
        record CollectiveScore(Collective collective, Record scoreFields) {}
        record FileScore(
                String ompi,
                int rules,
                Record scoreFields,
                Stream<?> collectives,
                Stream<?> worst,
                Optional<?> against,
                Optional<?> profile) {}
        record AgainstView(String file, double slowDown, double tolerance, Stream<?> slower) {}
        Stream<?> collectives = score.byCollective().entrySet().stream()
                .map(own -> new CollectiveScore(own.getKey(), view(own.getValue())));
        Stream<?> worst = score.worst(worstCells).stream().map(this::view);
        Optional<?> older = against.map(old -> new AgainstView(
                old.name,
                old.change.before().slowDown(),
                old.tolerance,
                old.slower().stream().map(ChangeReport::view)));
        return new FileScore(
                configuration.release().toString(),
                rules(),
                view(score),
                collectives,
                worst,
                older,
                profile.map(own -> new SavingsReport(own).view()));
    }

    /** The figures that every report on a score shares. */
    static Record view(Score score) {
        record ScoreView(
                int cells,
                long untimedCells,
                long unknownCells,
                long failingCells,
                double slowDown,
                double slowDownWithoutFile,
                double gain) {}
        return new ScoreView(
                score.cells().size(),
                score.count(Status.UNTIMED),
                score.count(Status.UNKNOWN),
                score.count(Status.FAILS),
                score.slowDown(),
                score.untunedSlowDown(),
                score.gain());
    }

    private Record view(CellScore each) {
        record CellView(Record keyFields, Record costFields, String fastest, double fastestUs, double slowDown) {}
        TimedCell cell = each.cell();
        String fastest = cell.fastest().describe(configuration.release());
        return new CellView(key(cell), cost(each), fastest, cell.fastestMicros(), each.slowDown());
    }

    static Record key(TimedCell cell) {
        record CellFields(Collective collective, int commSize, long bytes, List<String> conditions) {}
        return new CellFields(
                cell.collective(), cell.ranks(), cell.bytes(), cell.conditions().labels());
    }

    static Record cost(CellScore each) {
        record CellCost(String selected, String status, double selectedUs) {}
        return new CellCost(each.selected(), Words.lowerCase(each.status()), each.micros());
    }

    static String selected(CellScore each) {
        return each.selected() + (each.status() == Status.TIMED ? "" : " (" + Words.lowerCase(each.status()) + ")");
    }

    /** Whose times the cells hold, as the end of a sentence. */
    static String metrics(Score score) {
        return (score.cells().isEmpty() ? "" : ", by ")
                + Words.list(
                        score.cells().stream()
                                .map(each -> each.cell().metric())
                                .distinct()
                                .sorted()
                                .map(metric -> metric.words())
                                .toList(),
                        "or");
    }

    private int rules() {
        return configuration.rules().map(RuleFile::ruleCount).orElse(0);
    }

    private static void row(TextTable table, Object name, Score score) {
        if (score.count(Status.UNKNOWN) == score.cells().size()) {
            table.add(name, score.cells().size(), "-", "-", "-");
            return;
        }
        table.add(
                name,
                score.cells().size(),
                Figures.ratio(score.untunedSlowDown()),
                Figures.ratio(score.slowDown()),
                Figures.ratio(score.gain()));
    }
}
