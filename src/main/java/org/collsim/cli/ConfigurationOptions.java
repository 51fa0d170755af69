package org.collsim.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.collsim.io.InputException;
import org.collsim.io.Words;
import org.collsim.mca.ParameterFile;
import org.collsim.mca.ParameterProblem;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which Open MPI, with which settings. */
final class ConfigurationOptions {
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
    private @Nullable List<ParameterFile> files;
    private @Nullable List<Release> releases;

    /** The release, its parameters and the rule file; what Open MPI would not take as meant is told to the user. */
    Configuration configuration(Console console) {
        Configuration configuration = configuration(parameters(console), rules);
        configuration.whyIgnored().map(Words::printable).ifPresent(console::note);
        return configuration;
    }

    /** With the given rule file, or else the one that the parameters name. */
    Configuration configuration(Parameters parameters, @Nullable Path ruleFile) {
        return configurationOf(parameters, ruleFile == null ? null : RuleText.read(ruleFile));
    }

    /** The same, for a file that has been read already, since a pipe can be read only once. */
    Configuration configurationOf(Parameters parameters, @Nullable RuleText ruleFile) {
        if (hanRules != null && hanText == null) {
            hanText = RuleText.read(hanRules);
        }
        Configuration configuration = withoutRuleFile(parameters);
        configuration = ruleFile == null ? configuration : configuration.withRules(ruleFile);
        return (hanText == null ? configuration : configuration.withHanRules(hanText)).withNamedFiles();
    }

    /** Opens no rule file, not even one that the parameters name. */
    Configuration withoutRuleFile(Parameters parameters) {
        return Configuration.of(parameters).withLayout(layout());
    }

    /** The parameters alone; what Open MPI would not take as meant is told to the user. */
    Parameters parameters(Console console) {
        Parameters parameters = quietParameters(console, release(console));
        for (ParameterProblem problem : ParameterProblem.findAll(parameters)) {
            console.note(
                    Words.printable(problem.setting().place() + ": " + problem.message() + "; " + problem.remedy()));
        }
        noteOddFiles(console);
        return parameters;
    }

    void noteOddFiles(Console console) {
        for (ParameterFile file : files()) {
            if (file.settings().isEmpty() && file.version().isEmpty()) {
                console.note(file.name() + " holds no parameters");
            } else if (file.crlfLine() > 0) {
                console.note(file.name() + ":" + file.crlfLine() + ": " + ParameterFile.CRLF_WARNING);
            }
        }
    }

    /** The parameters for any release, without remarks. */
    Parameters quietParameters(Console console, Release release) {
        List<Setting> settings = new ArrayList<>();
        for (ParameterFile file : files()) {
            settings.addAll(file.settings());
        }
        if (useEnvironment) {
            settings.addAll(Parameters.fromEnvironment(console.environment()));
        }
        for (int i = 0; i < mca.size(); i += 2) {
            for (int earlier = 0; earlier < i; earlier += 2) {
                if (mca.get(earlier).equals(mca.get(i)) && !mca.get(earlier + 1).equals(mca.get(i + 1))) {
                    throw new InputException("--mca " + mca.get(i) + " is given twice, which mpirun refuses too");
                }
            }
            settings.add(Setting.of(mca.get(i), mca.get(i + 1), Setting.Source.COMMAND_LINE));
        }
        return Parameters.of(release, settings);
    }

    Release release(Console console) {
        List<Release> named = releases(console);
        if (named.size() > 1) {
            throw new InputException("this command takes one release, not " + Words.list(named, "and"));
        }
        return named.get(0);
    }

    /** For a command that takes several, as {@code --ompi 4.1,5.0} or by repeating the option. */
    List<Release> releases(Console console) {
        if (releases == null) {
            List<Release> named = new ArrayList<>();
            for (String list : versions) {
                for (String version : list.split(",", -1)) {
                    named.add(Release.of(version));
                }
            }
            releases = named.isEmpty() ? List.of(DefaultRelease.find(files(), console)) : named;
        }
        return releases;
    }

    Layout layout() {
        return layout.layout();
    }

    LayoutOptions layoutOptions() {
        return layout;
    }

    @Nullable
    Path rules() {
        return rules;
    }

    /** The rule file of a command that takes it as an argument or with {@code --rules}. */
    @Nullable
    Path rules(@Nullable Path argument) {
        if (argument != null && rules != null) {
            throw new InputException("name one rule file, not both " + argument + " and " + rules);
        }
        return argument != null ? argument : rules;
    }

    boolean namesRelease() {
        return !versions.isEmpty();
    }

    /** Whether the user gave any MCA parameters. */
    @Nullable
    Path hanRules() {
        return hanRules;
    }

    boolean hasParameters() {
        return !mca.isEmpty() || !parameterFiles.isEmpty() || !tuneFiles.isEmpty() || useEnvironment;
    }

    List<ParameterFile> files() {
        if (files == null) {
            files = new ArrayList<>();
            for (Path file : parameterFiles) {
                files.add(ParameterFile.read(file));
            }
            for (Path file : tuneFiles) {
                files.add(ParameterFile.readTuneFile(file));
            }
        }
        return files;
    }

    /** The options that give another command the same parameters, quoted for a shell. */
    List<String> words() {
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
}
