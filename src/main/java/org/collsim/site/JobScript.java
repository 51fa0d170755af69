package org.collsim.site;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.collsim.io.InputException;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.Setting.Source;
import org.collsim.mca.source.Caveat;
import org.collsim.mca.source.Caveat.CaveatKind;
import org.collsim.mca.source.ParameterSources;
import org.collsim.mca.source.ParameterSources.ProgramSettings;
import org.collsim.mca.source.ReleaseClues;
import org.collsim.mca.source.TuneFile;
import org.collsim.site.LaunchLine.LaunchedProgram;
import org.collsim.site.shell.Dialects;
import org.collsim.site.shell.Question;
import org.collsim.site.shell.Shell;
import org.collsim.site.shell.Shell.ShellHost;
import org.collsim.site.shell.ShellState.ShellVariable;
import org.collsim.site.shell.ShellWord;
import org.jspecify.annotations.Nullable;

/** One reading of job scripts and modules: their launches, and the settings that reach each. Nothing is run. */
final class JobScript implements ShellHost {
    /** Different launches beyond these are not checked. */
    static final int MAX_LAUNCHES = 256;

    /** The parameter behind mpirun's {@code --tune}. */
    static final String TUNE = "mca_base_envar_file_prefix";

    /** The name of the script that stands for a command of the user's. */
    static final String COMMAND = "command line";

    private static final Pattern OF_A_SHELL = Pattern.compile(
            "#(SBATCH|PBS|BSUB)\\s.*|(export|unset|declare|source|\\.|ml|module +(load|add|purge|swap|switch))\\s.*|(?=.*\\$).*-mca .*");
    private static final Pattern OF_A_PARAMETER_FILE =
            Pattern.compile("(coll|btl|pml|osc|mtl)(_\\w++)?\\s*+=.*|[a-z_]++\\s++=.*|--?(mca|x)\\s.*");

    /** Where the loaded Open MPI's version is kept; no script can name it. */
    private static final String MODULE = "module version";

    private final Map<String, String> scripts;
    final Shell shell;
    private final String home;
    private final Map<String, String> environment;
    private final Map<Question, Boolean> answers;

    /** Whether the scripts launch anything when no condition is answered. */
    private boolean launched;

    private final Set<Launch> found = new LinkedHashSet<>();
    private final Set<Caveat> caveats = new LinkedHashSet<>();

    /** The places where code that could not be followed may have changed earlier settings. */
    private final Set<Branch> doubts = new LinkedHashSet<>();

    /** While a launcher's program is followed: the variables that each command of it gets. */
    private @Nullable Map<String, Map<String, ShellVariable>> onRanks;

    List<Launch> launches = List.of();

    /** How often it launched, repeats included. */
    int starts;

    private JobScript(
            Map<String, String> scripts, Map<String, String> environment, String home, Map<Question, Boolean> answers) {
        this.scripts = scripts;
        this.home = home;
        this.environment = environment;
        this.answers = answers;
        shell = new Shell(this, environment, answers);
        scripts.entrySet().stream()
                .sorted(comparing(script -> launches(script.getValue())))
                .forEach(script -> follow(script.getKey(), script.getValue()));
    }

    static boolean isScript(String name, String text) {
        if (text.startsWith("#!") || name.matches(".*mca-params(-override)?\\.conf")) {
            return text.startsWith("#!");
        }
        boolean ofShell =
                (!text.isBlank() && name.matches(".*\\.(sh|bash|sbatch|slurm|pbs)")) || hasLine(text, OF_A_SHELL);
        return Dialects.isModule(text) || launches(text) || (ofShell && !hasLine(text, OF_A_PARAMETER_FILE));
    }

    private static boolean launches(String text) {
        return text.lines()
                .map(String::strip)
                .anyMatch(line -> !line.matches("(#|//|-- |whatis|puts|module-).*|[A-Z_]+=/.*|\\w+ +=.*")
                        && LaunchLine.isMentionedIn(line));
    }

    private static boolean hasLine(String text, Pattern pattern) {
        return text.lines().anyMatch(line -> pattern.matcher(line.strip()).matches());
    }

    /**
     * The different launches, in order. Scripts that launch nothing set the environment of the others, or else stand for one
     * launch after their end.
     *
     * @param scripts their texts by name
     */
    static List<Launch> read(Map<String, String> scripts, Map<String, String> environment, String home) {
        JobScript undecided = new JobScript(scripts, environment, home, Map.of());
        boolean launched = !undecided.found.isEmpty();
        if (!launched && scripts.containsKey(COMMAND) && undecided.caveats.isEmpty()) {
            throw new InputException("the command after -- does not start mpirun or srun");
        }
        undecided.finish(launched);
        // Launches that differ only in their ranks are checked once, on the most.
        Map<Launch, Integer> ranks = new LinkedHashMap<>();
        for (Launch launch : new Branches().explore(undecided)) {
            ranks.merge(
                    launch.with(0, List.of()),
                    launch.ranks(),
                    (one, other) -> Math.min(one, other) == 0 ? 0 : Math.max(one, other));
        }
        // A launch on one rank, such as srun -n1 mkdir, makes no collective call.
        if (ranks.values().stream().anyMatch(count -> count != 1)) {
            ranks.values().removeIf(count -> count == 1);
        }
        return ranks.entrySet().stream()
                .map(each -> each.getKey().with(each.getValue(), List.of()))
                .toList();
    }

    /** Reads the same scripts again, with one more condition answered. */
    JobScript answering(Question question, boolean answer) {
        Map<Question, Boolean> more = new HashMap<>(answers);
        more.put(question, answer);
        return new JobScript(scripts, environment, home, more).finish(launched);
    }

    private JobScript finish(boolean launched) {
        this.launched = launched;
        if (!launched) {
            // What could not be followed may hold a launch with other settings.
            caveats.stream().limit(1).forEach(caveat -> doubt(caveat.file(), caveat.line()));
            add(shell.file(), LaunchLine.NONE, List.of());
            if (found.iterator().next().sources().given().findAny().isEmpty()
                    && caveats.isEmpty()
                    && scripts.values().stream()
                            .anyMatch(text -> text.matches("(?s).*\\w\\s*\\(\\)\\s*\\{.*OMPI_MCA_coll.*"))) {
                cannotFollow(1, "which of this file's functions a job calls", false);
            }
        }
        launches = found.stream()
                .map(launch -> launch.with(launch.ranks(), List.copyOf(caveats)))
                .toList();
        return this;
    }

    /** A file in another language was read as sh, and its condition is quoted as its author wrote it. */
    Question asWritten(Question question) {
        String text = scripts.getOrDefault(question.file(), "");
        return text.contains(question.text()) || !question.text().startsWith("[")
                ? question
                : new Question(
                        question.file(),
                        question.line(),
                        text.lines()
                                .skip(question.line() - 1L)
                                .findFirst()
                                .orElse(question.text())
                                .strip()
                                .replaceAll("^\\W*(else ?)?if\\s*|\\s*(then\\b.*|\\{$)", ""),
                        question.repeat());
    }

    private void follow(String name, String text) {
        Map<String, String> provided = new HashMap<>(Allocation.variables(text));
        Path script = Path.of(name).toAbsolutePath().normalize();
        Stream.of("PWD", "SLURM_SUBMIT_DIR", "PBS_O_WORKDIR", "LS_SUBCWD", "SGE_O_WORKDIR")
                .forEach(variable -> provided.put(variable, "" + script.getParent()));
        Stream.of("0", "BASH_SOURCE").forEach(variable -> provided.put(variable, script.toString()));
        provided.put("HOME", home);
        Pattern.compile("[=, ](OMPI_MCA_\\w++)=([^,\\s]*+)")
                .matcher(Allocation.directives(text, ".*"))
                .results()
                .forEach(match -> provided.put(match.group(1), match.group(2)));
        if (Dialects.isModule(text)) {
            ReleaseClues.versionIn(text)
                    .or(() -> ReleaseClues.versionIn(name))
                    .ifPresent(version -> provided.put(MODULE, "openmpi/" + version));
        }
        int before = found.size();
        shell.run(name, text, provided, () -> found.size() == before);
    }

    @Override
    public void cannotFollow(int line, String what, boolean inThisShell) {
        caveats.add(Caveat.of(CaveatKind.UNSEEN, shell.file(), line, "cannot tell " + what, Caveat.EXACT_WAY));
        if (inThisShell
                && shell.variables().entrySet().stream()
                        .anyMatch(each -> each.getKey().startsWith("OMPI_MCA_coll")
                                && each.getValue().value() != null)) {
            doubt(shell.file(), line);
        }
    }

    private void doubt(String file, int line) {
        doubts.add(new Branch(new Question(file, line, "", 0), false));
    }

    @Override
    public boolean program(List<ShellWord> words) {
        if (words.getFirst().text().matches("module|ml|spack")) {
            load(words);
            return true;
        }
        Optional<LaunchLine> line = LaunchLine.of(
                shell.file(), words, name -> shell.variables().containsKey(name) ? shell.value(name) : "");
        if (line.isEmpty() && onRanks != null) {
            onRanks.put(words.getFirst().text(), Map.copyOf(shell.variables()));
        } else if (line.isPresent()
                && !shell.isRehearsing()
                && !(words.size() > 1 && words.get(1).text().matches("--version|-V|--help"))) {
            add(
                    shell.file() + ":" + words.getFirst().line(),
                    line.get(),
                    line.get().programs.stream().map(this::settings).toList());
        }
        return line.isPresent() || onRanks != null;
    }

    private void load(List<ShellWord> words) {
        boolean loads = true;
        for (ShellWord word : words) {
            String text = word.text();
            if (text.matches("list|avail|av|show|display|spider|use|unuse|whatis|help|find")) {
                return;
            }
            loads &= !text.matches("unload|rm|del");
            // A package that was built with Open MPI has that in its version, after its own name.
            if (text.matches("purge|reset|(?i)-?([a-z_-]+/)*([a-z]+-)?(openmpi|ompi|hpcx).*")) {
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

    /** A program's settings, with those that a wrapper script around it changes. If it unsets a parameter, the value is unknown. */
    private ProgramSettings settings(LaunchedProgram program) {
        Map<String, ShellVariable> before = Map.copyOf(shell.variables());
        SequencedMap<String, Map<String, ShellVariable>> commands = new LinkedHashMap<>();
        if (!program.words().isEmpty()) {
            onRanks = commands;
            shell.runOnRanks(program.words());
            onRanks = null;
        }
        Predicate<String> named =
                command -> program.words().stream().anyMatch(word -> word.text().equals(command));
        if (commands.keySet().stream().anyMatch(named)) {
            commands.keySet().removeIf(named.negate());
        }
        List<Setting> changed = new ArrayList<>();
        if (!commands.isEmpty()) {
            new TreeMap<>(commands.lastEntry().getValue()).forEach((name, now) -> {
                ShellVariable old = before.get(name);
                if (name.startsWith(Parameters.ENVIRONMENT_PREFIX)
                        && !now.equals(old)
                        && (now.exported() || (old == null ? now.value() == null : old.exported()))) {
                    changed.add(new Setting(
                            Parameters.nameIn(name),
                            now.exported() && now.value() != null ? now.value() : Setting.UNKNOWN + "unset",
                            Source.COMMAND_LINE,
                            now.file().isEmpty() ? shell.file() : now.file(),
                            now.line() == 0 ? shell.line() : now.line()));
                }
            });
        }
        return new ProgramSettings(program.options(), program.globalOptions(), program.exports(), changed);
    }

    private void add(String place, LaunchLine line, List<ProgramSettings> programs) {
        List<Caveat> own = new ArrayList<>(line.caveats);
        List<Setting> settings = environment(line, own);
        List<ShellWord> tuneLists = new ArrayList<>(line.tuneLists);
        Stream.concat(settings.stream(), programs.stream().flatMap(ProgramSettings::all))
                .filter(setting -> setting.name().equals(TUNE))
                .forEach(setting -> tuneLists.addFirst(new ShellWord(setting.value(), setting.line())));
        String folder = line.programs.getFirst().value("wdir", "wd");
        Map<String, String> written = new HashMap<>();
        UnaryOperator<Setting> located = setting -> withFiles(setting, folder.isEmpty() ? "." : folder, written);
        settings.replaceAll(located);
        programs.forEach(each -> List.of(each.options(), each.globalOptions(), each.exports(), each.ofWrapper())
                .forEach(list -> list.replaceAll(located)));

        Optional<String> version = Stream.of(line.launcher, shell.value(MODULE), shell.value("PATH"))
                .flatMap(name -> ReleaseClues.versionIn(name).stream())
                .findFirst();
        starts++;
        if (found.size() < MAX_LAUNCHES) {
            found.add(new Launch(
                    place,
                    new ParameterSources(List.of(), tuneFiles(tuneLists, own), programs, settings, home),
                    line.placement.ranks(),
                    line.placement.layout(),
                    version,
                    own,
                    written,
                    List.copyOf(doubts)));
        } else {
            cannotFollow(1, "what follows: only " + MAX_LAUNCHES + " different launches are checked", false);
        }
    }

    private List<Setting> environment(LaunchLine line, List<Caveat> own) {
        List<Setting> settings = new ArrayList<>();
        shell.variables().forEach((name, variable) -> {
            String value = variable.value();
            boolean prefixed = name.startsWith(Parameters.ENVIRONMENT_PREFIX);
            if (value == null
                    || !(prefixed
                            || (variable.exported() && name.matches("(?i)(ompi_|mca_)*+coll_(tuned|han)_\\w+")))) {
                return;
            }
            String parameter = Parameters.nameIn(name);
            Setting setting = new Setting(
                    parameter, value, Source.ENVIRONMENT, variable.line() == 0 ? "" : variable.file(), variable.line());
            String export = "write export OMPI_MCA_"
                    + parameter.toLowerCase(Locale.ROOT).replaceFirst("^(ompi_|mca_)*", "") + "=...";
            if (prefixed && (line.launcher.isEmpty() || (variable.exported() && line.inherits.test(name)))) {
                settings.add(setting);
            } else if (!prefixed || parameter.startsWith("coll")) {
                own.add(Caveat.of(
                        CaveatKind.INEFFECTIVE,
                        setting,
                        name + " does not reach Open MPI: "
                                + (!prefixed
                                        ? "its name does not start with OMPI_MCA_"
                                        : variable.exported()
                                                ? "srun's --export, or that of sbatch, leaves it out"
                                                : "it is not exported"),
                        prefixed && variable.exported() ? "give srun --export=ALL" : export));
            }
        });
        return settings;
    }

    /** The setting with the names of its files resolved on this machine. A rule file that is not here may well be there for the job. */
    private Setting withFiles(Setting setting, String folder, Map<String, String> written) {
        if (setting.name().matches("mca_(base_)?param_files")) {
            return setting.withValue(Stream.of(setting.value().split(",", -1))
                    .map(name -> shell.written(name).isPresent() ? Setting.UNKNOWN + name : shell.localName(name))
                    .collect(joining(",")));
        }
        if (!setting.name().matches("(ompi_)?coll_(tuned|han)_dynamic_rules_filename")
                || setting.value().isEmpty()) {
            return setting;
        }
        String name = setting.value().replaceFirst("^~/", Matcher.quoteReplacement(home + "/"));
        String path = name.startsWith("/") ? name : folder + "/" + name;
        Optional<String> text = shell.written(path);
        Optional<String> known = text.filter(ShellWord::isKnown);
        written.compute(setting.name(), (_, _) -> known.orElse(null));
        Optional<String> file =
                text.isPresent() ? known.map(_ -> name) : shell.locate(path).map(Path::toString);
        // A command is checked where it would run, so there a missing file is missing.
        return setting.withValue(
                file.orElse((scripts.containsKey(COMMAND) && text.isEmpty() ? "" : Setting.UNKNOWN) + name));
    }

    private List<TuneFile> tuneFiles(List<ShellWord> lists, List<Caveat> own) {
        List<TuneFile> files = new ArrayList<>();
        for (int option = 0; option < lists.size(); option++) {
            for (String name : lists.get(option).text().split(",", -1)) {
                String text = shell.content(name);
                if (ShellWord.isKnown(text)) {
                    files.add(new TuneFile(shell.localName(name), text, option));
                } else {
                    own.add(new Caveat(
                            CaveatKind.UNKNOWN,
                            shell.file(),
                            lists.get(option).line(),
                            TUNE,
                            "cannot tell what the tune file " + ShellWord.shown(name) + " sets: it is not here",
                            "give a copy with --tune, or " + Caveat.EXACT_WAY));
                }
            }
        }
        return files;
    }
}
