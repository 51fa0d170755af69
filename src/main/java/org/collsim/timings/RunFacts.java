package org.collsim.timings;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;

/**
 * Tells what each run of a log was, which the benchmark does not print. A user's pattern counts most, then an echoed
 * command, a heading, the file's name and its folders'.
 */
final class RunFacts {
    private static final int MAX_LINE = 2000;
    private static final int MAX_HEADING = 200;
    private static final int FOLDERS = 3;

    /** Of a job's other output, only so many lines before a run are searched for its heading. */
    private static final int MAX_WAITING = 1000;

    private static final Pattern FORCING = Pattern.compile("(mca +|MCA_)coll_\\w+_algorithm");

    /** Open MPI frames its messages with this. */
    private static final String FRAME = "-".repeat(74);

    /** Messages that start with a host, dates, and lines without a word. */
    private static final Pattern NOISE = Pattern.compile(
            "(\\[[^\\] ]*:\\d+]|srun: ).*|.*(\\d\\d:\\d\\d:\\d\\d|MPI_Finalize).*|\\P{L}*|(real|user|sys)\\s.*");

    /**
     * @param origin if the run counts as the default only for want of a name: what tells it from other such runs
     * @param how where the facts come from, as clauses; empty if only from a name of {@link RunName}'s form
     */
    record Understood(Map<Column, String> facts, String origin, Optional<String> how) {}

    private final Path file;
    private final Rows rows;
    private final boolean showsForcing;
    private final List<Labels.Label> names = new ArrayList<>();
    private final Map<Column, String> pathMatched;
    private final Map<Column, String> matched = new EnumMap<>(Column.class);
    private final Deque<String> waiting = new ArrayDeque<>();
    private final EchoedCommand command = new EchoedCommand();
    private final Map<Column, Labels.Label> headings = new EnumMap<>(Column.class);
    private final Map<List<Object>, Integer> tables = new HashMap<>();

    /** Of the lines since the last table: whether one was a command or a setting, was not understood, and so on. */
    private boolean told;

    private boolean unexplained;
    private boolean framed;
    private boolean afterLaunch;
    private boolean severalLaunches;
    private boolean labelled;
    private boolean patterned;

    RunFacts(Path file, String text, Rows rows) {
        this.file = file;
        this.rows = rows;
        showsForcing = FORCING.matcher(text).find();
        Path path = file.toAbsolutePath().normalize();
        int count = path.getNameCount();
        for (int i = Math.max(0, count - 1 - FOLDERS); i < count; i++) {
            Labels.Label label = rows.labels.read(path.getName(i).toString(), i == count - 1);
            // A folder far up may have any name, so it counts only if all of it is understood.
            if (i >= count - 2 || label.whole()) {
                names.add(label);
            }
        }
        RunName.leadingId(file)
                .ifPresent(id -> names.add(new Labels.Label(Map.of(Column.ALGORITHM, id), Set.of(), true)));
        pathMatched = Labels.match(rows.patterns, path.toString());
        matched.putAll(pathMatched);
    }

    /** Takes in a line that is not the benchmark's own. */
    void line(String text) {
        waiting.addLast(text);
        if (waiting.size() > MAX_WAITING) {
            String old = waiting.removeFirst();
            if (old.contains("OMPI_MCA_")) {
                read(old);
            }
        }
    }

    private void read(String text) {
        framed ^= text.equals(FRAME);
        if (framed || text.length() > MAX_LINE) {
            afterLaunch = false;
            return;
        }
        Map<Column, String> own = Labels.match(rows.patterns, text);
        matched.putAll(own);
        patterned |= !own.isEmpty();
        String before = command.line;
        boolean launches = EchoedCommand.isLaunch(text);
        // With no output between two commands, the log lists them apart from their results.
        if (launches) {
            severalLaunches = afterLaunch && (severalLaunches || !sameCommand(before, text));
        }
        if (command.take(text)) {
            told = true;
            afterLaunch |= launches;
            return;
        }
        afterLaunch &= text.startsWith("+");
        if (text.matches("\\++ [a-z_A-Z].*")
                || (own.isEmpty() && NOISE.matcher(text).matches() && !text.matches("(?i).*alg.*"))) {
            return;
        }
        Labels.Label label = rows.labels.read(StringUtils.left(text, MAX_HEADING), false);
        Labels.Label earlier = label.facts().containsKey(Column.ALGORITHM) ? headings.get(Column.ALGORITHM) : null;
        headings.entrySet()
                .removeIf(heading ->
                        heading.getKey().describesChoice() && heading.getValue().equals(earlier));
        label.facts().keySet().forEach(column -> headings.put(column, label));
        labelled |= !label.facts().isEmpty() || !own.isEmpty();
        unexplained |= !label.whole();
    }

    /** Called at a table's title. With nothing new before it, a table is of the same run, or repeats it. */
    void settle() {
        waiting.forEach(this::read);
        waiting.clear();
        if (!told && (labelled || unexplained)) {
            command.forget();
            severalLaunches = false;
        }
        if (!patterned && (told || labelled || unexplained)) {
            matched.keySet().removeIf(Column::describesChoice);
            pathMatched.forEach(matched::putIfAbsent);
        }
        if ((unexplained || (told && showsForcing)) && !labelled) {
            headings.keySet().removeIf(Column::describesChoice);
        }
        told = labelled = patterned = unexplained = framed = afterLaunch = false;
    }

    /** @param printed what the benchmark itself states */
    Understood understand(Optional<Collective> collective, Map<Column, String> printed, Consumer<String> notes) {
        if (severalLaunches && rows.patterns.isEmpty()) {
            throw new InputException(
                    "several commands stand before this run, and any may be its own; keep each with its output");
        }
        Map<Column, String> facts = new EnumMap<>(Column.class);
        Map<Column, Clue> sources = new EnumMap<>(Column.class);
        BiConsumer<Clue, Map<Column, String>> add = (source, more) -> more.forEach((column, value) -> {
            facts.put(column, value);
            sources.put(column, source);
        });
        names.forEach(label -> add.accept(Clue.NAME, label.of(collective)));
        headings.forEach((column, label) -> Optional.ofNullable(
                        label.of(collective).get(column))
                .ifPresent(value -> add.accept(Clue.HEADING, Map.of(column, value))));
        add.accept(Clue.COMMAND, command.placement());
        add.accept(Clue.PATTERN, matched);
        Series.Facts launched = new Series.Facts(new EnumMap<>(facts), rows.options);
        facts.putAll(printed);
        Series.Facts stated = new Series.Facts(facts, rows.options);
        int ranks = stated.number(Column.RANKS);
        // IMB also runs on the first few of the ranks that were launched.
        int nodes = launched.number(Column.NODES);
        if (launched.number(Column.RANKS) > ranks && ranks > 0 && nodes > 0) {
            Layout layout = launched.conditions().layout(launched.number(Column.RANKS));
            facts.put(Column.PPN, "" + layout.ranksPerNode());
            facts.put(Column.NODES, "" + (layout.isByNode() ? Math.min(ranks, nodes) : layout.nodes(ranks)));
        }
        String origin = "";
        boolean presumed = false;
        collective.ifPresent(known -> facts.put(Column.COLLECTIVE, known.toString()));
        if (collective.isPresent() && ranks > 1) {
            if (!matched.containsKey(Column.ALGORITHM)) {
                add.accept(
                        Clue.COMMAND,
                        command.choice(
                                rows.options.site(),
                                collective.get(),
                                ranks,
                                stated.conditions().layout(ranks),
                                notes));
            }
            origin = command.otherSettings();
            if (stated.text(Column.ALGORITHM).isEmpty()) {
                origin = showsForcing && !command.line.isEmpty() ? origin : origin(facts);
                facts.put(Column.ALGORITHM, "0");
                presumed = !origin.isEmpty();
            }
        }
        Set<Clue> used = new LinkedHashSet<>(sources.values());
        String how = (used.isEmpty() ? "" : ", from " + Words.list(used, "and"))
                + (presumed ? ", since nothing names an algorithm" : "");
        boolean usual = RunName.isStandard(file) && used.equals(Set.of(Clue.NAME)) && !presumed;
        return new Understood(facts, origin, usual ? Optional.empty() : Optional.of(how));
    }

    /** Files that differ only in a run's number are repetitions, and so are equal commands in one trace. */
    private String origin(Map<Column, String> facts) {
        String which = command.line.startsWith("+")
                ? command.line
                : "" + tables.merge(List.copyOf(facts.values()), 1, Integer::sum);
        return Labels.withoutCounter(file.toString()) + " " + which;
    }

    private static boolean sameCommand(String first, String second) {
        return first.substring(Math.max(0, first.indexOf(" -")))
                .equals(second.substring(Math.max(0, second.indexOf(" -"))));
    }

    /** Where a fact comes from. */
    private enum Clue {
        NAME("its name"),
        HEADING("a heading"),
        COMMAND("its command"),
        PATTERN("the pattern");

        private final String words;

        Clue(String words) {
            this.words = words;
        }

        @Override
        public String toString() {
            return words;
        }
    }
}
