package org.collsim.site;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.collsim.io.InputFiles;
import org.collsim.mca.Caveat;
import org.collsim.mca.Caveat.CaveatKind;
import org.collsim.mca.ParameterSources;
import org.collsim.mca.Parameters;
import org.collsim.mca.ReleaseClues;
import org.collsim.mca.Setting;
import org.collsim.mca.TuneFile;
import org.collsim.site.shell.Shell;
import org.collsim.site.shell.ShellWord;
import org.jspecify.annotations.Nullable;

/** Finds the launches of job scripts, and the settings that reach each. Nothing is run. */
final class JobScript implements Shell.ShellHost {
    /** Different launches beyond these are not checked. */
    static final int MAX_LAUNCHES = 256;

    /** The parameter behind mpirun's {@code --tune}. */
    static final String TUNE = "mca_base_envar_file_prefix";

    private static final Pattern OF_A_SHELL = Pattern.compile(
            "#(SBATCH|PBS|BSUB)\\s.*|(export|unset|declare|source|\\.|ml|module +(load|add|purge|swap|switch))\\s.*|(?=.*\\$).*-mca .*");
    private static final Pattern OF_A_PARAMETER_FILE = Pattern.compile(
            "(coll|btl|pml|osc|mtl)(_\\w++)?\\s*+=.*|[a-z_]++\\s++=.*|--?(mca|x)\\s.*|prepend[-_]path.*");
    private static final Pattern MENTION = Pattern.compile("(?:OMPI_MCA_(coll\\w*+)=|-[go]?mca\\s++(coll\\w*+)\\s)");

    /** Where the loaded Open MPI's version is kept; no script can name it. */
    private static final String MODULE = "module version";

    private final Shell shell;
    private final String home;
    private final Map<Launch, Integer> ranksOfLaunches = new LinkedHashMap<>();
    private final Set<Caveat> caveats = new LinkedHashSet<>();
    private final Set<String> reached = new HashSet<>();
    private Allocation job = Allocation.UNKNOWN;

    private JobScript(Map<String, String> environment, String home) {
        shell = new Shell(this, environment);
        this.home = home;
    }

    static boolean isScript(String name, String text) {
        if (text.startsWith("#!") || name.matches(".*mca-params(-override)?\\.conf") || text.startsWith("#%Module")) {
            return text.startsWith("#!");
        }
        boolean ofShell =
                (!text.isBlank() && name.matches(".*\\.(sh|bash|sbatch|slurm|pbs)")) || hasLine(text, OF_A_SHELL);
        return launches(text) || (ofShell && !hasLine(text, OF_A_PARAMETER_FILE));
    }

    private static boolean hasLine(String text, Pattern pattern) {
        return text.lines().anyMatch(line -> pattern.matcher(line.strip()).matches());
    }

    private static boolean launches(String text) {
        return text.lines()
                .map(String::strip)
                .anyMatch(line -> !line.matches("(#|//|-- |whatis|puts|module-).*|[A-Z_]+=/.*|\\w+ +=.*")
                        && LaunchLine.isMentionedIn(line));
    }

    /**
     * The different launches, in order. Scripts that launch nothing set the environment of the others, or else stand
     * for one launch after their end.
     *
     * @param scripts their texts by name
     */
    static List<Launch> read(Map<String, String> scripts, Map<String, String> environment, String home) {
        JobScript reader = new JobScript(environment, home);
        scripts.entrySet().stream()
                .sorted(Comparator.comparing(script -> launches(script.getValue())))
                .forEach(script -> reader.follow(
                        script.getKey(),
                        script.getValue()
                                .replace("\r\n", "\n")
                                .replace('\r', '\n')
                                .replace('\u00a0', ' ')));
        boolean launched = !reader.ranksOfLaunches.isEmpty();
        if (!launched) {
            reader.add(reader.shell.file(), null);
        }
        scripts.forEach((name, text) -> reader.noteUnreached(name, text, launched));
        // One rank makes no collective call: such a line is a chore, as srun -n1 mkdir is.
        boolean anyParallel = reader.ranksOfLaunches.values().stream().anyMatch(ranks -> ranks != 1);
        List<Launch> launches = new ArrayList<>();
        reader.ranksOfLaunches.forEach((own, ranks) -> {
            if (ranks != 1 || !anyParallel || !own.sources().options().isEmpty()) {
                List<Caveat> all = Stream.concat(own.caveats().stream(), reader.caveats.stream())
                        .toList();
                launches.add(
                        new Launch(own.place(), own.sources(), ranks, own.layout(), own.version(), all, own.written()));
            }
        });
        return launches;
    }

    private void follow(String name, String text) {
        job = Allocation.of(text);
        Map<String, String> provided = job.variables();
        Path script = Path.of(name).toAbsolutePath().normalize();
        Stream.of("PWD", "SLURM_SUBMIT_DIR", "PBS_O_WORKDIR", "LS_SUBCWD", "SGE_O_WORKDIR")
                .forEach(variable -> provided.put(variable, "" + script.getParent()));
        Stream.of("0", "BASH_SOURCE").forEach(variable -> provided.put(variable, script.toString()));
        provided.put("HOME", home);
        Pattern.compile("[=, ](OMPI_MCA_\\w++)=([^,\\s]*+)")
                .matcher(Allocation.directives(text, ".*"))
                .results()
                .forEach(match -> provided.put(match.group(1), match.group(2)));
        int launched = ranksOfLaunches.size();
        shell.run(name, text, provided, () -> ranksOfLaunches.size() == launched);
    }

    @Override
    public void cannotFollow(int line, String what, boolean stops) {
        caveats.add(Caveat.of(
                stops ? CaveatKind.UNKNOWN : CaveatKind.UNSEEN,
                shell.file(),
                line,
                "cannot tell " + what,
                "give its settings with --params or --mca"));
    }

    @Override
    public void program(List<ShellWord> words) {
        if (words.get(0).text().matches("module|ml|spack")) {
            load(words);
        } else if (!shell.isRehearsing()) {
            LaunchLine.of(shell.file(), words, job)
                    .ifPresent(line -> add(shell.file() + ":" + words.get(0).line(), line));
        }
    }

    private void load(List<ShellWord> words) {
        boolean loads = true;
        for (ShellWord word : words) {
            String text = word.text();
            if (text.matches("list|avail|av|show|display|spider|use|unuse|whatis|help|find")) {
                return;
            }
            loads &= !text.matches("unload|rm|del");
            if (text.matches("purge|reset") || text.matches("(?i)(.*[/-])?(openmpi|ompi|hpcx).*")) {
                shell.set(MODULE, loads && !text.startsWith("-") ? text : "");
            } else if (loads && text.matches("(?i)(.*/)?(impi|intel-?mpi|intel-oneapi-mpi|(cray-)?mpich|mvapich).*")) {
                caveats.add(Caveat.of(
                        CaveatKind.UNSEEN,
                        shell.file(),
                        word.line(),
                        "cannot tell whether Open MPI runs this job: " + ShellWord.shown(text) + " is another library",
                        "what collsim says holds for Open MPI only"));
            }
        }
    }

    /** @param line null for the launch that stands after a script without any */
    private void add(String place, @Nullable LaunchLine line) {
        List<Caveat> own = new ArrayList<>(line == null ? List.of() : line.caveats);
        List<Setting> settings = environment(line, own);
        List<Setting> options = new ArrayList<>(line == null ? List.of() : line.options);
        List<ShellWord> tuneLists = new ArrayList<>(line == null ? List.of() : line.tuneLists);
        settings.addAll(line == null ? List.of() : line.exports);
        for (Setting setting :
                Stream.concat(settings.stream(), options.stream()).toList()) {
            reached.add(setting.name());
            if (setting.name().equals(TUNE)) {
                tuneLists.add(0, new ShellWord(setting.value(), setting.line()));
            } else if (setting.name().equals("mca_base_env_list")) {
                Pattern.compile("OMPI_MCA_(\\w++)=([^;]*+)")
                        .matcher(setting.value())
                        .results()
                        .forEach(match -> settings.add(new Setting(
                                match.group(1),
                                match.group(2),
                                Setting.Source.COMMAND_LINE,
                                setting.file(),
                                setting.line())));
            }
        }
        settings.forEach(setting -> reached.add(setting.name()));
        String folder = line == null ? "." : line.folder;
        Map<String, String> written = new HashMap<>();
        settings.replaceAll(setting -> withFiles(setting, folder, written));
        options.replaceAll(setting -> withFiles(setting, folder, written));
        Allocation allocation = line == null ? job : line.allocation;
        Optional<String> version = Stream.of(
                        line == null ? "" : line.launcher, shell.value(MODULE), shell.value("PATH"))
                .flatMap(name -> ReleaseClues.versionIn(name).stream())
                .findFirst();
        ParameterSources sources = new ParameterSources(List.of(), tuneFiles(tuneLists, own), options, settings, home);
        Launch launch = new Launch(place, sources, 0, allocation.layout(), version, own, written);
        if (ranksOfLaunches.size() < MAX_LAUNCHES || ranksOfLaunches.containsKey(launch)) {
            ranksOfLaunches.merge(launch, allocation.ranks(), (a, b) -> Math.min(a, b) == 0 ? 0 : Math.max(a, b));
        } else if (caveats.stream().noneMatch(caveat -> caveat.message().contains("different launches"))) {
            cannotFollow(shell.line(), "what follows: only " + MAX_LAUNCHES + " different launches are checked", true);
        }
    }

    private List<Setting> environment(@Nullable LaunchLine line, List<Caveat> own) {
        List<Setting> settings = new ArrayList<>();
        shell.variables().forEach((name, variable) -> {
            String value = variable.value();
            boolean prefixed = name.startsWith(Parameters.ENVIRONMENT_PREFIX);
            String parameter = prefixed ? name.substring(Parameters.ENVIRONMENT_PREFIX.length()) : name;
            if (value == null) {
                reached.add(parameter);
            } else if (prefixed || (variable.exported() && name.matches("(?i)(ompi_|mca_)*+coll_(tuned|han)_\\w+"))) {
                Setting setting = new Setting(
                        parameter,
                        value,
                        Setting.Source.ENVIRONMENT,
                        variable.line() == 0 ? "" : variable.file(),
                        variable.line());
                String lost = !prefixed
                        ? "its name does not start with OMPI_MCA_"
                        : line == null
                                ? ""
                                : !variable.exported()
                                        ? "it is not exported"
                                        : line.inherits.test(name) ? "" : "the launch leaves it out";
                if (lost.isEmpty()) {
                    settings.add(setting);
                } else if (!prefixed || (parameter.startsWith("coll") && !variable.exported())) {
                    reached.add(parameter);
                    own.add(Caveat.of(
                            CaveatKind.INEFFECTIVE,
                            setting,
                            name + " does not reach Open MPI: " + lost,
                            "write export OMPI_MCA_"
                                    + parameter.toLowerCase(Locale.ROOT).replaceFirst("^(ompi_|mca_)*", "") + "=..."));
                }
            }
        });
        return settings;
    }

    /** With the files that it names found on this machine. A rule file that is not here may well be there for the job. */
    private Setting withFiles(Setting setting, String folder, Map<String, String> written) {
        if (setting.name().matches("mca_(base_)?param_files")) {
            return setting.withValue(Stream.of(setting.value().split(",", -1))
                    .map(name -> shell.locate(name).map(Path::toString).orElse(name))
                    .collect(Collectors.joining(",")));
        }
        if (!setting.name().matches("(ompi_)?coll_(tuned|han)_dynamic_rules_filename")
                || setting.value().isEmpty()) {
            return setting;
        }
        String name = setting.value().replaceFirst("^~/", Matcher.quoteReplacement(home + "/"));
        String path = name.startsWith("/") ? name : folder + "/" + name;
        Optional<String> text = shell.written(path);
        written.remove(setting.name());
        text.filter(ShellWord::isKnown).ifPresent(known -> written.put(setting.name(), known));
        Optional<String> found = text.isPresent()
                ? text.filter(ShellWord::isKnown).map(known -> name)
                : shell.locate(path).map(Path::toString);
        return setting.withValue(found.orElse(Setting.UNKNOWN + name));
    }

    private List<TuneFile> tuneFiles(List<ShellWord> lists, List<Caveat> own) {
        List<TuneFile> files = new ArrayList<>();
        for (int option = 0; option < lists.size(); option++) {
            for (String name : lists.get(option).text().split(",", -1)) {
                Optional<Path> file = shell.locate(name);
                String text =
                        shell.written(name).or(() -> file.map(InputFiles::text)).orElse(Setting.UNKNOWN);
                if (ShellWord.isKnown(text)) {
                    files.add(new TuneFile(file.map(Path::toString).orElse(name), text, option));
                    MENTION.matcher(text)
                            .results()
                            .forEach(match -> reached.add(match.group(match.group(1) == null ? 2 : 1)));
                } else {
                    own.add(new Caveat(
                            CaveatKind.UNKNOWN,
                            shell.file(),
                            lists.get(option).line(),
                            TUNE,
                            "cannot tell what the tune file " + ShellWord.shown(name) + " sets: it is not here",
                            "give a copy with --tune"));
                }
            }
        }
        return files;
    }

    /** So that no setting is dropped in silence, wherever in the script it stands. */
    private void noteUnreached(String name, String text, boolean launched) {
        int number = 0;
        for (String line : (Iterable<String>) text.lines()::iterator) {
            number++;
            for (Matcher match = MENTION.matcher(line.split("(^|\\s)(#|echo )", 2)[0]);
                    match.find() && caveats.size() < MAX_LAUNCHES; ) {
                String parameter = match.group(match.group(1) == null ? 2 : 1);
                if (reached.add(parameter)
                        && ranksOfLaunches.keySet().stream()
                                .flatMap(launch -> launch.caveats().stream())
                                .noneMatch(caveat -> caveat.message().contains(parameter))) {
                    caveats.add(new Caveat(
                            launched ? CaveatKind.UNSEEN : CaveatKind.UNKNOWN,
                            name,
                            number,
                            parameter,
                            "cannot tell whether " + parameter
                                    + " reaches a job: no launch is seen to get it, so it is not checked",
                            "give it with --mca"));
                }
            }
        }
    }
}
