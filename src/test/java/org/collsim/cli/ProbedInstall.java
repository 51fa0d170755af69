package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.collsim.release.Release;

/** A real Open MPI, asked through the probe. The folder takes the input and output of each run. */
record ProbedInstall(String prefix, Path folder) {
    Release release() throws IOException, InterruptedException {
        return Release.of(run("", List.of(prefix + "/bin/ompi_info", "--version"))
                .replaceFirst("(?s).*?(\\d+\\.\\d+\\.\\d+).*", "$1"));
    }

    String trace(String cases, String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("python3", "src/test/probe/probe", "trace", "--prefix", prefix));
        command.addAll(List.of(options));
        return run(cases, command);
    }

    private String run(String input, List<String> command) throws IOException, InterruptedException {
        Path out = folder.resolve("out");
        Process process = new ProcessBuilder(command)
                .redirectInput(Files.writeString(folder.resolve("in"), input).toFile())
                .redirectOutput(out.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES)).isTrue();
            assertThat(process.exitValue()).isZero();
        } finally {
            process.destroy();
        }
        return Files.readString(out);
    }
}
