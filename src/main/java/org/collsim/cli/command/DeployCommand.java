package org.collsim.cli.command;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.collsim.Collsim;
import org.collsim.cli.console.Console;
import org.collsim.cli.option.AssumeOption;
import org.collsim.cli.option.ConfigurationOptions;
import org.collsim.cli.option.OutputOptions;
import org.collsim.deploy.Deployment;
import org.collsim.io.InputException;
import org.collsim.mca.HanParameters;
import org.collsim.mca.Setting;
import org.collsim.mpi.Assumption;
import org.collsim.report.DeployReport;
import org.collsim.report.GivenFile;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.tune.search.TunedHeader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "deploy",
        header = "Write what an administrator installs: rule files, parameters, modules and a test.",
        description = {
            "-o names a folder. A file from tune brings its own parameters, assumptions and han file.",
            "If check finds an error, nothing is written and the exit status is 1."
        },
        footer = {"", "Example:", "  collsim deploy site.rules --ompi 5.0 -o tuning --install-dir /opt/site/tuning"})
final class DeployCommand implements Subcommand {
    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description = "Tuned's rule file; none, to deploy parameters alone.")
    private @Nullable Path file;

    @Option(
            names = "--install-dir",
            paramLabel = "DIR",
            description = "Where the files will be on every node (default: the folder of -o).")
    private @Nullable Path installDir;

    @Mixin
    private AssumeOption assume;

    @Mixin
    private ConfigurationOptions settings;

    @Mixin
    private OutputOptions output;

    @Override
    public int run(Console console) throws IOException {
        Path folder = output.folder();
        boolean json = output.json();
        Configuration configuration = settings.configuration(console, settings.rules(file));
        if (GivenFile.of(configuration).isEmpty() && !settings.hasParameters()) {
            throw new InputException("name a rule file to deploy, or give parameters with --mca or --params");
        }
        Set<Assumption> assumed = new HashSet<>(assume.assumed());
        if (configuration.rules().isPresent()) {
            RuleText rules = configuration.rules().get().text();
            TunedHeader header = TunedHeader.of(rules);
            assumed.addAll(header.assumed());
            // What the user gives outranks the file's own parameters.
            configuration = configuration
                    .withParameters(configuration
                            .parameters()
                            .with(header.parameters().entrySet().stream()
                                    .map(each -> Setting.of(each.getKey(), each.getValue(), Setting.Source.USER_FILE))
                                    .toList()))
                    .withNamedFiles();
            if (header.parameters().containsKey(HanParameters.USE_FILE)
                    && configuration.hanRules().isEmpty()) {
                configuration = configuration.withHanRules(Path.of(rules.name() + ".han"));
            }
        }
        Deployment deployment = Collsim.of(configuration).deploy(assumed, requireNonNullElse(installDir, folder));
        boolean passes = deployment.check().passes(false);
        if (passes) {
            deployment.write(folder);
        }
        new DeployReport(deployment, folder).write(console.out(), json);
        return passes ? FINE : FAILS;
    }
}
