package org.collsim.cli.option;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.collsim.cli.console.Console;
import org.collsim.io.InputException;
import org.collsim.select.Configuration;
import org.collsim.timings.Measurements;
import org.collsim.timings.Metric;
import org.collsim.timings.ReadOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to read timings. */
public final class TimingOptions {
    public static final String INPUTS = "Output of OSU or IMB, CSV files, or folders of them; gzip too.";

    @Option(
            names = "--only",
            paramLabel = "KEY=VALUE,...",
            description = "Keep only these timings. Keys: collective, ranks, job, nodes, ppn, map_by, buffers.")
    private List<String> only = new ArrayList<>();

    @Option(
            names = "--given",
            paramLabel = "KEY=VALUE",
            description = "A fact for timings that do not state it. Keys: collective, algorithm, ranks, nodes, map_by,"
                    + " type_size, buffers.")
    private List<String> given = new ArrayList<>();

    @Option(
            names = "--pattern",
            paramLabel = "TEXT",
            description = "How your logs are named or headed, as in 'a{algorithm}_n{ranks}'; * is any text.")
    private List<String> patterns = new ArrayList<>();

    @Option(
            names = "--metric",
            paramLabel = "WHOSE",
            description = "slowest or mean. Default: the slowest rank's time where the timings have it."
                    + " With mean, tune may write rules under which the slowest rank loses.")
    private @Nullable Metric metric;

    /** Reads the timings, and tells the user what was left out. */
    public Measurements read(List<Path> inputs, Configuration configuration, Console console) {
        return read(inputs, options(configuration), console);
    }

    public static Measurements read(List<Path> inputs, ReadOptions options, Console console) {
        Measurements measurements = Measurements.read(inputs, options);
        measurements.notes().forEach(console::note);
        return measurements;
    }

    public ReadOptions options(Configuration configuration) {
        ReadOptions options =
                ReadOptions.of(configuration.release()).withMetric(metric).withPatterns(patterns);
        if (!configuration.hanIsOn()) {
            options = options.withoutHan();
        }
        if (configuration.layout().isKnown()) {
            options = options.withGiven("ppn", configuration.layout().ranksPerNode());
        }
        if (configuration.layout().isByNode()) {
            options = options.withGiven("map_by", "node");
        }
        for (String option : given) {
            String[] parts = keyAndValue("--given", option);
            options = options.withGiven(parts[0], parts[1]);
        }
        for (String option : only) {
            // A comma before another KEY= starts the next filter.
            for (String filter : option.split(",(?=[^,=]*=)", -1)) {
                String[] parts = keyAndValue("--only", filter);
                options = options.withOnly(parts[0], List.of(parts[1].split(",", -1)));
            }
        }
        return options;
    }

    private static String[] keyAndValue(String name, String option) {
        String[] parts = option.split("=", 2);
        if (parts.length < 2) {
            throw new InputException(name + " takes KEY=VALUE, as in " + name + " ranks=64, not '" + option + "'");
        }
        return parts;
    }
}
