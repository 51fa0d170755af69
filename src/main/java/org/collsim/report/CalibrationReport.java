package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import org.collsim.io.Json;
import org.collsim.io.Words;
import org.collsim.sim.machine.Machine;
import org.collsim.tune.calibrate.Calibration;

/** How well a fitted machine predicts the timings that it was not fitted to. */
public record CalibrationReport(Calibration calibration) {

    public void text(Writer out) throws IOException {
        Machine machine = calibration.machine();
        out.write("A machine with " + Words.count(machine.ranksPerNode(), "rank") + " a node and "
                + Words.count(machine.corrections().size(), "correction") + ", " + machine.source() + ".\n");
        if (calibration.overall().isPresent()) {
            out.write("On the quarter of the cells that was held out of the fit:\n\n");
            TextTable table =
                    new TextTable("collective", "cells", "error %", "slow-down", "bare error %", "bare slow-down");
            calibration.byCollective().forEach((collective, own) -> row(table, collective, own));
            row(table, "all", calibration.overall().get());
            out.write(table
                    + "\nThe error is the median of the predicted times'. The slow-down is that of the algorithm\n"
                    + "predicted to be fastest, as a geometric mean. 'bare' is without the corrections.\n");
        }
        if (calibration.pingPongError().isPresent()) {
            out.write("Median error on the ping-pong times that were held out: "
                    + Figures.percent(calibration.pingPongError().getAsDouble()) + "%.\n");
        }
        if (calibration.overall().isEmpty() && calibration.pingPongError().isEmpty()) {
            out.write("There were too few timings to hold any out, so its error is unknown.\n");
        }
    }

    public void json(Writer out) throws IOException {
        Json.write(out, json -> {
            json.writeStartObject();
            json.writeNumberField("ranks_per_node", calibration.machine().ranksPerNode());
            json.writeNumberField(
                    "corrections", calibration.machine().corrections().size());
            if (calibration.overall().isPresent()) {
                fields(json, calibration.overall().get());
            }
            if (calibration.pingPongError().isPresent()) {
                json.writeNumberField(
                        "ping_pong_median_error", calibration.pingPongError().getAsDouble());
            }
            json.writeArrayFieldStart("collectives");
            for (var own : calibration.byCollective().entrySet()) {
                json.writeStartObject();
                json.writeStringField("collective", own.getKey().toString());
                fields(json, own.getValue());
                json.writeEndObject();
            }
            json.writeEndArray();
            Json.strings(json, "notes", calibration.notes());
            json.writeEndObject();
        });
    }

    private static void fields(JsonGenerator json, Calibration.Unseen heldOut) throws IOException {
        json.writeNumberField("held_out_cells", heldOut.corrected().cells());
        json.writeNumberField("median_error", heldOut.corrected().medianError());
        json.writeNumberField("slow_down", heldOut.corrected().slowDown());
        json.writeNumberField("bare_median_error", heldOut.bare().medianError());
        json.writeNumberField("bare_slow_down", heldOut.bare().slowDown());
    }

    private static void row(TextTable table, Object name, Calibration.Unseen heldOut) {
        table.add(
                name,
                heldOut.corrected().cells(),
                Figures.percent(heldOut.corrected().medianError()),
                Figures.ratio(heldOut.corrected().slowDown()),
                Figures.percent(heldOut.bare().medianError()),
                Figures.ratio(heldOut.bare().slowDown()));
    }
}
