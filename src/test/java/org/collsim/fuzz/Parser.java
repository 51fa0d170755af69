package org.collsim.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.check.CheckResult;
import org.collsim.check.map.Scope;
import org.collsim.check.search.Checker;
import org.collsim.check.search.Fixer;
import org.collsim.cli.Cli;
import org.collsim.datatype.Datatype;
import org.collsim.io.InputException;
import org.collsim.mca.Parameters;
import org.collsim.mca.source.ParameterFile;
import org.collsim.release.Release;
import org.collsim.report.CheckRun;
import org.collsim.report.FindingsText;
import org.collsim.report.TextPage;
import org.collsim.rules.HanFile;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.sim.goal.LogGopsRun;
import org.collsim.sim.goal.Schedule;
import org.collsim.sim.machine.LogGops;
import org.collsim.sim.machine.MachineFile;
import org.collsim.site.Launch;
import org.collsim.site.Launches;
import org.collsim.timings.Measurements;
import org.collsim.timings.ReadOptions;
import org.collsim.transport.provider.Listing;

/** Each parser of users' files, with what uses its result. Any bytes must give a result or an {@link InputException}. */
enum Parser {
    RULES("rules", ".*\\.(rules|json)") {
        @Override
        void parse(byte[] bytes, Path scratch) throws IOException {
            RuleText text = RuleText.of("fuzz", bytes);
            Release release = RELEASES.get(bytes.length % RELEASES.size());
            check(Configuration.of(release).withRules(text));
            RuleText fixed = Fixer.fix(text, release);
            if (!Arrays.equals(Fixer.fix(fixed, release).bytes(), fixed.bytes())) {
                throw new AssertionError("mending twice changes more than mending once");
            }
        }
    },
    HAN_RULES("src/test/resources/recorded/han/rules", ".*\\.han") {
        @Override
        void parse(byte[] bytes, Path scratch) throws IOException {
            RuleText text = RuleText.of("fuzz", bytes);
            Release release = RELEASES.get(bytes.length % RELEASES.size());
            check(Configuration.of(release).withHanRules(text));
            RuleText fixed = Fixer.fixHan(text, release);
            if (!Arrays.equals(text.bytes(), fixed.bytes())
                    && !HanFile.read(fixed, release).loads()) {
                throw new AssertionError("the fixed file does not load");
            }
        }
    },
    PARAMETERS("src/test/resources/fuzz", "parameters.*") {
        @Override
        void parse(byte[] bytes, Path scratch) throws IOException {
            ParameterFile file = ParameterFile.parse("fuzz", new String(bytes, UTF_8));
            check(Configuration.of(Parameters.of(RELEASES.get(bytes.length % RELEASES.size()), file.settings())));
        }
    },
    JOB_SCRIPT("src/test/resources/site", ".*\\.(sh|tune)|certain-scripts.txt") {
        @Override
        void parse(byte[] bytes, Path scratch) throws IOException {
            Path file = Files.write(scratch.resolve("job.sh"), bytes);
            Configuration release = Configuration.of(RELEASES.get(bytes.length % RELEASES.size()));
            List<String> asTuneFile = bytes.length < 100 ? List.of(file.toString()) : List.of();
            for (Launch launch : Launches.read(
                    Optional.empty(), List.of(file), asTuneFile, Map.of(), List.of(), scratch.toString(), List.of())) {
                launch.caveats(release);
            }
        }
    },
    CALLS("src/test/resources/fuzz", "calls.*") {
        @Override
        void parse(byte[] bytes, Path scratch) {
            Cli.runWithInput(
                    new String(bytes, UTF_8),
                    bytes.length % 2 == 0 ? "decide --ompi 5.0" : "transport --batch --ompi 5.0");
        }
    },
    DATATYPE("src/test/resources/fuzz", "datatype.*") {
        @Override
        void parse(byte[] bytes, Path scratch) {
            Datatype.parse(new String(bytes, UTF_8)).times(3);
        }
    },
    LISTING("docs/examples", "fi_info.*") {
        @Override
        void parse(byte[] bytes, Path scratch) {
            Listing.parse("fuzz", new String(bytes, UTF_8));
        }
    },
    MACHINE("src/main/resources", ".*\\.json") {
        @Override
        void parse(byte[] bytes, Path scratch) {
            MachineFile.parse("fuzz", new String(bytes, UTF_8));
        }
    },
    GOAL("src/test/resources/recorded/loggops", ".*\\.goal") {
        @Override
        void parse(byte[] bytes, Path scratch) throws IOException {
            LogGopsRun.run(Schedule.read(Files.write(scratch.resolve("fuzz.goal"), bytes)), LogGops.DEFAULT);
        }
    },
    TIMINGS("src/test/resources/fuzz", "timings.*") {
        @Override
        void parse(byte[] bytes, Path scratch) throws IOException {
            Path file = Files.write(
                    Files.createDirectories(scratch.resolve("bcast")).resolve("1_4ranks_run0.out"), bytes);
            Measurements.read(List.of(file), ReadOptions.of(Release.newest()));
        }
    };

    private static final List<Release> RELEASES =
            Stream.of("1.3.4", "3.1", "4.1.6", "5.0", "6.0").map(Release::of).toList();

    private final Path seedFolder;
    private final String seedNames;

    Parser(String seedFolder, String seedNames) {
        this.seedFolder = Path.of(seedFolder);
        this.seedNames = seedNames;
    }

    abstract void parse(byte[] bytes, Path scratch) throws IOException;

    /** Good inputs to start from. */
    List<Path> seeds() throws IOException {
        try (Stream<Path> files = Files.walk(seedFolder)) {
            return files.filter(file -> file.getFileName().toString().matches(seedNames))
                    .sorted()
                    .toList();
        }
    }

    private static void check(Configuration configuration) throws IOException {
        CheckResult result = Checker.check(configuration);
        Launch launch = Launches.read(Optional.empty(), List.of(), List.of(), Map.of(), List.of(), "", List.of())
                .get(0);
        new FindingsText(new TextPage(Writer.nullWriter()), false, false, false)
                .write(
                        new CheckRun(
                                List.of(new CheckRun.CheckedLaunch(result, List.of(), launch, 1, false)), Scope.ALL),
                        List.of());
    }
}
