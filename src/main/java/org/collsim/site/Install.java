package org.collsim.site;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.source.ParameterFile;

/** An installed Open MPI, as its {@code ompi_info} describes it. No other program of it is run. */
public record Install(Path program) {
    private static final int TIMEOUT_SECONDS = 30;
    private static final Pattern FOLDER_OF_FILES = Pattern.compile("(?m)^path:sysconfdir:(.+)$");

    /** The one whose {@code bin} is in that folder. */
    public static Install at(Path prefix) {
        Path program = prefix.resolve("bin/ompi_info");
        if (!Files.isExecutable(program)) {
            throw new InputException(prefix + " is not an install of Open MPI: it has no bin/ompi_info");
        }
        return new Install(program);
    }

    /** The first on a search path. */
    public static Optional<Install> on(String searchPath) {
        return Stream.of(searchPath.split(File.pathSeparator, -1))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> new File(folder, "ompi_info"))
                .filter(File::canExecute)
                .findFirst()
                .map(program -> new Install(program.toPath()));
    }

    public Path prefix() {
        return program.resolveSibling("..").normalize();
    }

    Optional<String> version() {
        return Pattern.compile("\\d+\\.\\d+\\.\\d+")
                .matcher(ask("--version"))
                .results()
                .findFirst()
                .map(MatchResult::group);
    }

    /** Its release, components and defaults, and then those of the system's, the user's and the override file that exist. */
    List<ParameterFile> files(String home) {
        String shown = ask("--all", "--parsable");
        Optional<ParameterFile> dump = ParameterFile.dump(program.toString(), shown);
        Optional<String> version = dump.flatMap(ParameterFile::version).or(this::version);
        if (version.isEmpty()) {
            throw new InputException(
                    program + " does not run here; give its output from a node where it does with --params");
        }
        // What it shows as set comes from the files, which are read for their lines and for what they override.
        List<Setting> defaults = dump.stream()
                .flatMap(file -> file.settings().stream())
                .filter(setting -> !setting.isExplicit() && setting.name().matches("coll[_ ].*|(btl|pml) .*"))
                .map(setting -> Setting.of(setting.name(), setting.value(), setting.source()))
                .toList();
        List<ParameterFile> files =
                new ArrayList<>(List.of(new ParameterFile(program.toString(), defaults, version, 0, List.of())));
        Matcher named = FOLDER_OF_FILES.matcher(shown);
        Path etc = named.find() ? Path.of(named.group(1)) : prefix().resolve("etc");
        Stream.of(
                        etc.resolve("openmpi-mca-params.conf"),
                        Path.of(home, ".openmpi/mca-params.conf"),
                        etc.resolve("openmpi-mca-params-override.conf"))
                .filter(Files::isRegularFile)
                .map(ParameterFile::read)
                .filter(file -> !file.settings().isEmpty() || !file.caveats().isEmpty())
                .forEach(files::add);
        return files;
    }

    /** What it prints, or nothing if it fails to run or to end. */
    private String ask(String... options) {
        try {
            Path answer = Files.createTempFile("collsim", ".txt");
            try {
                ProcessBuilder builder = new ProcessBuilder(ArrayUtils.insert(0, options, program.toString()));
                builder.environment().keySet().removeIf(name -> name.startsWith(Parameters.ENVIRONMENT_PREFIX));
                Process process = builder.redirectError(ProcessBuilder.Redirect.DISCARD)
                        .redirectOutput(answer.toFile())
                        .start();
                boolean ended = process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS);
                process.destroyForcibly();
                return ended ? InputFiles.text(answer) : "";
            } finally {
                Files.delete(answer);
            }
        } catch (IOException e) {
            return "";
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return "";
        }
    }
}
