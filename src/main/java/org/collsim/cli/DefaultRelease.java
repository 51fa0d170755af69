package org.collsim.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.collsim.io.InputException;
import org.collsim.mca.ParameterFile;
import org.collsim.release.Release;

/** The release to model when {@code --ompi} is left out. The user is told which it is. */
final class DefaultRelease {
    private static final int TIMEOUT_SECONDS = 10;

    private DefaultRelease() {}

    static Release find(List<ParameterFile> files, Console console) {
        for (ParameterFile file : files) {
            if (file.version().isPresent()) {
                return announce(file.version().get(), "named in " + file.name(), console);
            }
        }
        for (String folder : console.environment().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            File program = new File(folder, "ompi_info");
            Optional<String> version =
                    program.isAbsolute() && !folder.isEmpty() && program.canExecute() ? ask(program) : Optional.empty();
            if (version.isPresent()) {
                return announce(version.get(), "from " + program, console);
            }
        }
        return announce(Release.newest().toString(), "the newest", console);
    }

    private static Release announce(String version, String source, Console console) {
        try {
            Release release = Release.of(version);
            console.note("modelling Open MPI " + release + " (" + source + "); choose another with --ompi");
            return release;
        } catch (InputException e) {
            throw new InputException(e.getMessage() + ". That version is " + source + "; choose one with --ompi");
        }
    }

    private static Optional<String> ask(File program) {
        try {
            Process process = new ProcessBuilder(program.getPath(), "--version")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            if (!process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
                process.destroyForcibly();
                return Optional.empty();
            }
            Matcher version = Pattern.compile("\\d+\\.\\d+\\.\\d+")
                    .matcher(new String(process.getInputStream().readAllBytes(), UTF_8));
            return version.find() ? Optional.of(version.group()) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }
}
