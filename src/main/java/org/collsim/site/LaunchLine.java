package org.collsim.site;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.collsim.io.InputException;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.Setting.Source;
import org.collsim.mca.source.Caveat;
import org.collsim.mca.source.Caveat.CaveatKind;
import org.collsim.site.shell.ShellWord;

/** One mpirun or srun command, whether it stands in a script, in a log or after {@code check --}. */
public final class LaunchLine {
    private static final Pattern MPIRUN =
            Pattern.compile("(?s)(.*[/:])?(mpirun|mpiexec|orterun|prterun|oshrun)([._-](?!sh$)\\w+)?");
    private static final Pattern OTHER = Pattern.compile("(?s)(.*[/:])?(srun|ibrun|aprun|jsrun|lrun|mpprun|prun)");
    private static final Pattern MCA = Pattern.compile("--?[go]?mca");
    private static final Pattern WITH_A_VALUE = Pattern.compile(
            "np?|c|N|npernode|npersocket|ppn|H|host|x|tune|am|app|(host|machine|rank|default-host)file|rf|(map|rank)-by|bind-to|wd(ir)?|prefix|path|output(-filename)?|timeout|stdin"
                    + "|cpus-per-(proc|rank)|cpu-(set|list)|slot-list|ppr|report-(pid|uri|events)|launch-agent|display|runtime-options|preload-files|tmpdir|ompi-server|with-ft|xterm|xml-file|max-vm-size|max-restarts|personality|hnp|f|env|genv");
    private static final Pattern FLAG = Pattern.compile(
            "allow-run-as-root|(no)?oversubscribe|(display|report|debug|bind-to|leave|merge)-[\\w-]+|(tag|timestamp)-output|by(node|slot|core|socket)|pernode|nolocal|use-hwthread-cpus|[qv]|quiet|verbose|noprefix|enable-recovery|get-stack-traces|xml|gpu|pami_noib");

    /** Options with which collsim does not work out where the ranks go. */
    private static final Pattern PLACES =
            Pattern.compile("opaque|app|npersocket|ppr|rankfile|rf|cpus-per-.*|nolocal|cpu-.*|slot-list|max-vm-size|f");

    /** Stands after a script that launches nothing. */
    static final LaunchLine NONE = new LaunchLine("", List.of(new ShellWord("", 0)), name -> "");

    /** One program of the launch, with the options before it. */
    record LaunchedProgram(
            List<Setting> options,
            List<Setting> globalOptions,
            List<Setting> exports,
            Map<String, String> values,
            List<ShellWord> words) {
        LaunchedProgram() {
            this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new HashMap<>(), new ArrayList<>());
        }

        boolean has(String name) {
            return values.containsKey(name);
        }

        String value(String... names) {
            return Stream.of(names)
                    .filter(values::containsKey)
                    .map(values::get)
                    .findFirst()
                    .orElse("");
        }
    }

    final List<LaunchedProgram> programs = new ArrayList<>();
    final List<ShellWord> tuneLists = new ArrayList<>();
    final List<Caveat> caveats = new ArrayList<>();
    final String launcher;
    Predicate<String> inherits = name -> true;
    Placement placement = Placement.UNKNOWN;
    private final String file;

    /** @param environment gives an empty text for a variable that is not set */
    private LaunchLine(String file, List<ShellWord> words, UnaryOperator<String> environment) {
        this.file = file;
        launcher = words.getFirst().text();
        boolean srun = launcher.matches("(.*[/:])?srun");
        for (int start = 1, end = 1; start <= words.size(); start = ++end) {
            while (end < words.size() && !words.get(end).text().equals(":")) {
                end++;
            }
            List<ShellWord> own = words.subList(start, end);
            programs.add(
                    srun
                            ? readSrun(own, environment)
                            : OTHER.matcher(launcher).matches() ? new LaunchedProgram() : readMpirun(own));
        }
        if (MPIRUN.matcher(launcher).matches()) {
            placement = ofMpirun(environment);
        }
    }

    /** Empty if the command launches nothing. */
    static Optional<LaunchLine> of(String file, List<ShellWord> words, UnaryOperator<String> environment) {
        String first = words.getFirst().text();
        boolean standsIn = !words.getFirst().isKnown()
                && (first.matches("(?i).\\$(\\w*(mpi_?(run|exec|cmd)|launch|srun)\\w*)")
                        || words.stream()
                                .anyMatch(word -> MCA.matcher(word.text()).matches()));
        return isLauncher(first) || standsIn ? Optional.of(new LaunchLine(file, words, environment)) : Optional.empty();
    }

    /** The placement of the command in a line of a log, as far as the line alone fixes it. */
    public static Optional<Placement> placementIn(String line) {
        return fromLauncher(List.of(line.strip().split("[\\s\"']+", -1))).map(launch -> launch.placement);
    }

    /** Where the program begins in a command that starts mpirun or srun, perhaps after a prefix such as {@code env}. */
    public static int programIndex(List<String> command) {
        List<LaunchedProgram> programs =
                fromLauncher(command).map(launch -> launch.programs).orElse(List.of());
        if (programs.size() != 1 || programs.getFirst().words.isEmpty()) {
            throw new InputException(
                    "the command after -- must be mpirun or srun with one program, as in: mpirun -np 64 ./app");
        }
        return command.size() - programs.getFirst().words.size();
    }

    /** Reads a command from its launcher on; empty if it has none. */
    private static Optional<LaunchLine> fromLauncher(List<String> command) {
        List<ShellWord> words = command.stream()
                .dropWhile(word -> !isLauncher(word))
                .map(word -> new ShellWord(word, 0))
                .toList();
        return words.isEmpty() ? Optional.empty() : of("", words, _ -> "");
    }

    private static boolean isLauncher(String word) {
        return MPIRUN.matcher(word).matches() || OTHER.matcher(word).matches();
    }

    static boolean isMentionedIn(String line) {
        return line.matches(
                "(?s).*(?<![\\w-])(mpirun|mpiexec|orterun|prterun|srun|ibrun|aprun|jsrun)[\\w.]*+[\"']?\\s.*");
    }

    /** An unknown word that may be options. The last word, and a path, are taken for the program. */
    static boolean isOpaque(List<String> words, int at) {
        return words.get(at).startsWith(Setting.UNKNOWN) && !words.get(at).contains("/") && at + 1 < words.size();
    }

    private LaunchedProgram readSrun(List<ShellWord> words, UnaryOperator<String> environment) {
        LaunchedProgram program = new LaunchedProgram();
        SlurmOptions options =
                new SlurmOptions(words.stream().map(ShellWord::text).toList());
        int line = words.isEmpty() ? 0 : words.getFirst().line();
        program.words.addAll(words.subList(options.end, words.size()));
        options.value("chdir").ifPresent(folder -> program.values.put("wdir", folder));
        String export = options.value("export").orElseGet(() -> environment.apply("SLURM_EXPORT_ENV"));
        Stream.of(
                        options.opaque(),
                        Optional.of(export).filter(list -> !ShellWord.isKnown(list.replaceAll("=[^,]*", ""))),
                        options.value("multi-prog").map(none -> "--multi-prog"),
                        options.value("task-prolog"))
                .flatMap(Optional::stream)
                .forEach(word -> unseen(line, "what " + ShellWord.shown(word) + " passes to the tasks"));
        List<String> names = List.of(export.split(",", -1));
        names.forEach(name -> export(name, line, program));
        inherits = name -> export.isEmpty()
                || !ShellWord.isKnown(export)
                || names.stream().anyMatch("ALL"::equalsIgnoreCase)
                || names.contains(name);
        Placement own = options.ofStep(
                programs.isEmpty() && options.value("ntasks").isEmpty()
                        ? environment
                        : name -> name.equals("SLURM_HET_SIZE") || !programs.isEmpty() ? "" : environment.apply(name));
        boolean counted = options.value("ntasks").isPresent() && own.ranks() > 0 && placement.ranks() > 0;
        placement = programs.isEmpty()
                ? own
                : Placement.of(counted ? (long) placement.ranks() + own.ranks() : 0, 0, 0, false, "");
        return program;
    }

    private LaunchedProgram readMpirun(List<ShellWord> words) {
        LaunchedProgram program = new LaunchedProgram();
        List<String> texts = words.stream().map(ShellWord::text).toList();
        IntFunction<String> text = at -> at < texts.size() ? texts.get(at) : "";
        int at = 0;
        for (; at < words.size() && (texts.get(at).startsWith("-") || isOpaque(texts, at)); at++) {
            int line = words.get(at).line();
            String[] parts = texts.get(at).replaceFirst("^--?", "").split("=", 2);
            String option = parts[0];
            if (option.matches("g?(o|pmix|prte)?mca")) {
                Setting setting = new Setting(text.apply(++at), text.apply(++at), Source.COMMAND_LINE, file, line);
                if (setting.name().contains("=") || at >= words.size()) {
                    caveats.add(Caveat.of(
                            CaveatKind.INEFFECTIVE,
                            setting,
                            "--mca takes two words, so " + ShellWord.shown(setting.name())
                                    + " is not set, and the word after it is lost",
                            "write --mca NAME VALUE"));
                } else if (option.matches("g?o?mca")) {
                    (option.startsWith("g") ? program.globalOptions : program.options).add(setting);
                }
                if (setting.name().matches("rmaps.*|.*hostfile|ras.*")) {
                    program.values.put("ppr", "");
                }
            } else if (WITH_A_VALUE.matcher(option).matches()) {
                String value = parts.length == 2 ? parts[1] : text.apply(++at);
                // What follows an unknown word may be the program's own -n.
                program.values.merge(
                        option,
                        value,
                        (old, later) ->
                                program.has("opaque") ? old : option.matches("H|host") ? old + "," + later : later);
                if (option.equals("tune")) {
                    tuneLists.add(new ShellWord(value, line));
                } else if (option.equals("x")) {
                    export(value, line, program);
                } else if (option.matches("am|app|g?env")) {
                    unseen(line, "what -" + option + " " + ShellWord.shown(value) + " sets");
                }
            } else if (FLAG.matcher(option).matches()) {
                program.values.put(option, "1");
            } else {
                unseen(line, "which options of mpirun " + ShellWord.shown(texts.get(at)) + " stands for");
                program.values.put("opaque", "");
            }
        }
        program.words.addAll(words.subList(Math.min(at, words.size()), words.size()));
        program.words.stream()
                .filter(word -> MCA.matcher(word.text()).matches())
                .forEach(word -> caveats.add(Caveat.of(
                        CaveatKind.INEFFECTIVE,
                        file,
                        word.line(),
                        "--mca stands after the program, which gets it as an argument",
                        "move it before the program")));
        return program;
    }

    private void unseen(int line, String what) {
        caveats.add(Caveat.of(CaveatKind.UNSEEN, file, line, "cannot tell " + what, Caveat.EXACT_WAY));
    }

    private void export(String word, int line, LaunchedProgram program) {
        String[] parts = word.split("=", 2);
        boolean prefixed = word.startsWith(Parameters.ENVIRONMENT_PREFIX);
        if (parts.length == 2 && prefixed) {
            program.exports.add(new Setting(Parameters.nameIn(parts[0]), parts[1], Source.COMMAND_LINE, file, line));
        } else if (parts[0].matches("(?i)(ompi_|mca_)*+coll(_\\w+)?") && !prefixed) {
            caveats.add(Caveat.of(
                    CaveatKind.INEFFECTIVE,
                    file,
                    line,
                    parts[0] + " does not reach Open MPI: its name does not start with OMPI_MCA_",
                    "write --mca NAME VALUE"));
        } else if (!ShellWord.isKnown(parts[0])) {
            unseen(line, "which variable " + ShellWord.shown(parts[0]) + " is");
        }
    }

    private Placement ofMpirun(UnaryOperator<String> environment) {
        LaunchedProgram first = programs.getFirst();
        List<Integer> counts = programs.stream()
                .map(program ->
                        program.has("opaque") && program.value("np", "n", "c").isEmpty()
                                ? -1
                                : Placement.number(program.value("np", "n", "c")))
                .toList();
        long ranks = counts.size() == 1
                ? counts.getFirst()
                : counts.stream().allMatch(count -> count > 0)
                        ? counts.stream().mapToLong(count -> count).sum()
                        : -1;
        String mapping = first.has("bynode") ? "node" : first.value("map-by").toLowerCase(Locale.ROOT);
        String ranking = first.value("rank-by").toLowerCase(Locale.ROOT);
        String word = mapping.startsWith("ppr") ? "" : mapping.replaceFirst(":.*", "");
        boolean mapsByNode = word.equals("node");
        boolean ranksByNode = ranking.equals("node");
        List<String> hosts =
                programs.stream().map(program -> program.value("H", "host")).toList();
        if (programs.stream()
                        .flatMap(program -> program.values.keySet().stream())
                        .anyMatch(name -> PLACES.matcher(name).matches())
                || Stream.of(
                                "OMPI_MCA_rmaps_base_mapping_policy",
                                "OMPI_MCA_rmaps_base_ranking_policy",
                                "PRTE_MCA_rmaps_default_mapping_policy",
                                "OMPI_MCA_rmaps")
                        .anyMatch(name -> !environment.apply(name).isEmpty())
                || !mapping.matches(
                        "(|slot|core|hwthread|socket|package|numa|l\\dcache|node|ppr:\\d+:node(:pe=\\d+)?)(:oversubscribe)?")
                || !(ranksByNode || ranking.matches(mapsByNode ? "" : "|slot|core|fill"))) {
            return Placement.of(ranks, 0, 0, false, word);
        } else if (programs.size() > 1
                && programs.stream()
                        .anyMatch(program -> !program.value(
                                        "H",
                                        "host",
                                        "hostfile",
                                        "machinefile",
                                        "map-by",
                                        "rank-by",
                                        "N",
                                        "npernode",
                                        "pernode")
                                .isEmpty())) {
            // Known only if each program has a node to itself, and all have as many ranks.
            boolean apart = programs.stream()
                            .allMatch(program ->
                                    program.value("map-by", "rank-by").isEmpty())
                    && hosts.stream().allMatch(host -> Allocation.ofHosts(host).nodes() == 1)
                    && Allocation.ofHosts(String.join(",", hosts)).nodes() == hosts.size();
            return Placement.of(
                    ranks,
                    0,
                    apart && Set.copyOf(counts).size() == 1 && ranks > 0 ? counts.getFirst() : 0,
                    false,
                    word);
        }
        Allocation slots = !first.value("hostfile", "machinefile", "default-hostfile")
                        .isEmpty()
                ? Allocation.UNKNOWN
                : hosts.getFirst().isEmpty() ? Allocation.of(environment) : Allocation.ofHosts(hosts.getFirst());
        int perNode = Placement.number(
                mapping.startsWith("ppr") ? mapping.split(":", -1)[1] : first.value("N", "npernode", "ppn", "pernode"));
        ranks = ranks != 0 ? ranks : perNode != 0 ? (long) perNode * slots.nodes() : slots.slots();
        boolean fits = ranks <= slots.slots() && !first.has("oversubscribe") && !mapping.endsWith("oversubscribe");
        int each = perNode != 0
                ? (mapsByNode ? 0 : Math.max(0, perNode))
                : slots.nodes() == 1 && ranks > 0
                        ? (int) ranks
                        : !fits
                                ? 0
                                : !mapsByNode
                                        ? slots.slotsPerNode()
                                        : ranks > 0
                                                        && slots.slotsPerNode() > 0
                                                        && (ranks < slots.nodes() || ranks % slots.nodes() == 0)
                                                ? (int) Math.max(1, ranks / slots.nodes())
                                                : 0;
        boolean byNode = mapsByNode || ranksByNode;
        // From 5.0, ranking by node also spreads the ranks over any nodes that are spare.
        boolean spare = ranksByNode && ranks != (long) each * slots.nodes();
        return Placement.of(ranks, 0, spare ? 0 : each, byNode, byNode ? "node" : word);
    }
}
