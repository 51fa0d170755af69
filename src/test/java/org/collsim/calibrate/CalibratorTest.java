package org.collsim.calibrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.sim.machine.Calibration;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.Machine.Correction;
import org.collsim.sim.machine.MachineFile;
import org.collsim.timings.Measurements;
import org.collsim.timings.Measurements.PingPongTime;
import org.collsim.timings.Metric;
import org.collsim.tune.search.MadeUp;
import org.junit.jupiter.api.Test;

/** Starts from the InfiniBand machine, on timings of the Ethernet one, whose network is ten times slower. */
class CalibratorTest {
    private static final Configuration V4 = Configuration.of("4.1.6");
    private static final Machine TRUTH = MachineFile.find("ethernet").withLayout(4, Machine.Mapping.CORE);

    @Test
    void recoversAMachineAndAnAlgorithmThatIsOutOfLine() {
        int ring = TunedAlgorithm.ALLGATHER_RING.id();
        Predictor truth =
                Predictor.of(TRUTH.withCorrections(List.of(new Correction(Collective.ALLGATHER, ring, 0, 0, 3))), V4);
        Measurements timings = MadeUp.simulated(truth, Collective.ALLGATHER, 2, 4, 8, 12);

        Calibration calibration = Calibrator.calibrate(V4, timings, MachineFile.standard(), ProgressListener.SILENT);

        Calibration.Unseen heldOut = calibration.overall().orElseThrow();
        assertThat(heldOut.corrected().cells()).isEqualTo(10);
        assertThat(heldOut.bare().medianError()).isLessThan(0.15);
        assertThat(heldOut.corrected().slowDown()).isLessThan(1.1);
        assertThat(calibration.machine().ranksPerNode()).isEqualTo(4);
        Predictor fitted = truth.on(calibration.machine());
        Predictor.Run run = new Predictor.Run(
                Call.ofBytes(Collective.ALLGATHER, 8, 4096), Choice.of(TunedAlgorithm.ALLGATHER_RING), Metric.SLOWEST);
        assertThat(fitted.correction(run)).isGreaterThan(1.5);
        assertThat(fitted.uncorrectedMicros(run) * fitted.correction(run))
                .isCloseTo(3 * truth.uncorrectedMicros(run), withinPercentage(15));
    }

    @Test
    void fitsALinkToAPingPongAndSaysWhatThatLeavesOpen() {
        List<PingPongTime> times = new ArrayList<>();
        for (long bytes = 1; bytes <= 1 << 22; bytes *= 2) {
            times.add(
                    new PingPongTime(true, bytes, MachineFit.pingPongMicros(TRUTH, new PingPongTime(true, bytes, 0))));
        }
        Calibration calibration = Calibrator.calibrate(
                V4,
                new Measurements(List.of(), times, times.size(), List.of()),
                MachineFile.standard(),
                ProgressListener.SILENT);

        assertThat(calibration.pingPongError().orElseThrow()).isLessThan(0.05);
        assertThat(MachineFit.pingPongMicros(calibration.machine(), new PingPongTime(true, 3 << 20, 0)))
                .isCloseTo(MachineFit.pingPongMicros(TRUTH, new PingPongTime(true, 3 << 20, 0)), withinPercentage(5));
        assertThat(calibration.notes()).anyMatch(note -> note.contains("costs within a node are still"));
    }
}
