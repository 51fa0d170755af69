package org.collsim.autotune;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;

/** Starts the commands of one autotune run within its time limit, each with a log in the work folder. */
final class Jobs {
    private static final int TIMED_OUT = 124;
    private static final int LINES_SHOWN = 8;

    /** Puts collsim's variables in front of a program on each rank, which works under mpirun and srun alike. */
    private static final String WRAPPER =
            "PATH=$PATH:. LD_LIBRARY_PATH=${COLLSIM_PRELOAD:+$COLLSIM_WORK:}$LD_LIBRARY_PATH LD_PRELOAD=\"$COLLSIM_PRELOAD $LD_PRELOAD\" exec \"$@\"";

    final Path work;
    private final AutotuneOptions options;
    private final Instant deadline;

    /** @param failure what went wrong, as the end of a sentence; empty if nothing did */
    record Finished(double seconds, String failure, Path log) {
        List<String> lines() throws IOException {
            return new String(Files.readAllBytes(log), UTF_8).lines().toList();
        }

        /** Stops with the end of the log if the command failed. */
        Finished require(String subject) throws IOException {
            if (!failure.isEmpty()) {
                List<String> lines =
                        lines().stream().filter(line -> line.matches(".*\\w.*")).toList();
                throw new InputException(subject + " " + failure
                        + ". What is finished is kept, so the same command resumes here. " + log
                        + (lines.isEmpty()
                                ? " is empty"
                                : " begins: "
                                        + StringUtils.abbreviate(
                                                String.join(" ", lines.subList(0, Math.min(lines.size(), LINES_SHOWN))),
                                                600)));
            }
            return this;
        }
    }

    Jobs(AutotuneOptions options) throws IOException {
        this.options = options;
        deadline = Instant.now().plus(options.timeLimit());
        work = Files.createDirectories(options.folder().toAbsolutePath().resolve("work"));
    }

    double secondsLeft() {
        return Duration.between(Instant.now(), deadline).toMillis() / 1e3;
    }

    /** Runs a bash script, which finds the user's launcher in {@code LAUNCH}. */
    Finished script(String name, String text, double limitSeconds) throws IOException {
        Path script = Files.writeString(work.resolve(name + ".sh"), text);
        return run(
                name,
                List.of("env", "LAUNCH=" + Words.shellWords(options.launcher()), "RESULTS=", "bash", script.toString()),
                limitSeconds);
    }

    /** Runs a program under the user's launcher, with more variables. */
    Finished launch(String name, Map<String, String> variables, List<String> program, double limitSeconds)
            throws IOException {
        List<String> command = new ArrayList<>(options.launcher());
        command.add("env");
        variables.forEach((variable, value) -> command.add(variable + "=" + value));
        command.addAll(List.of("COLLSIM_WORK=" + work, "sh", "-c", WRAPPER, "sh"));
        command.addAll(program);
        return run(name, command, limitSeconds);
    }

    private Finished run(String name, List<String> command, double limitSeconds) throws IOException {
        long limit = (long) Math.max(1, Math.min(limitSeconds, secondsLeft()));
        Path log = work.resolve(name + ".log");
        // A file on standard input can be read anew by every run.
        File input = new File("/dev/stdin");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of("timeout", "-k", "5", "" + limit), command.stream())
                                .toList())
                .redirectInput(input.isFile() ? input : new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().clear();
        builder.environment().putAll(options.environment());
        long start = System.nanoTime();
        Process process = builder.start();
        Thread stopper = new Thread(process::destroy);
        Runtime.getRuntime().addShutdownHook(stopper);
        int status = process.onExit().join().exitValue();
        double seconds = (System.nanoTime() - start) / 1e9;
        try {
            Runtime.getRuntime().removeShutdownHook(stopper);
        } catch (IllegalStateException shuttingDown) {
            throw new InputException("interrupted; the same command resumes here");
        }
        return new Finished(
                seconds,
                status == 0
                        ? ""
                        : status == TIMED_OUT || seconds >= limit
                                ? "did not end within " + limit + " s; it hangs, or needs more --minutes"
                                : "failed with exit status " + status,
                log);
    }
}
