package org.collsim.site;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.mca.Caveat;
import org.collsim.mca.Caveat.CaveatKind;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.site.shell.ShellWord;

/** The options of one mpirun or srun command. */
final class LaunchLine {
    private static final Pattern MPIRUN =
            Pattern.compile("(?s)(.*/)?(mpirun|mpiexec|orterun|prterun|oshrun)([._-]\\w+)?");
    private static final Pattern OTHER = Pattern.compile("(?s)(.*/)?(srun|ibrun|aprun|jsrun|lrun|mpprun|prun)");

    /** Commands that may name a launcher without starting it. */
    private static final Pattern MENTIONS = Pattern.compile(
            "(.*/)?(ompi_info|collsim|ldd|ls|grep|man|file|pkill|killall|pgrep|whereis|hash|cat|sed|awk|cp|ln|rm|chmod|log\\w*|make|cmake|configure)");

    private static final Pattern MCA = Pattern.compile("--?[go]?mca");
    private static final Pattern WITH_A_VALUE = Pattern.compile(
            "--?(np?|c|N|npernode|npersocket|ppn|H|host|x|tune|am|app"
                    + "|(host|machine|rank|default-host)file|rf|(map|rank)-by|bind-to|wd(ir)?|prefix|path|output(-filename)?|timeout|stdin"
                    + "|cpus-per-(proc|rank)|cpu-(set|list)|slot-list|ppr|report-(pid|uri|events)|launch-agent|display|runtime-options"
                    + "|preload-files|tmpdir|ompi-server|with-ft|xterm|xml-file|max-vm-size|max-restarts|personality|hnp|f|env|genv)");

    private static final Pattern SRUN_WITH_A_VALUE = Pattern.compile(
            "-[nNcmpoetJwxAGCdiDr]|--(n?tasks[\\w-]*|nodes|mpi|export|distribution"
                    + "|cpu[-_]bind|cpus-per-\\w+|gres|gpus[\\w-]*|mem[\\w-]*|partition|time|output|error|account|nodelist|hint|job-name|chdir)");

    final List<Setting> options = new ArrayList<>();

    /** What {@code -x} or {@code env} sets, which beats {@code --mca}. */
    final List<Setting> exports = new ArrayList<>();

    final List<ShellWord> tuneLists = new ArrayList<>();
    final List<Caveat> caveats = new ArrayList<>();
    final String launcher;
    Predicate<String> inherits = name -> true;
    String folder = ".";
    Allocation allocation;

    private final String file;
    private final List<ShellWord> words;

    private LaunchLine(String file, List<ShellWord> words, int start, Allocation job) {
        this.file = file;
        this.words = words;
        launcher = words.get(start).text();
        allocation = job;
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i).text();
            if (i < start
                    && i > 0
                    && word.equals("-i")
                    && words.get(i - 1).text().equals("env")) {
                inherits = name -> false;
            } else if (i < start && i > 0 && words.get(i - 1).text().equals("-u")) {
                inherits = inherits.and(name -> !name.equals(word));
            }
            export(word, words.get(i).line(), i < start ? Setting.Source.ENVIRONMENT : Setting.Source.COMMAND_LINE);
        }
        if (launcher.endsWith("srun") && !launcher.endsWith("jsrun")) {
            readSrun(start + 1, job);
        } else if (OTHER.matcher(launcher).matches()) {
            allocation = Allocation.UNKNOWN;
        } else {
            readMpirun(start + 1, job);
        }
    }

    /** Empty if the command launches nothing. The launcher may follow others, such as time or singularity. */
    static Optional<LaunchLine> of(String file, List<ShellWord> words, Allocation job) {
        String first = words.get(0).text();
        if (MENTIONS.matcher(first).matches()
                || words.stream().anyMatch(word -> word.text().matches("--version|--help"))) {
            return Optional.empty();
        }
        boolean standsIn = words.stream()
                        .anyMatch(word -> MCA.matcher(word.text()).matches())
                || (!words.get(0).isKnown() && first.matches("(?i).\\$(\\w*(mpi_?(run|exec|cmd)|launch|srun)\\w*)"));
        return Stream.of(MPIRUN, OTHER)
                .flatMap(names -> IntStream.range(0, words.size())
                        .boxed()
                        .filter(i -> names.matcher(words.get(i).text()).matches()))
                .findFirst()
                .or(() -> Optional.of(0).filter(start -> standsIn))
                .map(start -> new LaunchLine(file, words, start, job));
    }

    static boolean isMentionedIn(String line) {
        return line.matches(
                "(?s).*(?<![\\w-])(mpirun|mpiexec|orterun|prterun|srun|ibrun|aprun|jsrun)[\\w.]*+[\"']?\\s.*");
    }

    private void readSrun(int start, Allocation job) {
        StringBuilder given = new StringBuilder();
        for (int i = start; i < words.size() && (text(i).startsWith("-") || isOpaque(i)); i++) {
            String option = text(i) + (SRUN_WITH_A_VALUE.matcher(text(i)).matches() ? "=" + text(++i) : "");
            given.append(' ').append(option.replaceFirst("^(-\\w)=", "$1"));
            if (option.startsWith("--export=")) {
                List<String> names =
                        List.of(option.substring("--export=".length()).split(",", -1));
                int line = words.get(Math.min(i, words.size() - 1)).line();
                names.forEach(name -> export(name, line, Setting.Source.ENVIRONMENT));
                inherits = name -> names.contains("ALL") || names.contains(name) || !ShellWord.isKnown(option);
            }
        }
        Allocation own = Allocation.ofSlurm(given.toString());
        boolean asksRanks = given.toString().matches("(?s).* (-n|--ntasks=|" + Setting.UNKNOWN + ").*");
        boolean whole = !asksRanks || own.ranks() == job.ranks();
        int nodes = own.nodes() > 0 || given.toString().matches("(?s).* (-N|--nodes).*")
                ? own.nodes()
                : whole || job.nodes() == 1 ? job.nodes() : 0;
        boolean asksPerNode = given.indexOf("-per-node") >= 0;
        boolean asJob = whole && !asksPerNode;
        allocation = new Allocation(
                asksRanks ? own.ranks() : asJob && nodes == job.nodes() ? job.ranks() : 0,
                nodes,
                asJob && !(asksRanks && nodes != job.nodes()) ? job.ranksPerNode() : own.ranksPerNode(),
                own.byNode() || job.byNode());
        // Ranks that are asked for but unknown do not follow from the rest.
        allocation = asksRanks && own.ranks() == 0 ? allocation : allocation.completed();
    }

    private void readMpirun(int start, Allocation job) {
        Map<String, String> values = new HashMap<>();
        Set<String> named = new HashSet<>();
        long ranks = 0;
        int at = start;
        while (at < words.size()) {
            int before = options.size();
            at = readOptions(at, values);
            // Each program of a launch may repeat an option.
            List<Setting> own = options.subList(before, options.size());
            own.removeIf(setting -> named.contains(setting.name()));
            own.forEach(setting -> named.add(setting.name()));
            String count = values.remove("n");
            ranks += count == null ? 0 : Allocation.number(count) > 0 ? Allocation.number(count) : Integer.MAX_VALUE;
            for (; at < words.size() && !text(at++).equals(":"); ) {
                if (MCA.matcher(text(at - 1)).matches()) {
                    caveats.add(Caveat.of(
                            CaveatKind.INEFFECTIVE,
                            file,
                            words.get(at - 1).line(),
                            "--mca " + ShellWord.shown(text(at))
                                    + " stands after the program, which gets it as an argument",
                            "move it before the program"));
                }
            }
        }
        folder = values.getOrDefault("wdir", values.getOrDefault("wd", folder));
        place(values, ranks, job);
    }

    /** Returns where the program stands. */
    private int readOptions(int start, Map<String, String> values) {
        int at = start;
        for (; at < words.size(); at++) {
            ShellWord word = words.get(at);
            String[] parts = word.text().split("=", 2);
            if (isOpaque(at)) {
                caveats.add(Caveat.of(
                        CaveatKind.UNSEEN,
                        file,
                        word.line(),
                        "cannot tell whether " + ShellWord.shown(word.text()) + " holds options of mpirun",
                        "give them with --mca"));
                values.put("opaque", "");
            } else if (!word.text().startsWith("-")) {
                break;
            } else if (MCA.matcher(word.text()).matches()) {
                mca(at);
                at += 2;
            } else if (word.text().matches("--?g?(pmix|prte)mca")) {
                at += 2;
            } else if (WITH_A_VALUE.matcher(parts[0]).matches()) {
                String name = parts[0].replaceFirst("^--?", "").replaceFirst("^(np|c)$", "n");
                String value = parts.length == 2 ? parts[1] : text(++at);
                // What follows an unknown word may be the program's own -n.
                values.merge(name, value, (old, later) -> values.containsKey("opaque") ? old : later);
                if (name.equals("tune")) {
                    tuneLists.add(new ShellWord(value, word.line()));
                } else if (name.matches("am|app")) {
                    caveats.add(Caveat.of(
                            CaveatKind.UNSEEN,
                            file,
                            word.line(),
                            "cannot tell what " + ShellWord.shown(value) + " sets: " + parts[0] + " is not followed",
                            "give its settings with --params"));
                }
            } else {
                values.put(parts[0].replaceFirst("^--?", ""), "");
            }
        }
        return at;
    }

    private void mca(int at) {
        Setting setting = new Setting(
                text(at + 1),
                text(at + 2),
                Setting.Source.COMMAND_LINE,
                file,
                words.get(at).line());
        if (setting.name().contains("=") || at + 2 >= words.size()) {
            caveats.add(Caveat.of(
                    CaveatKind.INEFFECTIVE,
                    setting,
                    "--mca takes two words, so " + ShellWord.shown(setting.name())
                            + " is not set, and the word after it is lost",
                    "write --mca NAME VALUE"));
        } else {
            options.add(setting);
        }
    }

    private void place(Map<String, String> values, long asked, Allocation job) {
        String mapping = values.getOrDefault("map-by", values.containsKey("bynode") ? "node" : "")
                .toLowerCase(Locale.ROOT);
        String hosts = values.getOrDefault("host", values.getOrDefault("H", ""));
        String perNode = Stream.of("N", "npernode", "ppn")
                .filter(values::containsKey)
                .map(values::get)
                .findFirst()
                .orElse(
                        values.containsKey("pernode")
                                ? "1"
                                : mapping.matches("ppr:[^:]*:node.*") ? mapping.split(":", -1)[1] : "");
        Allocation slots = hosts.isEmpty() ? job : listed(hosts);
        int ranks = asked >= Integer.MAX_VALUE || (asked == 0 && values.containsKey("opaque")) ? -1 : (int) asked;
        boolean byNode = mapping.matches("node(:.*)?");
        boolean bySlots = !mapping.matches(".*(ppr|pe=|span|seq|file|" + Setting.UNKNOWN + ").*")
                && Stream.of("opaque", "npersocket", "ppr", "rankfile", "rf", "cpus-per-proc", "cpus-per-rank")
                        .noneMatch(values::containsKey)
                && ranks <= slots.ranks();
        int known = Math.max(0, ranks);
        if (!perNode.isEmpty()) {
            allocation = new Allocation(known, ranks == 0 ? slots.nodes() : 0, Allocation.number(perNode), false)
                    .completed();
        } else if (slots.nodes() == 1 && ranks > 0) {
            allocation = new Allocation(ranks, 1, ranks, false);
        } else if (byNode && ranks > 0) {
            allocation = new Allocation(ranks, slots.nodes(), 0, true).completed();
        } else {
            boolean fills = bySlots && !(byNode && ranks < 0);
            allocation = new Allocation(
                    ranks == 0 && fills ? slots.ranks() : known, 0, fills ? slots.ranksPerNode() : 0, byNode);
        }
    }

    /** The slots of {@code --host a:4,b:4}, if each host has as many. */
    private static Allocation listed(String hosts) {
        Map<String, Integer> slots = new HashMap<>();
        for (String host : hosts.split(",", -1)) {
            String[] parts = host.split(":", 2);
            slots.merge(parts[0], parts.length == 1 ? 1 : Allocation.number(parts[1]), (a, b) -> Math.max(0, a + b));
        }
        Set<Integer> sizes = new HashSet<>(slots.values());
        return ShellWord.isKnown(hosts)
                ? new Allocation(
                                0,
                                slots.size(),
                                sizes.size() == 1 ? sizes.iterator().next() : 0,
                                false)
                        .completed()
                : Allocation.UNKNOWN;
    }

    private void export(String word, int line, Setting.Source source) {
        String[] parts = word.split("=", 2);
        if (parts.length == 2 && word.startsWith(Parameters.ENVIRONMENT_PREFIX)) {
            exports.add(new Setting(
                    parts[0].substring(Parameters.ENVIRONMENT_PREFIX.length()), parts[1], source, file, line));
        }
    }

    /** An unknown word that may be options. The last word, and a path, are taken for the program. */
    private boolean isOpaque(int at) {
        return text(at).startsWith(Setting.UNKNOWN) && !text(at).contains("/") && at + 1 < words.size();
    }

    private String text(int at) {
        return at < words.size() ? words.get(at).text() : "";
    }
}
