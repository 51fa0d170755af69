package org.collsim.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.file.PathUtils;
import org.collsim.cli.command.Subcommand;
import org.collsim.cli.console.Console;

/** Run once by the launcher: uses each command a little, so that the JVM can archive the classes that they load. */
public final class ClassArchiveWarmup {
    private static final String RULES = """
            5
            6 1
            2 1
            0 5 0 0
            7 1
            2 2
            0 6 0 0
            64 3 0 16
            2 1
            2 2
            0 3 0 0
            4k 4 0 0 # ring
            3 1
            8 1
            0 5 0 0
            15 1
            2 2
            0 2 0 0
            64 1 0 0
            """;
    private static final String CALLS = """
            collective\tcomm_size\tcount\ttype_size\tcommutative\troot\tsettings
            bcast\t4\t10\t4\t1\t0\t-
            """;
    private static final String OSU_LOG = """
            # OSU MPI Broadcast Latency Test v7.4
            # Size Avg Latency(us)
            1 8.00
            """;
    private static final String JOB = """
            #!/bin/bash
            #SBATCH --nodes=2 --ntasks-per-node=2
            export OMPI_MCA_coll_tuned_use_dynamic_rules=1
            for id in 1 5; do mpirun --mca coll_tuned_bcast_algorithm "$id" ./program; done
            """;
    private static final String CALL = " --collective allreduce --np 6 --bytes 8KiB";

    private static final List<String> COMMANDS = List.of(
            "explain --rules @rules --params @params --ppn 8" + CALL,
            "explain --format json" + CALL,
            "explain --rules @rules" + CALL,
            "explain --han-rules @han --layout aabbcc" + CALL,
            "check @rules --han-rules @han --ppn 3",
            "check @rules",
            "check --params @job.sh",
            "check @rules --format json",
            "check @rules --fix -o @out",
            "map --rules @rules",
            "diff @rules --to 4.1",
            "convert @rules --to 6.0 -o @out",
            "decide --rules @rules",
            "trace" + CALL,
            "trace --batch",
            "simulate" + CALL,
            "simulate --algorithm ring --format json" + CALL,
            "simulate --ppn 3" + CALL,
            "plan --np 4 --ppn 2 --collective bcast --max-bytes 64",
            "tune @timings.csv.gz @logs -o @tuned",
            "score @rules @timings.csv.gz",
            "deploy @tuned -o @folder",
            "report --rules @rules -o @out");

    private ClassArchiveWarmup() {}

    public static void main(String[] args) throws IOException {
        run();
        // As a command does, since that loads the logging classes.
        System.exit(0);
    }

    /** Returns the commands that were refused, which rehearse too little. */
    static List<String> run() throws IOException {
        Path folder = Files.createTempDirectory("collsim");
        try {
            Files.writeString(folder.resolve("rules"), RULES);
            Files.writeString(folder.resolve("han"), "1 bcast 1 2 1 1 2 0 han @simple 64 tuned\n");
            Files.writeString(folder.resolve("job.sh"), JOB);
            Files.writeString(folder.resolve("params"), "coll_tuned_bcast_algorithm = binomial\n");
            try (OutputStream packed = new GZIPOutputStream(Files.newOutputStream(folder.resolve("timings.csv.gz")))) {
                packed.write(timings().getBytes(UTF_8));
            }
            Path logs = Files.createDirectories(folder.resolve("logs/bcast"));
            Files.writeString(logs.resolve("6_4ranks_run0.out"), OSU_LOG);
            List<String> refused = new ArrayList<>();
            for (String command : COMMANDS) {
                String[] words = Stream.of((command + " --ompi 5.0").split(" ", -1))
                        .map(word -> word.startsWith("@")
                                ? folder.resolve(word.substring(1)).toString()
                                : word)
                        .toArray(String[]::new);
                Writer nowhere = Writer.nullWriter();
                Console console = new Console(
                        new ByteArrayInputStream(CALLS.getBytes(UTF_8)),
                        nowhere,
                        new PrintWriter(nowhere),
                        Map.of(),
                        false);
                if (Main.run(console, words) == Subcommand.UNUSABLE) {
                    refused.add(command);
                }
            }
            return refused;
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    private static String timings() {
        StringBuilder csv = new StringBuilder("collective,algorithm,ranks,osu_bytes,run,avg_us\n");
        for (int cell = 0; cell < 2 * 2 * 4 * 7; cell++) {
            int algorithm = cell % 7;
            int bytes = 1 << (4 * (cell / 7 % 4));
            csv.append("bcast," + algorithm + "," + (4 << (cell / 28 % 2)) + "," + bytes + "," + cell / 56 + ",");
            csv.append(2 + algorithm + bytes / (1 + algorithm)).append('\n');
        }
        return csv.toString();
    }
}
