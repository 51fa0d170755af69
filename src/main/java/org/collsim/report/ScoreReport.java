package org.collsim.report;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.io.text.Json;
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
    public void text(Writer out) throws IOException {
        Release release = configuration.release();
        out.write(Words.count(rules(), "rule") + " on Open MPI " + release + ". Geometric mean slow-down against the"
                + " fastest measured" + metrics(score) + ":\n\n");
        TextTable table = new TextTable("collective", "cells", "no file", "this file", "gain");
        score.byCollective().forEach((collective, own) -> row(table, collective, own));
        row(table, "all", score);
        out.write(table.toString());

        List<CellScore> worst = against.isEmpty() && profile.isEmpty() ? score.worst(worstCells) : List.of(); if (!worst.isEmpty()) {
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
        if (profile.isPresent()) {
            new SavingsReport(profile.get()).text(out);
        }
        if (against.isPresent()) {
            text(out, against.get());
        }
    }

    private void text(Writer out, Against old) throws IOException {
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

    private static void remark(Writer out, long cells, String what) throws IOException {
        out.write(cells == 0 ? "" : "\nIn " + Words.count(cells, "cell") + " " + what + ".\n");
    }

    @Override
    public void json(Writer out) throws IOException {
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
        Json.write(
                out,
                new FileScore(
                        configuration.release().toString(),
                        rules(),
                        view(score),
                        collectives,
                        worst,
                        older,
                        profile.map(own -> new SavingsReport(own).view())));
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
        double before = score.untunedSlowDown(); double after = score.slowDown(); table.add(
                name,
                score.cells().size(),
                Figures.ratio(before), Figures.ratio(after), Figures.ratio(before / after));
    }
}
