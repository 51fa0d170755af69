package org.collsim.timings;

import static java.util.stream.Collectors.joining;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.io.InputException;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.Components.Component;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.site.LaunchLine;

/** The command that started a run, as the log shows it, with the variables that were set before it. */
final class EchoedCommand {
    private static final Pattern LAUNCHER =
            Pattern.compile("(?:^|[\\s/:])(mpirun|mpiexec|orterun|prterun|srun)(?:\\.\\w+)?\\s+-");
    private static final String VALUE = "[\"']?([^\\s\"']*+)";
    private static final Pattern SETTING =
            Pattern.compile("(?:-[go]?mca\\s++(\\w++)\\s++|(?<!\\w)OMPI_MCA_(\\w++) ?= ?)" + VALUE);
    private static final Pattern UNSET = Pattern.compile("OMPI_MCA_(\\w++)");
    private static final Pattern DEVICE =
            Pattern.compile("\\s(?:-d|--accelerator)[ =]*(cuda|rocm|openacc|sycl|managed)\\b");

    private final Map<String, String> exported = new TreeMap<>();
    private final Map<String, String> own = new TreeMap<>();

    /** The launch command, or an empty text. */
    String line = "";

    /** Whether the line is a command or sets parameters; if so, it is taken in. */
    boolean take(String text) {
        boolean launches = isLaunch(text);
        if (text.matches("\\W*unset\\s.*")) {
            UNSET.matcher(text).results().forEach(match -> exported.remove(match.group(1)));
            return true;
        }
        if (launches && !line.isEmpty()) {
            forget();
        }
        boolean sets = false;
        for (Matcher match = SETTING.matcher(text); match.find(); sets = true) {
            String name = match.group(match.group(1) == null ? 2 : 1);
            // A shell traces the assignments before a command on lines of their own; those hold for that command only.
            boolean lasts = !launches
                    && match.group(2) != null
                    && (text.contains("export ") || !text.startsWith("+") || exported.containsKey(name));
            if (!line.isEmpty()) {
                forget();
            }
            (lasts ? exported : own).put(name, match.group(3));
        }
        line = launches ? text : line;
        return launches || sets;
    }

    static boolean isLaunch(String text) {
        return LAUNCHER.matcher(text).find() && !text.contains(" --version");
    }

    /** Drops all but the exported variables. */
    void forget() {
        own.clear();
        line = "";
    }

    /** The ranks, their places, the kind of GPU buffers, and the transport if it was chosen. */
    Map<Column, String> placement() {
        Map<Column, String> facts = new EnumMap<>(Column.class);
        LaunchLine.placementIn(line)
                .ifPresent(placement -> facts.putAll(Map.of(
                        Column.RANKS,
                        "" + placement.ranks(),
                        Column.NODES,
                        "" + placement.nodes(),
                        Column.PPN,
                        "" + placement.layout().ranksPerNode(),
                        Column.MAP_BY,
                        placement.mapping())));
        facts.values().removeIf(value -> value.matches("0?"));
        DEVICE.matcher(line).results().findFirst().ifPresent(match -> facts.put(Column.BUFFERS, match.group(1)));
        String transport = describe("pml|btl|mtl");
        if (!transport.isEmpty()) {
            facts.put(Column.JOB, transport.replace('=', ':').replace(',', '+'));
        }
        return facts;
    }

    /** The settings other than a forced algorithm by which two runs of the default may differ. */
    String otherSettings() {
        return describe("coll(?!_tuned_(use_dynamic_rules|\\w+_algorithm\\w*)$)(_\\w+)?")
                + (line.matches(".*\\s--?(tune|am)\\s.*") ? line : "");
    }

    /**
     * What the settings force for a collective; nothing if they are silent on it.
     *
     * @param layout where the ranks were, if that is known
     */
    Map<Column, String> choice(
            Configuration site, Collective collective, int ranks, Layout layout, Consumer<String> notes) {
        Map<String, String> settings = settings();
        Configuration run = site.withLayout(layout).with(settings);
        boolean gated = settings.containsKey(TunedParameters.USE_DYNAMIC_RULES);
        boolean on = !gated || run.tuned().useDynamicRules();
        if ((on && !run.parameters().text(TunedParameters.RULES_FILENAME).isEmpty())
                || run.han().usesFile()) {
            throw new InputException("it ran under a rule file, so it is neither the default nor one algorithm");
        }
        String named = settings.get(TunedParameters.algorithmName(collective));
        int id = run.tuned().forcedId(collective);
        if (named != null && id == 0 && !named.matches("0|ignore")) {
            throw new InputException("cannot tell which algorithm '" + named + "' is");
        }
        boolean forces = on && id != 0;
        boolean forcesHan = Stream.of(
                        HanParameters.algorithmName(collective),
                        HanParameters.simpleName(collective),
                        HanParameters.segmentName(collective))
                .anyMatch(settings::containsKey);
        Optional<Component> vendor = Selector.of(run)
                .select(Call.of(collective, ranks, ranks, Float.BYTES))
                .vendor();
        if (!forces && vendor.isPresent()) {
            return Map.of(Column.ALGORITHM, vendor.get().toString());
        }
        if (!forces && !forcesHan) {
            return named == null ? Map.of() : Map.of(Column.ALGORITHM, "0");
        }
        if (forces && !gated) {
            notes.accept(
                    "it counts as forced, though the log does not show " + TunedParameters.USE_DYNAMIC_RULES + " on");
        }
        Selection selection = Selector.of(
                        run.with(TunedParameters.USE_DYNAMIC_RULES, "1").withLayout(forces ? layout : new Layout(2)))
                .select(Call.of(collective, forces ? ranks : 4, ranks, Float.BYTES))
                .atBest();
        if (!forces) {
            return selection.algorithm().orElse(null) instanceof HanChoice han
                    ? Map.of(Column.ALGORITHM, TimedChoice.of(han).id(), Column.SEGMENT_SIZE, "" + han.segmentBytes())
                    : Map.of();
        }
        Choice choice = selection
                .tunedChoice()
                .orElseThrow(() -> new InputException(selection.component()
                        + " took this run, not the forced algorithm; if it was off, add --mca coll ^"
                        + selection.component()));
        return Map.of(
                Column.ALGORITHM, "" + id,
                Column.FANOUT, "" + choice.fanout(),
                Column.SEGMENT_SIZE, "" + choice.segmentBytes(),
                Column.MAX_REQUESTS, "" + choice.maxRequests());
    }

    private Map<String, String> settings() {
        Map<String, String> settings = new TreeMap<>(exported);
        settings.putAll(own);
        return settings;
    }

    private String describe(String names) {
        return settings().entrySet().stream()
                .filter(setting -> setting.getKey().matches(names))
                .map(Object::toString)
                .collect(joining(" "));
    }
}
