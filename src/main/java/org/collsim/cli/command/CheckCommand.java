package org.collsim.cli.command;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.collsim.Collsim;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.check.Code;
import org.collsim.check.Fixer;
import org.collsim.check.map.Scope;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.AssumeOption;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.io.AtomicFile;
import org.collsim.io.InputException;
import org.collsim.release.Release;
import org.collsim.report.CheckRun;
import org.collsim.report.FindingsJson;
import org.collsim.report.FindingsSarif;
import org.collsim.report.FindingsText;
import org.collsim.rules.HanFile;
import org.collsim.rules.Rejection;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        header = "Find where rule files and parameters fail, with a call that proves it.",
        description = {
            "Covers all ranks and sizes. --ompi may list several releases, and --format may also be sarif.",
            "Exits with 1 on an error: the file is dropped or never consulted, or a plain call fails."
        },
        footer = {
            "",
            "Example:",
            "  collsim check site.rules --ompi 4.1,5.0",
            "  collsim check site.rules --fix -o mended.rules"
        })
final class CheckCommand implements Subcommand {
    @Parameters(paramLabel = "FILE", description = "Rule files; none, to check parameters and the file that they name.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--strict", description = "Exit with 1 on a warning too.")
    private boolean strict;

    @Option(names = "--all", description = "Spell out the findings about rare calls too, as --strict does.")
    private boolean all;

    @Option(names = "--max-ranks", paramLabel = "N", description = "Leave larger communicators out.")
    private int maxRanks = Integer.MAX_VALUE;

    @Mixin
    private AssumeOption assume;

    @Option(
            names = "--ignore",
            paramLabel = "CODE",
            split = ",",
            description = "Findings not to report, as '# collsim: ignore=CODE' in the file does.")
    private List<String> ignored = new ArrayList<>();

    @Option(names = "--fix", description = "Show how to mend what has one clear meaning; -o names the mended file.")
    private boolean fix;

    @Option(names = "--explain", paramLabel = "CODE", description = "Describe a kind of finding, or all of them.")
    private @Nullable String explained;

    @Mixin
    private ConfigurationOptions configuration;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        String format = output.format("text", "json", "sarif");
        if (explained != null) {
            List<Code> codes = explained.equals("all") ? List.of(Code.values()) : List.of(Code.parse(explained));
            output.write(
                    console,
                    out -> out.write(String.join(
                            "\n", codes.stream().map(FindingsText::explain).toList())));
            return FINE;
        }
        CheckOptions options = options();
        List<Configuration> subjects = subjects(console);
        if (fix) {
            return fix(console, subjects, options, format);
        }
        CheckRun run = check(subjects, options);
        output.write(console, out -> write(out, format, output.colour(console), run, List.of()));
        return status(run);
    }

    @Override
    public Optional<Path> rewrites(Console console) {
        return !fix || explained != null
                ? Optional.empty()
                : files.stream()
                        .findFirst()
                        .or(() -> Optional.ofNullable(configuration.rules()))
                        .or(() -> Optional.ofNullable(configuration.hanRules()))
                        .or(() -> configuration.namedRules(console).stream().findFirst());
    }

    private List<Configuration> subjects(Console console) {
        List<Path> named = new ArrayList<>(files);
        if (configuration.rules() != null) {
            named.add(configuration.rules());
        }
        if (named.isEmpty() && configuration.hanRules() == null && !configuration.hasParameters()) {
            throw new InputException("name a rule file to check, or give parameters with --mca or --params");
        }
        List<Configuration> subjects = new ArrayList<>();
        List<RuleText> texts = named.stream().map(RuleText::read).toList();
        for (int i = 0; i < Math.max(1, texts.size()); i++) {
            for (Release release : configuration.releases(console)) {
                subjects.add(configuration.configurationOf(
                        configuration.sources(console).parameters(release), texts.isEmpty() ? null : texts.get(i)));
            }
        }
        configuration.sources(console).noteOddFiles(console::note);
        return subjects;
    }

    private int fix(Console console, List<Configuration> subjects, CheckOptions options, String format)
            throws IOException {
        Configuration subject = subjects.get(0);
        // The file that is given outright goes before one that parameters name, and tuned's before han's.
        boolean ofHan = subject.rules().isEmpty() || configuration.hanRules() != null;
        boolean both = configuration.hanRules() != null && (!files.isEmpty() || configuration.rules() != null);
        if (subjects.size() > 1 || both || (ofHan && subject.hanRules().isEmpty())) {
            throw new InputException("--fix takes one rule file and one release");
        }
        RuleText before = ofHan
                ? subject.hanRules().orElseThrow().text()
                : subject.rules().orElseThrow().text();
        (ofHan
                        ? subject.hanRules().flatMap(HanFile::rejection)
                        : subject.rules().flatMap(RuleFile::rejection))
                .ifPresent(rejection -> {
                    if (rejection.cause() == Rejection.Cause.UNREADABLE) {
                        throw new InputException(before.name() + ": " + rejection.message());
                    }
                });
        RuleText after = ofHan ? Fixer.fixHan(before, subject.release()) : Fixer.fix(before, subject.release());
        boolean changed = !Arrays.equals(before.bytes(), after.bytes());
        Path target = output.file();
        Configuration reported = subject;
        if (target != null) {
            AtomicFile.writeBytes(target, out -> out.write(after.bytes()));
            RuleText written = RuleText.of(target.toString(), after.bytes());
            reported = ofHan ? subject.withHanRules(written) : subject.withRules(written);
        }
        CheckRun run = check(List.of(reported), options);
        List<String> diff =
                changed ? Fixer.diff(before, after, target == null ? before.name() : target.toString()) : List.of();
        AtomicFile.Producer<Writer> report = out -> write(out, format, console.colour(), run, diff);
        if (target == null) {
            report.writeTo(console.out());
        } else {
            output.writeSummary(console, report);
        }
        console.out().flush();
        console.note(
                !changed
                        ? "there is nothing that --fix can mend without guessing"
                                + (target == null ? "" : "; " + target + " is a copy")
                        : target == null ? "nothing was written; name the mended file with -o" : "wrote " + target);
        return status(run);
    }

    private CheckRun check(List<Configuration> subjects, CheckOptions options) {
        List<CheckResult> results = new ArrayList<>();
        for (Configuration subject : subjects) {
            results.add(Collsim.of(subject).check(options));
        }
        return new CheckRun(results, configuration.words());
    }

    private void write(Writer out, String format, boolean colour, CheckRun run, List<String> diff) throws IOException {
        switch (format) {
            case "json" -> FindingsJson.write(out, run, diff);
            case "sarif" -> FindingsSarif.write(out, run);
            default -> {
                FindingsText text = new FindingsText(out, colour, !all && !strict);
                text.writeDiff(diff);
                out.write(diff.isEmpty() ? "" : "\n");
                text.write(run);
            }
        }
    }

    private int status(CheckRun run) {
        return run.results().stream().allMatch(result -> result.passes(strict)) ? FINE : FAILS;
    }

    private CheckOptions options() {
        Set<Code> codes = EnumSet.noneOf(Code.class);
        ignored.forEach(name -> codes.add(Code.parse(name)));
        return new CheckOptions(Scope.ALL.assuming(assume.assumed()), codes).withMaxRanks(maxRanks);
    }
}
