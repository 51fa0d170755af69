package org.collsim.cli.command;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.check.Code;
import org.collsim.check.Fix;
import org.collsim.check.launch.LaunchCheck;
import org.collsim.check.map.Scope;
import org.collsim.check.search.Checker;
import org.collsim.check.search.Fixer;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.AssumeOption;
import org.collsim.cli.option.BuffersOption;
import org.collsim.cli.option.CommandAfterDashes;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.cli.option.ProfileOption;
import org.collsim.io.InputException;
import org.collsim.io.files.AtomicFile;
import org.collsim.io.files.AtomicFile.Producer;
import org.collsim.profile.Profile;
import org.collsim.release.Release;
import org.collsim.report.CheckRun;
import org.collsim.report.CheckRun.CheckedLaunch;
import org.collsim.report.FindingsJson;
import org.collsim.report.FindingsSarif;
import org.collsim.report.FindingsText;
import org.collsim.report.TextPage;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.site.Launch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        header = "Find where rule files and parameters fail, with a call that proves it.",
        description = {
            "Covers all ranks and sizes. --ompi may list several releases.",
            "With no file and no parameters, it checks the install on the PATH.",
            "After --, a launch is checked under this shell's environment. It is not run.",
            "Exits with 1 on an error: the file is dropped or never consulted, or a common call fails."
        },
        footer = {
            "",
            "Example:",
            "  collsim check site.rules --ompi 4.1,5.0",
            "  collsim check --params job.sh",
            "  collsim check -- srun ./app",
            "  collsim check site.rules --fix -o fixed.rules"
        })
final class CheckCommand implements Subcommand {
    @Parameters(paramLabel = "FILE", description = "Rule files; none, to check parameters and the file that they name.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--strict", description = "Exit with 1 on a warning too.")
    private boolean strict;

    @Option(names = "--all", description = "List every finding in full, also those about rare calls.")
    private boolean all;

    @Option(names = "--max-ranks", paramLabel = "N", description = "Leave larger communicators out.")
    private int maxRanks = Integer.MAX_VALUE;

    @Mixin
    private AssumeOption assume;

    @Mixin
    private ProfileOption profile;

    @Mixin
    private BuffersOption buffers;

    @Option(names = "--against", paramLabel = "OLD", description = "Report only what is new since this rule file.")
    private @Nullable Path older;

    @Option(
            names = "--ignore",
            paramLabel = "CODE",
            split = ",",
            description = "Findings not to report, as '# collsim: ignore=CODE' in the file does.")
    private List<String> ignored = new ArrayList<>();

    @Option(names = "--fix", description = "Show how to fix what has one clear meaning; -o names the fixed file.")
    private boolean fix;

    @Option(
            names = "--per-rank-sizes",
            description =
                    "With --fix: also turn thresholds that were meant per rank into the totals that tuned looks up.")
    private boolean perRankSizes;

    @Option(names = "--explain", paramLabel = "CODE", description = "Describe a kind of finding, or all of them.")
    private @Nullable String explained;

    @Mixin
    private ConfigurationOptions configuration;

    @Mixin
    private OutputOptions output;

    @Mixin
    private CommandAfterDashes command;

    private boolean unfolds;

    /** @param ruleFile the one given outright */
    private record Examined(
            int number, Launch launch, @Nullable RuleText ruleFile, Configuration configuration) {}

    @Override
    public int run(Console console) throws IOException {
        String format = output.format("text", "json", "sarif");
        if (explained != null) {
            List<Code> codes = explained.equals("all") ? List.of(Code.values()) : List.of(Code.parse(explained));
            output.write(
                    console,
                    out -> out.write(codes.stream().map(FindingsText::explain).collect(joining("\n"))));
            return FINE;
        }
        if (perRankSizes && !fix) {
            throw new InputException("--per-rank-sizes goes with --fix");
        }
        CheckOptions options = options(console);
        if (options.scope().profiled().size() > Profile.ROWS_TRIED_IN_EVERY_WAY) {
            console.note(
                    "every row of the profile is checked as it is; after the first " + Profile.ROWS_TRIED_IN_EVERY_WAY
                            + ", only one row of each sort is also tried with unusual arguments and on other layouts");
        }
        unfolds = all || strict || options.scope().profile().isPresent();
        List<Examined> subjects = subjects(console);
        if (fix) {
            return fix(console, subjects, options, format);
        }
        CheckRun run = check(subjects, options);
        output.write(console, out -> write(out, format, output.colour(console), run, List.of()));
        return status(run);
    }

    @Override
    public Optional<Path> rewrites(Console console) {
        useInstallIfBare(console);
        return !fix || explained != null
                ? Optional.empty()
                : files.stream()
                        .findFirst()
                        .or(() -> Optional.ofNullable(configuration.rules()))
                        .or(() -> Optional.ofNullable(configuration.hanRules()))
                        .or(() -> configuration.namedRules(console).stream().findFirst());
    }

    /** False if there is nothing to check. */
    private boolean useInstallIfBare(Console console) {
        if (command.isGiven()) {
            files = command.without(files);
            configuration.useCommand(command.words(), console);
            return true;
        }
        boolean bare = files.isEmpty()
                && configuration.rules() == null
                && configuration.hanRules() == null
                && !configuration.hasParameters();
        return !bare || configuration.useInstallOnPath(console);
    }

    private List<Examined> subjects(Console console) {
        if (!useInstallIfBare(console)) {
            throw new InputException(
                    "no ompi_info is on the PATH; name a rule file to check, or give --prefix, --params or --mca");
        }
        List<RuleText> texts = Stream.concat(files.stream(), Stream.ofNullable(configuration.rules()))
                .map(RuleText::read)
                .toList();
        Map<Integer, Launch> launches = configuration.launches(console);
        List<Examined> subjects = new ArrayList<>();
        for (int i = 0; i < Math.max(1, texts.size()); i++) {
            RuleText text = texts.isEmpty() ? null : texts.get(i);
            launches.forEach((number, launch) -> {
                for (Release release : configuration.releases(console, launch)) {
                    subjects.add(new Examined(
                            number,
                            launch,
                            text,
                            configuration.configuration(launch, launch.sources().parameters(release), text)));
                }
            });
        }
        subjects.getFirst().launch.sources().noteOddFiles(console::note);
        return subjects;
    }

    private int fix(Console console, List<Examined> subjects, CheckOptions options, String format) throws IOException {
        Examined first = subjects.getFirst();
        Configuration subject = first.configuration;
        // The file that is given outright goes before one that parameters name, and tuned's before han's.
        boolean ofHan = subject.rules().isEmpty() || configuration.hanRules() != null;
        boolean both = configuration.hanRules() != null && (!files.isEmpty() || configuration.rules() != null);
        if (subjects.size() > 1 || both) {
            throw new InputException("--fix takes one rule file, one launch and one release");
        }
        Fix result = Fixer.fix(subject, ofHan, perRankSizes, options.scope());
        RuleText before = result.before();
        RuleText after = result.after();
        boolean changed = result.changesAnything();
        Path target = output.file();
        Configuration reported = subject;
        result.breakages().forEach(each -> console.note("the fix puts rules in force with which " + each));
        if (target != null) {
            if (Files.exists(target)
                    && Files.isSameFile(target, Path.of(before.name()))
                    && !result.breakages().isEmpty()
                    && !Checker.check(result.configuration(), options).passes(false)) {
                throw new InputException(
                        target
                                + " is not replaced, because common calls that work today would then fail; write the fix to another file, and correct its errors first");
            }
            AtomicFile.writeBytes(target, out -> out.write(after.bytes()));
            RuleText written = RuleText.of(target.toString(), after.bytes());
            reported = ofHan ? subject.withHanRules(written) : subject.withRules(written);
        }
        CheckRun run = check(
                List.of(new Examined(
                        first.number,
                        first.launch,
                        reported.rules().map(RuleFile::text).orElse(null),
                        reported)),
                options);
        List<String> diff =
                changed ? Fixer.diff(before, after, target == null ? before.name() : target.toString()) : List.of();
        Producer<Writer> report = out -> write(out, format, console.colour(), run, diff);
        if (target == null) {
            report.writeTo(console.out());
        } else {
            output.writeSummary(console, report);
        }
        console.out().flush();
        console.note(
                !changed
                        ? "there is nothing that --fix can fix without guessing"
                                + (target == null ? "" : "; " + target + " is a copy")
                        : target == null ? "nothing was written; name the fixed file with -o" : "wrote " + target);
        return status(run);
    }

    private CheckRun check(List<Examined> subjects, CheckOptions options) {
        RuleText old = older == null ? null : RuleText.read(older);
        List<CheckResult> results = LaunchCheck.qualify(
                subjects.stream().map(Examined::launch).toList(),
                subjects.stream()
                        .map(each -> LaunchCheck.check(
                                each.launch,
                                each.configuration,
                                old == null ? options : options.against(withInstead(each.configuration, old))))
                        .toList());
        List<CheckedLaunch> checked = new ArrayList<>();
        for (Examined each : subjects) {
            Configuration now = each.configuration;
            boolean ofScript = !each.launch.place().isEmpty();
            List<String> words = configuration.words(each.number);
            checked.add(new CheckedLaunch(
                    results.get(checked.size()),
                    command.isGiven()
                            ? CheckRun.withSettings(now)
                            : ofScript && each.ruleFile == null ? words : CheckRun.withRules(now, words),
                    each.launch,
                    each.number,
                    (configuration.hasInstall() || ofScript) && (subjects.size() == 1 || all)));
        }
        return new CheckRun(checked, options.scope());
    }

    /** The old file stands for han's if that is the only one, or if its name says so. */
    private static Configuration withInstead(Configuration now, RuleText old) {
        boolean ofHan = now.hanRules().isPresent()
                && (now.rules().isEmpty() || old.name().endsWith(".han"));
        return (ofHan ? now.withHanRules(old) : now.withRules(old)).withParameters(now.parameters());
    }

    private void write(Writer out, String format, boolean colour, CheckRun run, List<String> diff) throws IOException {
        switch (format) {
            case "json" -> FindingsJson.write(out, run, diff);
            case "sarif" -> FindingsSarif.write(out, run);
            default -> TextPage.fill(out, page -> new FindingsText(page, colour, !unfolds, !all).write(run, diff));
        }
    }

    private int status(CheckRun run) {
        return run.results().stream().allMatch(result -> result.passes(strict)) ? FINE : FAILS;
    }

    private CheckOptions options(Console console) {
        Set<Code> codes = ignored.stream().map(Code::parse).collect(toSet());
        Scope scope = Scope.ALL.assuming(assume.assumed()).withBuffers(buffers.kind());
        return new CheckOptions(
                profile.narrow(
                        new CheckOptions(scope, codes).withMaxRanks(maxRanks).scope(), console),
                codes);
    }

    @Override
    public String formats() {
        return "text (the default), json or sarif.";
    }
}
