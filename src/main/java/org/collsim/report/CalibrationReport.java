package org.collsim.report;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.sim.machine.Calibration;
import org.collsim.sim.machine.Calibration.Unseen;
import org.collsim.sim.machine.Machine;

/** How well a fitted machine predicts the timings that it was not fitted to. */
public record CalibrationReport(Calibration calibration) implements Report {

    @Override
    public String verdict() {
        return calibration
                .overall()
                .map(all -> "The fitted machine predicts times that it has not seen with a median error of "
                        + Figures.percent(all.corrected().medianError()) + "%.")
                .orElse("The machine is fitted, but its error for collectives is unknown.");
    }

    @Override
    public void details(TextPage out) {
        Machine machine = calibration.machine();
        out.paragraph("It has " + Words.count(machine.ranksPerNode(), "rank") + " a node and "
                + Words.count(machine.corrections().size(), "correction") + ", " + machine.source()
                + ". Give it to simulate, plan or tune with --machine.");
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
        calibration
                .pingPongError()
                .ifPresent(error -> out.write(
                        "Median error on the ping-pong times that were held out: " + Figures.percent(error) + "%.\n"));
        if (calibration.overall().isEmpty() && calibration.pingPongError().isEmpty()) {
            out.write("There were too few timings to hold any out, so its error is unknown.\n");
        }
    }

    @Override
    public Record view() {
        record CollectiveFit(Collective collective, Record errorFields) {}
        record FitView(
                int ranksPerNode,
                int corrections,
                Optional<Record> errorFields,
                Optional<Double> pingPongMedianError,
                Stream<?> collectives,
                List<String> notes) {}
        return new FitView(
                calibration.machine().ranksPerNode(),
                calibration.machine().corrections().size(),
                calibration.overall().map(CalibrationReport::view),
                calibration.pingPongError().stream().boxed().findAny(),
                calibration.byCollective().entrySet().stream()
                        .map(own -> new CollectiveFit(own.getKey(), view(own.getValue()))),
                calibration.notes());
    }

    private static Record view(Unseen heldOut) {
        record ErrorView(
                long heldOutCells, double medianError, double slowDown, double bareMedianError, double bareSlowDown) {}
        var fitted = heldOut.corrected();
        var bare = heldOut.bare();
        return new ErrorView(
                fitted.cells(), fitted.medianError(), fitted.slowDown(), bare.medianError(), bare.slowDown());
    }

    private static void row(TextTable table, Object name, Unseen heldOut) {
        table.add(
                name,
                heldOut.corrected().cells(),
                Figures.percent(heldOut.corrected().medianError()),
                Figures.ratio(heldOut.corrected().slowDown()),
                Figures.percent(heldOut.bare().medianError()),
                Figures.ratio(heldOut.bare().slowDown()));
    }
}
