package org.collsim.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.collsim.Collsim;
import org.collsim.check.compare.Conversion;
import org.collsim.check.compare.Converter;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.AssumeOption;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.cli.option.RankOptions;
import org.collsim.cli.option.TypeSizeOption;
import org.collsim.io.InputException;
import org.collsim.io.files.AtomicFile;
import org.collsim.release.Release;
import org.collsim.report.ConversionReport;
import org.collsim.rules.RuleFile;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "convert",
        header = "Write a rule file with which another release selects the same.",
        description = "The result is"
                + " compared with the old file, and what could not be kept is named on standard error. Exits with 1 if"
                + " that includes calls that the file's own rules decided.",
        footer = {"", "Example:", "  collsim convert site.rules --ompi 4.1 --to 6.0 -o site.json"})
final class ConvertCommand implements Subcommand {
    @Parameters(paramLabel = "FILE", arity = "0..1", description = "The rule file.")
    private @Nullable Path file;

    @Option(names = "--to", paramLabel = "VERSION", required = true, description = "The release to write it for.")
    private String to = "";

    @Option(
            names = "--only-rules",
            description = "Convert only the file's own rules, and let all other calls get the new release's default.")
    private boolean onlyRules;

    @Mixin
    private AssumeOption assume;

    @Mixin
    private TypeSizeOption type;

    @Option(names = "--summary", paramLabel = "FILE", description = "Also write what was kept and lost, as JSON.")
    private @Nullable Path summary;

    @Mixin
    private RankOptions ranks;

    @Mixin
    private ConfigurationOptions configuration;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        Converter converter = converter();
        Conversion conversion = Collsim.of(source(console)).convert(converter);
        output.write(console, out -> out.write(conversion.text()));
        console.out().flush();
        ConversionReport report = new ConversionReport(conversion);
        if (summary != null) {
            AtomicFile.write(summary, report::json);
        }
        report.text(console.err());
        console.err().flush();
        return conversion.keepsRules() ? FINE : FAILS;
    }

    @Override
    public Optional<Path> rewrites(Console console) {
        return Optional.ofNullable(configuration.rules(file));
    }

    private Converter converter() {
        Converter converter = Converter.to(Release.of(to))
                .withOnlyRules(onlyRules)
                .assuming(assume.assumed())
                .withRanks(ranks.scope().ranks())
                .withLayout(configuration.layout());
        List<String> formats =
                converter.format() == RuleFile.Format.JSON ? List.of("json", "classic") : List.of("classic", "json");
        boolean json = output.format(formats.getFirst(), formats.get(1), "text").equals("json");
        converter = converter.withFormat(json ? RuleFile.Format.JSON : RuleFile.Format.CLASSIC);
        return type.typeBytes().isEmpty()
                ? converter
                : converter.withTypeBytes(type.typeBytes().getAsLong());
    }

    private Configuration source(Console console) {
        Path named = configuration.rules(file);
        if (named == null) {
            throw new InputException("name the rule file to convert");
        }
        if (configuration.hasParameters() || configuration.hanRules() != null) {
            throw new InputException(
                    "convert takes tuned's file alone; to see what MCA parameters or han's file do on the other"
                            + " release, give them to collsim diff --to " + to);
        }
        return Configuration.of(configuration.release(console)).withRules(named);
    }

    @Override
    public String formats() {
        return "classic or json. The default is json if the new release reads it.";
    }
}
