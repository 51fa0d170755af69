package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import org.collsim.io.Json;
import org.collsim.io.Sizes;
import org.collsim.io.Words;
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
                        each.selected() + (each.status() == Status.TIMED ? "" : " (" + word(each.status()) + ")"),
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
        Json.write(out, json -> {
            json.writeStartObject();
            json.writeStringField("ompi", configuration.release().toString());
            json.writeNumberField("rules", rules());
            fields(json, score);
            json.writeArrayFieldStart("collectives");
            for (var own : score.byCollective().entrySet()) {
                json.writeStartObject();
                json.writeStringField("collective", own.getKey().toString());
                fields(json, own.getValue());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeArrayFieldStart("worst");
            for (CellScore each : score.worst(worstCells)) {
                cell(json, each);
            }
            json.writeEndArray();
            json.writeEndObject();
        });
    }

    /** The figures that every report on a score shares. */
    static void fields(JsonGenerator json, Score score) throws IOException {
        json.writeNumberField("cells", score.cells().size());
        json.writeNumberField("untimed_cells", score.count(Status.UNTIMED));
        json.writeNumberField("unknown_cells", score.count(Status.UNKNOWN));
        json.writeNumberField("failing_cells", score.count(Status.FAILS));
        json.writeNumberField("slow_down", score.slowDown());
        json.writeNumberField("slow_down_without_file", score.untunedSlowDown());
        json.writeNumberField("gain", score.gain());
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

    private void cell(JsonGenerator json, CellScore each) throws IOException {
        TimedCell cell = each.cell();
        json.writeStartObject();
        json.writeStringField("collective", cell.collective().toString());
        json.writeNumberField("comm_size", cell.ranks());
        json.writeNumberField("bytes", cell.bytes());
        Json.strings(json, "conditions", cell.conditions().labels());
        json.writeStringField("selected", each.selected());
        json.writeStringField("status", word(each.status()));
        json.writeNumberField("selected_us", each.micros());
        json.writeStringField("fastest", cell.fastest().describe(configuration.release()));
        json.writeNumberField("fastest_us", cell.fastestMicros());
        json.writeNumberField("slow_down", each.slowDown());
        json.writeEndObject();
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

    private static String word(Status status) {
        return status.name().toLowerCase(Locale.ROOT);
    }
}
