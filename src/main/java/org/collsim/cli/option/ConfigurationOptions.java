package org.collsim.cli.option;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.collsim.cli.console.Console;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.Parameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mca.source.Caveat;
import org.collsim.mca.source.Caveat.CaveatKind;
import org.collsim.mca.source.ParameterProblem;
import org.collsim.mca.source.ParameterSources;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.release.Release.Evidence;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.site.Install;
import org.collsim.site.Launch;
import org.collsim.site.Launches;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say which Open MPI, with which settings. */
public final class ConfigurationOptions {
    private static final int LAUNCHES_LISTED = 8;

    @Option(
            names = "--ompi",
            paramLabel = "VERSION",
            description =
                    "The Open MPI release, such as 4.1.6 or 5.0. Default: that of the install, script or dump, else of"
                            + " ompi_info on the PATH, else the newest.")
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
            description = "A parameter file, a job script, a module, or output of ompi_info or mpi_show_mca_params.")
    private List<Path> parameterFiles = new ArrayList<>();

    @Option(
            names = "--launch",
            paramLabel = "N",
            description = "Which of a job script's launches, as check counts them.")
    private @Nullable Integer launchNumber;

    @Option(
            names = "--prefix",
            paramLabel = "FOLDER",
            description = "An install: its release, components and parameter files. Implies --env.")
    private @Nullable Path prefix;

    @Option(names = "--tune", paramLabel = "FILE,...", description = "Tune files, as for mpirun.")
    private List<String> tuneLists = new ArrayList<>();

    @Option(names = "--env", description = "Also use the OMPI_MCA_* variables of this shell.")
    private boolean useEnvironment;

    @Mixin
    private LayoutOptions layout = new LayoutOptions();

    private final Map<Optional<String>, List<Release>> releasesByVersion = new HashMap<>();
    private @Nullable RuleText hanText;
    private @Nullable List<Launch> launches;
    private @Nullable Launch chosen;
    private List<Release> fitting = List.of();
    private Optional<Install> onPath = Optional.empty();
    private List<String> command = List.of();

    /** The release, its parameters and the rule file; what Open MPI would not take as meant is told to the user. */
    public Configuration configuration(Console console) {
        Configuration configuration = configuration(console, rules);
        configuration.whyIgnored().ifPresent(console::note);
        return configuration;
    }

    /** With the given rule file, or else the one that the parameters name. */
    public Configuration configuration(Console console, @Nullable Path ruleFile) {
        Parameters parameters = parameters(console);
        Configuration configuration =
                configuration(launch(console), parameters, ruleFile == null ? null : RuleText.read(ruleFile));
        configuration
                .rules()
                .ifPresent(file -> fitting.stream()
                        .filter(other -> file.readBy(other).loads() != file.loads())
                        .findFirst()
                        .ifPresent(other -> {
                            throw new InputException(
                                    "Open MPI " + other + " and " + file.release() + " both fit, but only one loads "
                                            + file.text().name() + "; choose with --ompi");
                        }));
        return configuration;
    }

    /** For any launch, with a file that has been read already, since a pipe can be read only once. */
    public Configuration configuration(Launch launch, Parameters parameters, @Nullable RuleText ruleFile) {
        if (hanRules != null && hanText == null) {
            hanText = RuleText.read(hanRules);
        }
        return launch.configuration(parameters, ruleFile, hanText)
                .withLayout(layout.layout().or(launch.layout()));
    }

    /** Opens no rule file, not even one that the parameters name. */
    public Configuration withoutRuleFile(Console console) {
        return Configuration.of(parameters(console)).withLayout(layout());
    }

    /** The parameters alone; what Open MPI would not take as meant is told to the user. */
    public Parameters parameters(Console console) {
        Parameters parameters = sources(console).parameters(release(console));
        for (Caveat caveat : launch(console).caveats(Configuration.of(parameters))) {
            if (caveat.kind() == CaveatKind.REFUSED) {
                throw new InputException(Words.printable(caveat.toString()));
            } else if (rules == null || !caveat.parameter().equals(TunedParameters.RULES_FILENAME)) {
                console.note(caveat.toString());
            }
        }
        for (ParameterProblem problem : ParameterProblem.findAll(parameters)) {
            console.note(problem.setting().place() + ": " + problem.message() + "; " + problem.remedy());
        }
        sources(console).noteOddFiles(console::note);
        return parameters;
    }

    /** Of several that fit a dump, the newest. */
    public Release release(Console console) {
        fitting = releases(console, launch(console));
        if (fitting.size() > 1 && namesRelease()) {
            throw new InputException("this command takes one release, not " + Words.list(fitting, "and"));
        }
        return fitting.getLast();
    }

    /** For a command that takes several, as {@code --ompi 4.1,5.0} or by repeating the option. */
    public List<Release> releases(Console console, Launch launch) {
        return releasesByVersion.computeIfAbsent(launch.version(), key -> {
            List<Release> releases = namesRelease()
                    ? Stream.of(String.join(",", versions).split(",", -1))
                            .map(Release::of)
                            .toList()
                    : launch.releases(searchPath(console), console::note);
            releases.stream()
                    .filter(Release::isPrerelease)
                    .forEach(release -> console.note("Open MPI " + release + " is " + Evidence.PRERELEASE));
            return releases;
        });
    }

    /** The options', or else that of the launch, once that has been read. */
    public Layout layout() {
        return layout.layout().or(chosen == null ? Layout.UNKNOWN : chosen.layout());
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
        return !mca.isEmpty() || !parameterFiles.isEmpty() || !tuneLists.isEmpty() || useEnvironment || hasInstall();
    }

    public boolean hasInstall() {
        return prefix != null || onPath.isPresent();
    }

    /** Takes the install on the search path as if {@code --prefix} named it; false if there is none. */
    public boolean useInstallOnPath(Console console) {
        onPath = Install.on(searchPath(console));
        launches = null;
        return onPath.isPresent();
    }

    /** Takes a launch with this shell's environment, and with the install that its launcher or the search path leads to. */
    public void useCommand(List<String> words, Console console) {
        command = words;
        useEnvironment = true;
        String beside = words.stream()
                .filter(word -> word.matches(".+/(mpirun|mpiexec)"))
                .map(word -> new File(word).getParent() + File.pathSeparator)
                .findFirst()
                .orElse("");
        onPath = namesRelease() ? Optional.empty() : Install.on(beside + searchPath(console));
    }

    private static String searchPath(Console console) {
        return console.environment().getOrDefault("PATH", "");
    }

    /** The launches by their numbers: all, or the one that {@code --launch} names. */
    public Map<Integer, Launch> launches(Console console) {
        if (launches == null) {
            launches = Launches.read(
                    prefix == null ? onPath : Optional.of(Install.at(prefix)),
                    parameterFiles,
                    tuneLists,
                    useEnvironment || hasInstall() ? console.environment() : Map.of(),
                    mca,
                    console.environment().getOrDefault("HOME", System.getProperty("user.home")),
                    command);
        }
        Map<Integer, Launch> numbered = new TreeMap<>();
        launches.forEach(launch -> numbered.put(numbered.size() + 1, launch));
        if (launchNumber != null && !numbered.containsKey(launchNumber)) {
            throw new InputException("--launch is from 1 to " + numbered.size() + " here, not " + launchNumber);
        }
        numbered.keySet().removeIf(number -> launchNumber != null && !launchNumber.equals(number));
        return numbered;
    }

    private Launch launch(Console console) {
        if (chosen == null) {
            Map<Integer, Launch> all = launches(console);
            Launch first = all.values().iterator().next();
            if (!all.values().stream().allMatch(first::selectsAs)) {
                throw new InputException(Words.printable(
                        "the script has " + all.size() + " launches that differ; choose one with --launch: "
                                + all.entrySet().stream()
                                        .limit(LAUNCHES_LISTED)
                                        .map(each -> each.getKey() + " ("
                                                + each.getValue().describe() + ")")
                                        .collect(joining(", "))));
            }
            chosen = first;
        }
        return chosen;
    }

    public ParameterSources sources(Console console) {
        return launch(console).sources();
    }

    /** The options that give another command the same parameters, quoted for a shell. */
    public List<String> words(int launch) {
        List<String> words = new ArrayList<>();
        BiConsumer<String, Object> add =
                (option, value) -> words.add(option + " " + Words.shellQuote(value.toString()));
        Stream.concat(Stream.ofNullable(prefix), onPath.map(Install::prefix).stream())
                .forEach(folder -> add.accept("--prefix", folder));
        parameterFiles.forEach(file -> add.accept("--params", file));
        if (launches != null && launches.size() > 1) {
            add.accept("--launch", launch);
        }
        tuneLists.forEach(list -> add.accept("--tune", list));
        for (int i = 0; i < mca.size(); i += 2) {
            add.accept("--mca " + Words.shellQuote(mca.get(i)), mca.get(i + 1));
        }
        if (hanRules != null) {
            add.accept("--han-rules", hanRules);
        }
        if (useEnvironment) {
            words.add("--env");
        }
        return words;
    }

    public @Nullable Path hanRules() {
        return hanRules;
    }

    /** The rule files that the parameters name, tuned's first, which not every command opens. */
    public List<Path> namedRules(Console console) {
        List<Path> named = new ArrayList<>();
        for (Launch launch : launches(console).values()) {
            Parameters parameters = launch.sources().parameters(Release.newest());
            for (String name : List.of(TunedParameters.RULES_FILENAME, HanParameters.RULES_FILENAME)) {
                try {
                    parameters.find(name).ifPresent(setting -> named.add(Path.of(setting.value())));
                } catch (InvalidPathException noSuchFile) {
                    // No file has such a name, so there is none to protect or fix.
                }
            }
        }
        return named;
    }
}
