package org.collsim.datatype;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.collsim.cli.Cli;

/** Runs the programs of the install at {@code COLLSIM_OMPI_PREFIX} on this machine, each under a time limit. */
public record RealInstall(Path scratch) {
    /** What a program printed, and its exit status. */
    public record Run(int status, String out, String err) {}

    public static String tool(String name) {
        return Path.of(System.getenv("COLLSIM_OMPI_PREFIX"), "bin", name).toString();
    }

    /** Starts ranks on this machine, over shared memory. */
    public static String mpirun() {
        return tool("mpirun") + " --allow-run-as-root --oversubscribe --mca btl self,vader --mca mpi_yield_when_idle 1";
    }

    /** Runs a command line that must succeed, and returns what it printed. */
    public String succeed(String commandLine) throws IOException, InterruptedException {
        Run run = run("", Cli.split(commandLine));
        assertThat(run.status()).as(run.err()).isZero();
        return run.out();
    }

    /** Builds {@code benchmarks/mpi_pack.c}. With no input it only starts and stops MPI. */
    public String buildPacker() throws IOException, InterruptedException {
        String program = scratch.resolve("mpi_pack").toString();
        Run build = run("", "env", "OMPI_CC=cc", tool("mpicc"), "-o", program, "benchmarks/mpi_pack.c");
        assertThat(build.status()).as(build.err()).isZero();
        return program;
    }

    /** What the real library selects for a table of calls, in the columns of {@code decide}. */
    public Run decide(String calls, Path rules) throws IOException, InterruptedException {
        String prefix = System.getenv("COLLSIM_OMPI_PREFIX");
        return run(calls, "python3", "src/test/probe/probe", "decide", "--prefix", prefix, "--rules", rules.toString());
    }

    public Run run(String input, String... command) throws IOException, InterruptedException {
        Path out = scratch.resolve("out");
        Path err = scratch.resolve("err");
        List<String> limited = new ArrayList<>(List.of("timeout", "--kill-after=5", "30"));
        limited.addAll(List.of(command));
        int status = new ProcessBuilder(limited)
                .redirectInput(Files.writeString(scratch.resolve("in"), input).toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start()
                .waitFor();
        return new Run(status, Files.readString(out), new String(Files.readAllBytes(err), UTF_8));
    }
}
