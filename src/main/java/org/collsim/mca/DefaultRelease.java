package org.collsim.mca;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.collsim.io.InputException;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;

/** The release to model when the user names none. */
final class DefaultRelease {
    private static final int TIMEOUT_SECONDS = 10;

    private DefaultRelease() {}

    static Release find(List<ParameterFile> files, String searchPath, Consumer<String> notes) {
        for (ParameterFile file : files) {
            if (file.version().isPresent()) {
                return announce(file.version().get(), "named in " + file.name(), notes);
            }
        }
        // ORTE was replaced in 5.0, so a dump that shows its parameters is older, whatever is installed here.
        boolean older = files.stream()
                .flatMap(file -> file.settings().stream())
                .anyMatch(setting -> setting.source() == Setting.Source.DEFAULT
                        && setting.name().startsWith("orte_"));
        for (String folder : searchPath.split(File.pathSeparator, -1)) {
            File program = new File(folder, "ompi_info");
            Optional<String> version =
                    !older && !folder.isEmpty() && program.canExecute() ? ask(program) : Optional.empty();
            if (version.isPresent()) {
                return announce(version.get(), "from " + program, notes);
            }
        }
        return older
                ? announce(newestThatFits(files).toString(), "the newest that fits the dump", notes)
                : announce(Release.newest().toString(), "the newest", notes);
    }

    /** Of the releases with ORTE, the newest whose tuned parameters are closest to those that the dumps list. */
    private static Release newestThatFits(List<ParameterFile> files) {
        Set<String> listed = files.stream()
                .flatMap(file -> file.settings().stream())
                .map(Setting::name)
                .filter(name -> name.startsWith(TunedParameters.PREFIX))
                .collect(Collectors.toSet());
        Release best = Release.newest();
        long fewest = Long.MAX_VALUE;
        for (Release release : Release.all()) {
            List<String> names = TunedParameters.names(release);
            long misfits = listed.isEmpty()
                    ? 0
                    : names.size()
                            + listed.size()
                            - 2 * names.stream().filter(listed::contains).count();
            if (!release.has(SelectionTrait.PRRTE_LAUNCHER) && misfits <= fewest) {
                best = release;
                fewest = misfits;
            }
        }
        return best;
    }

    private static Release announce(String version, String source, Consumer<String> notes) {
        try {
            Release release = Release.of(version);
            notes.accept("modelling Open MPI " + release + " (" + source + "); choose another with --ompi");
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
