package org.collsim.cli.option;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.collsim.cli.console.Console;
import org.collsim.io.InputException;
import org.collsim.io.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.ParameterProblem;
import org.collsim.mca.ParameterSources;
import org.collsim.mca.Parameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which Open MPI, with which settings. */
public final class ConfigurationOptions {
    @Option(
            names = "--ompi",
            paramLabel = "VERSION",
            description = "The Open MPI release, such as 4.1.6 or 5.0. Default: that of the dump, else of ompi_info"
                    + " on the PATH, else the newest.")
    private List<String> versions = new ArrayList<>();

    @Option(
            names = "--rules",
            paramLabel = "FILE",
            description = "A rule file. It also switches dynamic rules on, unless a parameter says otherwise.")
    private @Nullable Path rules;

    @Option(names = "--han-rules", paramLabel = "FILE", description = "Han's rule file, which it also switches on.")
    private @Nullable Path hanRules;

    @Option(
            names = {"--mca", "-mca"},
            arity = "2",
            paramLabel = "NAME VALUE",
            hideParamSyntax = true,
            description = "An MCA parameter, as for mpirun.")
    private List<String> mca = new ArrayList<>();

    @Option(
            names = "--params",
            paramLabel = "FILE",
            description = "A parameter file, or pasted output of ompi_info or mpi_show_mca_params.")
    private List<Path> parameterFiles = new ArrayList<>();

    @Option(names = "--tune", paramLabel = "FILE", split = ",", description = "Tune files, as for mpirun.")
    private List<Path> tuneFiles = new ArrayList<>();

    @Option(names = "--env", description = "Also use the OMPI_MCA_* variables of this shell.")
    private boolean useEnvironment;

    @Mixin
    private LayoutOptions layout = new LayoutOptions();

    private @Nullable RuleText hanText;
    private @Nullable ParameterSources sources;
    private @Nullable List<Release> releases;

    /** The release, its parameters and the rule file; what Open MPI would not take as meant is told to the user. */
    public Configuration configuration(Console console) {
        Configuration configuration = configuration(parameters(console), rules);
        configuration.whyIgnored().map(Words::printable).ifPresent(console::note);
        return configuration;
    }

    /** With the given rule file, or else the one that the parameters name. */
    public Configuration configuration(Parameters parameters, @Nullable Path ruleFile) {
        return configurationOf(parameters, ruleFile == null ? null : RuleText.read(ruleFile));
    }

    /** The same, for a file that has been read already, since a pipe can be read only once. */
    public Configuration configurationOf(Parameters parameters, @Nullable RuleText ruleFile) {
        if (hanRules != null && hanText == null) {
            hanText = RuleText.read(hanRules);
        }
        Configuration configuration = withoutRuleFile(parameters);
        configuration = ruleFile == null ? configuration : configuration.withRules(ruleFile);
        return (hanText == null ? configuration : configuration.withHanRules(hanText)).withNamedFiles();
    }

    /** Opens no rule file, not even one that the parameters name. */
    public Configuration withoutRuleFile(Parameters parameters) {
        return Configuration.of(parameters).withLayout(layout());
    }

    /** The parameters alone; what Open MPI would not take as meant is told to the user. */
    public Parameters parameters(Console console) {
        Release release = release(console);
        Parameters parameters = sources(console).parameters(release);
        for (ParameterProblem problem : ParameterProblem.findAll(parameters)) {
            console.note(
                    Words.printable(problem.setting().place() + ": " + problem.message() + "; " + problem.remedy()));
        }
        sources(console).noteOddFiles(console::note);
        return parameters;
    }

    public Release release(Console console) {
        List<Release> named = releases(console);
        if (named.size() > 1) {
            throw new InputException("this command takes one release, not " + Words.list(named, "and"));
        }
        return named.get(0);
    }

    /** For a command that takes several, as {@code --ompi 4.1,5.0} or by repeating the option. */
    public List<Release> releases(Console console) {
        if (releases == null) {
            List<Release> named = new ArrayList<>();
            for (String list : versions) {
                for (String version : list.split(",", -1)) {
                    named.add(Release.of(version));
                }
            }
            releases = named.isEmpty()
                    ? List.of(sources(console)
                            .likeliestRelease(console.environment().getOrDefault("PATH", ""), console::note))
                    : named;
        }
        return releases;
    }

    public Layout layout() {
        return layout.layout();
    }

    public LayoutOptions layoutOptions() {
        return layout;
    }

    @Nullable
    public Path rules() {
        return rules;
    }

    /** The rule file of a command that takes it as an argument or with {@code --rules}. */
    @Nullable
    public Path rules(@Nullable Path argument) {
        if (argument != null && rules != null) {
            throw new InputException("name one rule file, not both " + argument + " and " + rules);
        }
        return argument != null ? argument : rules;
    }

    public boolean namesRelease() {
        return !versions.isEmpty();
    }

    /** Whether the user gave any MCA parameters. */
    public boolean hasParameters() {
        return !mca.isEmpty() || !parameterFiles.isEmpty() || !tuneFiles.isEmpty() || useEnvironment;
    }

    public ParameterSources sources(Console console) {
        if (sources == null) {
            sources = ParameterSources.read(
                    parameterFiles, tuneFiles, useEnvironment ? console.environment() : Map.of(), mca);
        }
        return sources;
    }

    /** The options that give another command the same parameters, quoted for a shell. */
    public List<String> words() {
        List<String> words = new ArrayList<>();
        for (Path file : parameterFiles) {
            words.addAll(List.of("--params", Words.shellQuote(file.toString())));
        }
        for (Path file : tuneFiles) {
            words.addAll(List.of("--tune", Words.shellQuote(file.toString())));
        }
        for (int i = 0; i < mca.size(); i += 2) {
            words.addAll(List.of("--mca", Words.shellQuote(mca.get(i)), Words.shellQuote(mca.get(i + 1))));
        }
        words.addAll(hanRules == null ? List.of() : List.of("--han-rules", Words.shellQuote(hanRules.toString())));
        words.addAll(useEnvironment ? List.of("--env") : List.of());

        return words;
    }

    public @Nullable Path hanRules() {
        return hanRules;
    }

    /** The rule files that the parameters name, tuned's first, which not every command opens. */
    public List<Path> namedRules(Console console) {
        Parameters parameters = sources(console).parameters(Release.newest());
        List<Path> named = new ArrayList<>();
        for (String name : List.of(TunedParameters.RULES_FILENAME, HanParameters.RULES_FILENAME)) {
            try {
                parameters.find(name).ifPresent(setting -> named.add(Path.of(setting.value())));
            } catch (InvalidPathException noSuchFile) {
                // No file has such a name, so there is none to protect or mend.
            }
        }
        return named;
    }
}
