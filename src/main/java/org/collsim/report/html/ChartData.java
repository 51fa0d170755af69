package org.collsim.report.html;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import org.collsim.check.map.DecisionMap;
import org.collsim.io.Words;
import org.collsim.release.Release;
import org.collsim.report.MapText;
import org.collsim.report.SelectionWords;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.select.Origin;
import org.collsim.select.RegionWords;
import org.collsim.select.Selection;

/** What the page's script draws, with all wording done here. */
final class ChartData {
    /** No row is begun beyond this many bars of one map, which is more than a screen has room for. */
    private static final int MAX_SPANS = 5000;

    private ChartData() {}

    static void writeMap(JsonGenerator json, String field, Configuration configuration, DecisionMap map)
            throws IOException {
        json.writeObjectFieldStart(field);
        json.writeStringField("axis", MapText.axisWords(map));
        json.writeArrayFieldStart("rows");
        int rows = 0;
        for (int spans = 0; rows < map.rows().size() && spans < MAX_SPANS; rows++) {
            DecisionMap.Row row = map.rows().get(rows);
            spans += row.spans().size();
            json.writeStartObject();
            json.writeStringField("label", MapText.ranks(row));
            json.writeStringField("ranks", RegionWords.ranks(row.ranks()));
            json.writeArrayFieldStart("spans");
            for (DecisionMap.Span span : row.spans()) {
                writeSpan(json, configuration, span);
            }
            json.writeEndArray();
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeNumberField("rowsLeftOut", map.rows().size() - rows);
        json.writeEndObject();
    }

    static void writeSweeps(JsonGenerator json, List<SizeChart> sweeps) throws IOException {
        json.writeArrayFieldStart("sweeps");
        for (SizeChart sweep : sweeps) {
            json.writeStartObject();
            json.writeStringField("label", sweep.label());
            json.writeStringField("metric", sweep.metric());
            json.writeArrayFieldStart("curves");
            for (SizeChart.TimeCurve curve : sweep.curves()) {
                writeCurve(json, curve);
            }
            json.writeEndArray();
            json.writeArrayFieldStart("verdicts");
            for (SizeChart.Comparison verdict : sweep.verdicts()) {
                writeVerdict(json, verdict);
            }
            json.writeEndArray();
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeSpan(JsonGenerator json, Configuration configuration, DecisionMap.Span span)
            throws IOException {
        Release release = configuration.release();
        Selection selection = span.selection();
        json.writeStartObject();
        json.writeNumberField("min", span.bytes().min());
        json.writeNumberField("max", span.bytes().max());
        json.writeStringField("sizes", RegionWords.bytes(span.bytes()));
        json.writeNumberField(
                "id",
                selection instanceof Selection.Tuned tuned
                        ? tuned.choice().algorithm().id()
                        : 0);
        json.writeStringField("name", SelectionWords.name(release, selection));
        json.writeStringField("selected", selection.describe(release));
        json.writeStringField("reason", reason(span));
        if (span.source().isRule() || span.source().forced()) {
            json.writeBooleanField("set", true);
        }
        if (selection.decidedBy().orElse(null) instanceof Origin.FromRule rule) {
            RuleText text = configuration.rules().orElseThrow().text();
            int line = span.source().firstLine();
            json.writeNumberField("line", line);
            json.writeStringField(
                    "source", SourceListing.excerpt(text, rule.rule().offset(), text.lineEnd(line)));
        }
        if (span.failure().isPresent() || span.risk().isPresent()) {
            json.writeStringField(span.failure().isPresent() ? "failure" : "risk", MapText.trouble(span));
        }
        json.writeEndObject();
    }

    private static String reason(DecisionMap.Span span) {
        Origin origin = span.selection().decidedBy().orElse(null);
        if (origin instanceof Origin.Forced forced) {
            return Words.printable("Forced by " + forced.setting().name() + " ("
                    + forced.setting().place() + ")");
        }
        if (origin instanceof Origin.Fixed fixed) {
            return "Open MPI's default, in the row for " + fixed.row();
        }
        if (span.selection() instanceof Selection.Elsewhere other) {
            return "Not tuned's call: " + other.reason();
        }
        return origin == null ? "" : "The rule on " + span.source();
    }

    private static void writeCurve(JsonGenerator json, SizeChart.TimeCurve curve) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", curve.name());
        json.writeNumberField("id", curve.id());
        json.writeBooleanField("predicted", curve.predicted());
        json.writeArrayFieldStart("points");
        for (SizeChart.TimePoint point : curve.points()) {
            json.writeArray(new double[] {(double) point.bytes(), point.micros()}, 0, 2);
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void writeVerdict(JsonGenerator json, SizeChart.Comparison verdict) throws IOException {
        json.writeStartObject();
        json.writeNumberField("bytes", verdict.bytes());
        json.writeBooleanField("predicted", verdict.predicted());
        json.writeStringField("selected", verdict.selected());
        json.writeBooleanField("fails", verdict.fails());
        json.writeNumberField("micros", verdict.micros());
        json.writeNumberField("slowDown", verdict.slowDown());
        json.writeStringField("fastest", verdict.fastest());
        json.writeEndObject();
    }
}
