package org.collsim.cli.command;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.collsim.Collsim;
import org.collsim.cli.console.Console;
import org.collsim.cli.console.Progress;
import org.collsim.cli.option.AssumeOption;
import org.collsim.cli.option.BuffersOption;
import org.collsim.cli.option.CollectiveOption;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.NoRulesOption;
import org.collsim.cli.option.NumberList;
import org.collsim.cli.option.OutputOptions;
import org.collsim.cli.option.ProfileOption;
import org.collsim.cli.option.TimingOptions;
import org.collsim.estimate.Scorer;
import org.collsim.io.InputException;
import org.collsim.io.files.AtomicFile;
import org.collsim.io.files.AtomicFile.Producer;
import org.collsim.io.files.Destination;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Collective;
import org.collsim.report.TuningReport;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.sim.machine.MachineFile;
import org.collsim.timings.Measurements;
import org.collsim.timings.ReadOptions;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.collsim.tune.search.Checksum;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tune",
        modelTransformer = NoRulesOption.class,
        header = "Make a short, safe rule file from timings.",
        description = {
            "With -o, the rules go to that file and the summary to standard output.",
            "Without it, the rules go to standard output and the summary to standard error."
        },
        footer = {"", "Example:", "  collsim tune results/ --ompi 4.1.6 -o site.rules"})
final class TuneCommand implements Subcommand {
    @Parameters(arity = "0..*", paramLabel = "TIMINGS", description = TimingOptions.INPUTS)
    private List<Path> inputs = new ArrayList<>();

    @Option(
            names = "--update",
            paramLabel = "OLD",
            description = "Edit this rule file where the timings show a gain, and keep the rest of it.")
    private @Nullable Path old;

    @Option(
            names = "--han-output",
            paramLabel = "FILE",
            description = "Where han's file goes, if one is needed. Default: the name after -o, with .han added.")
    private @Nullable Path hanOutput;

    @Mixin
    private CollectiveOption collectives;

    @Mixin
    private ProfileOption profile;

    @Mixin
    private AssumeOption assume;

    @Mixin
    private BuffersOption buffers;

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
            description = "What a rule must gain: 0.1 is 10%% in one cell. Default: 0.07.")
    private @Nullable Double price;

    @Option(names = "--max-rules", paramLabel = "N", description = "Raise the price until the file is this short.")
    private int maxRules = Integer.MAX_VALUE;

    @Mixin
    private TimingOptions timings;

    @Mixin
    private ConfigurationOptions settings;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        boolean json = output.json();
        if (inputs.isEmpty() && machine == null) {
            throw new InputException("name the timings, or give --machine to tune from simulation alone");
        }
        if (settings.rules() != null || (settings.hanRules() != null && old == null)) {
            throw new InputException(
                    "tune writes new rule files; to edit tuned's, use --update, and to rate them, 'collsim score'");
        }
        if (old != null && inputs.isEmpty()) {
            throw new InputException("name the timings; a simulation alone is no ground for changing a site's file");
        }
        Configuration configuration =
                old == null ? settings.withoutRuleFile(console) : settings.configuration(console, old);
        ReadOptions reading = timings.options(configuration);
        reading = buffers.kind() == BufferKind.GPU ? reading.withGiven("buffers", BufferKind.GPU) : reading;
        TuneOptions options = options(reading);
        Measurements measurements = inputs.isEmpty()
                ? Measurements.NONE
                : Scorer.within(options.scope(), TimingOptions.read(inputs, reading, console));
        options = options.withScope(profile.narrow(options.scope(), console));
        Tuning tuning;
        try (Progress bar = new Progress(console)) {
            Collsim collsim = Collsim.of(configuration);
            tuning =
                    old == null ? collsim.tune(measurements, options, bar) : collsim.update(measurements, options, bar);
        }
        Path file = output.file();
        Path hanFile = write(tuning, file, console);
        tuning.notes().forEach(console::note);
        TuningReport report = new TuningReport(tuning, file, hanFile);
        output.writeSummary(console, json ? report::json : report::text);
        return FINE;
    }

    /** Writes all files or none, and removes a han file of an earlier run. Returns where han's rules went. */
    private @Nullable Path write(Tuning tuning, @Nullable Path file, Console console) throws IOException {
        Path beside = file == null || old != null || Destination.of(file).isStream() ? null : Path.of(file + ".han");
        Path hanFile = tuning.hanText().isEmpty() ? null : hanOutput != null ? hanOutput : beside;
        Map<Path, Producer<OutputStream>> files = new LinkedHashMap<>();
        List<String> notes = new ArrayList<>();
        List<Path> stale = new ArrayList<>();
        for (Path path : Stream.of(file, hanOutput, beside)
                .filter(Objects::nonNull)
                .filter(each ->
                        Files.isRegularFile(each) && !Destination.of(each).isStream())
                .toList()) {
            RuleText text = read(path);
            boolean replaced = path.equals(file)
                    || (hanFile != null && Destination.of(path).equals(Destination.of(hanFile)));
            if (Checksum.matches(text)) {
                if (!replaced && old == null) {
                    stale.add(path);
                    notes.add("removed " + path + ", which belonged to the earlier rules");
                }
            } else if (old == null
                    && (Checksum.isIn(text) || (!replaced && text.latin1().startsWith(Tuning.HAN_FILE_START)))) {
                throw new InputException(
                        path
                                + " may have been edited since tune wrote it, so nothing is written; move it away, or choose another name");
            } else if (replaced && path.equals(beside) && hanOutput == null) {
                throw new InputException("han's rules would replace " + path
                        + ", which tune did not write; name a file with --han-output");
            } else if (replaced && text.length() > 0 && !text.toString().equals(tuning.text())) {
                Path copy = Path.of(path + "." + Checksum.of(text) + ".bak");
                files.put(copy, out -> out.write(text.bytes()));
                notes.add("what " + path + " held before is now in " + copy);
            }
        }
        if (hanFile != null) {
            files.put(
                    hanFile,
                    out -> out.write(tuning.configuration()
                            .hanRules()
                            .orElseThrow()
                            .text()
                            .bytes()));
        }
        if (file != null) {
            // A site's comments need not be UTF-8.
            files.put(
                    file,
                    out -> out.write(
                            tuning.configuration().rules().orElseThrow().text().bytes()));
        }
        AtomicFile.writeTogether(files);
        for (Path path : stale) {
            Files.deleteIfExists(path);
        }
        if (file == null) {
            console.out().write(tuning.text());
        }
        notes.forEach(console::note);
        return hanFile;
    }

    /** Not through {@code InputFiles}, which would make it an input that must not be replaced. */
    private static RuleText read(Path file) {
        try {
            return RuleText.of(file.toString(), Files.readAllBytes(file));
        } catch (IOException e) {
            throw InputException.of(file, e);
        }
    }

    private TuneOptions options(ReadOptions reading) {
        TuneOptions options = TuneOptions.SAFE.withMaxRules(maxRules).withAssumed(assume.assumed());
        options = ranks.isEmpty() ? options : options.withRanks(NumberList.ranks(String.join(",", ranks)));
        options = reading.metric() == null ? options : options.withMetric(reading.metric());
        for (var filter : reading.only().entrySet()) {
            if (filter.getKey().equals("collective")) {
                options = options.withCollectives(
                        filter.getValue().stream().map(Collective::parse).collect(toSet()));
            } else if (inputs.isEmpty()) {
                throw new InputException("--only " + filter.getKey()
                        + " filters timings, and there are none; a simulation takes --collective, --ranks and --ppn");
            }
        }
        options = options.withScope(collectives.narrow(options.scope()).withBuffers(buffers.kind()));
        options = machine == null ? options : options.withMachine(MachineFile.find(machine));
        return price == null ? options : options.withPrice(price);
    }
}
