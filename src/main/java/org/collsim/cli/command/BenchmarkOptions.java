package org.collsim.cli.command;

import org.collsim.plan.Suite;
import picocli.CommandLine.Option;

/** The options that say which benchmark a job runs. */
final class BenchmarkOptions {
    @Option(
            names = "--benchmark",
            paramLabel = "SUITE",
            description = "osu, imb or builtin. Default: OSU where it is installed, and else the built-in benchmark.")
    Suite suite = Suite.OSU;

    @Option(names = "--programs", paramLabel = "FOLDER", description = "Where the benchmark is (default: the PATH).")
    String programs = "";
}
