package org.collsim.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.collsim.Collsim;
import org.collsim.cli.console.Console;
import org.collsim.cli.console.Progress;
import org.collsim.cli.option.AssumeOption;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.NumberList;
import org.collsim.cli.option.OutputOptions;
import org.collsim.cli.option.TimingOptions;
import org.collsim.io.InputException;
import org.collsim.mpi.Collective;
import org.collsim.report.TuningReport;
import org.collsim.select.Configuration;
import org.collsim.sim.machine.MachineFile;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.collsim.tune.timings.Measurements;
import org.collsim.tune.timings.ReadOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tune",
        header = "Make a short, safe rule file from timings.",
        description = {
            "With -o, the rules go to that file and the summary to standard output.",
            "Without it, the rules go to standard output and the summary to standard error."
        },
        footer = {"", "Example:", "  collsim tune results/ --ompi 4.1.6 -o site.rules"})
final class TuneCommand implements Subcommand {
    @Parameters(arity = "0..*", paramLabel = "TIMINGS", description = TimingOptions.INPUTS)
    private List<Path> inputs = new ArrayList<>();

    @Mixin
    private AssumeOption assume;

    @Option(
            names = "--ranks",
            paramLabel = "LIST",
            description = "Also serve these unmeasured rank counts, by interpolation and a calibrated model.")
    private List<String> ranks = new ArrayList<>();

    @Option(
            names = "--machine",
            paramLabel = "FILE",
            description =
                    "The model for --ranks, and for the slowest rank where only the mean was timed. Without timings, tune from it alone.")
    private @Nullable String machine;

    @Option(
            names = "--price",
            paramLabel = "X",
            description = "What a rule must gain: 0.1 is 10%% in one cell. Default: chosen by cross-validation.")
    private @Nullable Double price;

    @Option(names = "--max-rules", paramLabel = "N", description = "Raise the price until the file is this short.")
    private int maxRules = Integer.MAX_VALUE;

    @Mixin
    private TimingOptions timings = new TimingOptions();

    @Mixin
    private ConfigurationOptions settings = new ConfigurationOptions();

    @Mixin
    private OutputOptions output = new OutputOptions();

    @Override
    public int run(Console console) throws IOException {
        boolean json = output.json();
        if (inputs.isEmpty() && machine == null) {
            throw new InputException("name the timings, or give --machine to tune from simulation alone");
        }
        if (settings.rules() != null) {
            throw new InputException("tune writes a new rule file and reads none; to rate one, use 'collsim score'");
        }
        Configuration configuration = settings.withoutRuleFile(settings.parameters(console));
        TuneOptions options = options(timings.options(configuration));
        Measurements measurements = inputs.isEmpty() ? Measurements.NONE : timings.read(inputs, configuration, console);
        Tuning tuning;
        try (Progress bar = new Progress(console)) {
            tuning = Collsim.of(configuration).tune(measurements, options, bar);
        }
        output.write(console, out -> out.write(tuning.text()));
        tuning.notes().forEach(console::note);
        TuningReport report = new TuningReport(tuning, output.file());
        output.writeSummary(console, json ? report::json : report::text);
        return FINE;
    }

    private TuneOptions options(ReadOptions reading) {
        TuneOptions options = TuneOptions.SAFE.withMaxRules(maxRules).withAssumed(assume.assumed());
        options = ranks.isEmpty() ? options : options.withRanks(NumberList.ranks("--ranks", String.join(",", ranks)));
        options = reading.metric() == null ? options : options.withMetric(reading.metric());
        for (var filter : reading.only().entrySet()) {
            if (filter.getKey().equals("collective")) {
                options = options.withCollectives(
                        filter.getValue().stream().map(Collective::parse).collect(Collectors.toSet()));
            } else if (inputs.isEmpty()) {
                throw new InputException(
                        "--only " + filter.getKey()
                                + " filters timings, and there are none; a simulation takes --only collective, --ranks and --ppn");
            }
        }
        options = machine == null ? options : options.withMachine(MachineFile.find(machine));
        return price == null ? options : options.withPrice(price);
    }
}
