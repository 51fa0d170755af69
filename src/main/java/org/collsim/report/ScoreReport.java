package org.collsim.report;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.Stream;
import org.collsim.io.Json;
import org.collsim.io.Sizes;
import org.collsim.io.Words;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile;
import org.collsim.select.Configuration;
import org.collsim.tune.CellScore;
import org.collsim.tune.CellScore.Status;
import org.collsim.tune.Score;
import org.collsim.tune.timings.TimedCell;

/** A rule file's score, by collective and with the worst cells. */
public record ScoreReport(Configuration configuration, Score score, int worstCells) {

    public void text(Writer out) throws IOException {
        Release release = configuration.release();
        out.write(Words.count(rules(), "rule") + " on Open MPI " + release + ". Geometric mean slow-down against the"
                + " fastest measured" + metrics(score) + ":\n\n");
        TextTable table = new TextTable("collective", "cells", "no file", "this file", "gain");
        score.byCollective().forEach((collective, own) -> row(table, collective, own));
        row(table, "all", score);
        out.write(table.toString());

        List<CellScore> worst = score.worst(worstCells);
        if (!worst.isEmpty()) {
            TextTable cells = new TextTable("collective", "ranks", "size", "slow-down", "selected", "fastest");
            for (CellScore each : worst) {
                TimedCell cell = each.cell();
                cells.add(
                        cell.collective(),
                        cell.ranks(),
                        Sizes.format(cell.bytes()),
                        Figures.ratio(each.slowDown()),
                        each.selected()
                                + (each.status() == Status.TIMED ? "" : " (" + Words.lowerCase(each.status()) + ")"),
                        cell.fastest().describe(release));
            }
            out.write("\nThe worst cells:\n\n" + cells);
        }
        if (score.count(Status.UNTIMED) > 0) {
            out.write("\nIn " + Words.count(score.count(Status.UNTIMED), "cell")
                    + " the selection was not timed, and is charged the slowest time there.\n");
        }
        if (score.count(Status.UNKNOWN) > 0) {
            out.write("\nIn " + Words.count(score.count(Status.UNKNOWN), "cell")
                    + " the cost is unknown, and left out: the file changes nothing, and what runs was not timed.\n");
        }
        if (score.count(Status.FAILS) > 0) {
            out.write("\nIn " + Words.count(score.count(Status.FAILS), "cell")
                    + " the call FAILS; 'collsim check' says why.\n");
        }
    }

    public void json(Writer out) throws IOException {
        record CollectiveScore(Collective collective, Record scoreFields) {}
        record FileScore(String ompi, int rules, Record scoreFields, Stream<?> collectives, Stream<?> worst) {}
        Stream<?> collectives = score.byCollective().entrySet().stream()
                .map(own -> new CollectiveScore(own.getKey(), view(own.getValue())));
        Stream<?> worst = score.worst(worstCells).stream().map(this::view);
        Json.write(out, new FileScore(configuration.release().toString(), rules(), view(score), collectives, worst));
    }

    /** The figures that every report on a score shares. */
    static Record view(Score score) {
        record CellCounts(int cells, long untimedCells, long unknownCells, long failingCells) {}
        record ScoreView(CellCounts countFields, double slowDown, double slowDownWithoutFile, double gain) {}
        CellCounts counts = new CellCounts(
                score.cells().size(),
                score.count(Status.UNTIMED),
                score.count(Status.UNKNOWN),
                score.count(Status.FAILS));
        return new ScoreView(counts, score.slowDown(), score.untunedSlowDown(), score.gain());
    }

    private Record view(CellScore each) {
        record CellKey(Collective collective, int commSize, long bytes, List<String> conditions) {}
        record CellCost(String selected, String status, double selectedUs) {}
        record CellView(CellKey keyFields, CellCost costFields, String fastest, double fastestUs, double slowDown) {}
        TimedCell cell = each.cell();
        CellKey key = new CellKey(
                cell.collective(), cell.ranks(), cell.bytes(), cell.conditions().labels());
        CellCost cost = new CellCost(each.selected(), Words.lowerCase(each.status()), each.micros());
        String fastest = cell.fastest().describe(configuration.release());
        return new CellView(key, cost, fastest, cell.fastestMicros(), each.slowDown());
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
