package org.collsim.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.collsim.Collsim;
import org.collsim.cli.console.Console;
import org.collsim.cli.console.Progress;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.MachineOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.cli.option.TimingOptions;
import org.collsim.report.CalibrationReport;
import org.collsim.select.Configuration;
import org.collsim.sim.machine.Calibration;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.MachineFile;
import org.collsim.timings.Measurements;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "calibrate",
        header = "Fit a machine file to point-to-point or collective timings.",
        description = {
            "With -o, the machine goes to that file and its accuracy to standard output.",
            "Without it, the machine goes to standard output and its accuracy to standard error."
        },
        footer = {"", "Example:", "  collsim calibrate results/ --ompi 4.1.6 --ppn 32 -o cluster.json"})
final class CalibrateCommand implements Subcommand {
    @Parameters(arity = "1..*", paramLabel = "TIMINGS", description = TimingOptions.INPUTS)
    private List<Path> inputs = new ArrayList<>();

    @Option(
            names = "--machine",
            paramLabel = "FILE",
            description = "The machine to start from; it keeps the costs that the timings do not show.")
    private @Nullable String machine;

    @Mixin
    private TimingOptions timings;

    @Mixin
    private ConfigurationOptions settings;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        boolean json = output.json();
        Machine start = MachineOptions.find(machine);
        Configuration configuration = settings.configuration(console);
        Measurements measurements = timings.read(inputs, configuration, console);
        Calibration calibration;
        try (Progress bar = new Progress(console)) {
            calibration = Collsim.of(configuration).calibrate(measurements, start, bar);
        }
        output.write(console, out -> MachineFile.write(calibration.machine(), out));
        calibration.notes().forEach(console::note);
        CalibrationReport report = new CalibrationReport(calibration);
        output.writeSummary(console, json ? report::json : report::text);
        return FINE;
    }
}
