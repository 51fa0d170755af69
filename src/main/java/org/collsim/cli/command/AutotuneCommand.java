package org.collsim.cli.command;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.collsim.Collsim;
import org.collsim.autotune.AutotuneOptions;
import org.collsim.autotune.AutotuneResult;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.AssumeOption;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.io.InputException;
import org.collsim.report.AutotuneReport;
import org.collsim.site.LaunchLine;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "autotune",
        header = "Tune Open MPI for a program, measure the gain, and write the files to install.",
        description = {
            "Run it in an allocation. It runs the command after -- up to 21 times. With --np instead, it tunes the machine.",
            "After an interruption, the same command resumes. The exit status is 0 also if the answer is to keep the defaults."
        },
        footer = {
            "",
            "Examples:",
            "  collsim autotune -o tuning -- mpirun -np 64 ./app",
            "  collsim autotune -o tuning --np 64"
        })
final class AutotuneCommand implements Subcommand {
    @Parameters(paramLabel = "COMMAND", description = "After --, the program's usual launch with mpirun or srun.")
    private List<String> command = new ArrayList<>();

    @Option(names = "--minutes", paramLabel = "N", description = "The time limit (default: 30).")
    private double minutes = 30;

    @Option(
            names = {"--np", "-np"},
            paramLabel = "N",
            description =
                    "Tune the machine on up to N ranks. The variable MPIRUN can name the launcher and its options.")
    private @Nullable Integer ranks;

    @Mixin
    private AssumeOption assume;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        boolean json = output.json();
        if (command.isEmpty() == (ranks == null) || !(minutes > 0 && minutes < 1e6)) {
            throw new InputException(
                    "give either a command, as in -- mpirun -np 64 ./app, or --np; and --minutes above 0");
        } else if (ranks == null && !assume.assumed().isEmpty()) {
            throw new InputException("--assume goes with --np; with a program, its profile shows what may be assumed");
        }
        List<String> words = ranks == null
                ? command
                : List.of(
                        (console.environment().getOrDefault("MPIRUN", "mpirun").strip() + " -n " + ranks + " true")
                                .split("\\s+"));
        int program = LaunchLine.programIndex(words);
        ConfigurationOptions settings = new ConfigurationOptions();
        settings.useCommand(words, console);
        if (!settings.hasInstall()) {
            throw new InputException(
                    "no Open MPI is on the PATH; load its module, so that ompi_info and mpicc are found");
        }
        // The notes of the options suggest ones that this command does not have.
        Console quiet = new Console(console.in(), console.out(), console.err(), console.environment(), false);
        AutotuneResult result = Collsim.of(settings.configuration(quiet))
                .autotune(
                        new AutotuneOptions(
                                words.subList(0, program),
                                ranks == null ? words.subList(program, words.size()) : List.of(),
                                assume.assumed(),
                                console.environment(),
                                output.folder(),
                                Duration.ofMillis((long) (minutes * 60_000))),
                        console::tell);
        new AutotuneReport(result, output.folder()).write(console.out(), json);
        return FINE;
    }
}
