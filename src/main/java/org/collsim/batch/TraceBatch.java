package org.collsim.batch;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;
import static org.collsim.mpi.Collective.BARRIER;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.collsim.batch.table.RankArguments;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.io.InputException;
import org.collsim.io.files.Tsv;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mca.source.ParameterProblem;
import org.collsim.mca.source.ParameterProblem.ProblemKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.verify.EagerLimits;
import org.collsim.sim.verify.Transcript;
import org.jspecify.annotations.Nullable;

/**
 * The cases of {@code trace --batch}. As with the probe, each is traced once: on one node in order of its number of
 * ranks, and with a {@code layout} column in the order given.
 */
public final class TraceBatch {
    private enum CaseColumn {
        COLLECTIVE,
        COUNT,
        TYPE_SIZE,
        COMM_SIZE,
        LAYOUT,
        COMMUTATIVE,
        ROOT,
        SETTINGS,
        MCA,
        HAN_RULES,
        TUNED_RULES;

        @Override
        public String toString() {
            return Words.lowerCase(this);
        }
    }

    private static final int REQUIRED_FIELDS = 3;
    private static final List<CaseColumn> ON_ONE_NODE = List.of(
            CaseColumn.COLLECTIVE,
            CaseColumn.COMM_SIZE,
            CaseColumn.COUNT,
            CaseColumn.TYPE_SIZE,
            CaseColumn.COMMUTATIVE,
            CaseColumn.ROOT,
            CaseColumn.SETTINGS);
    private static final List<CaseColumn> ACROSS_NODES = List.of(
            CaseColumn.LAYOUT,
            CaseColumn.COLLECTIVE,
            CaseColumn.COUNT,
            CaseColumn.TYPE_SIZE,
            CaseColumn.COMMUTATIVE,
            CaseColumn.ROOT,
            CaseColumn.SETTINGS,
            CaseColumn.MCA,
            CaseColumn.HAN_RULES,
            CaseColumn.TUNED_RULES);
    private static final String NONE = "-";

    /** The commas of a type expression are followed by a bracket before the next key. */
    private static final String SETTING_END = ",(?![^=:)]*+\\))";

    private static final String COUNTS = "counts=";
    private static final String AFTER = "after=";

    /** @param rejection the error class with which MPI turns the arguments down, if it does */
    private record TracedCase(
            String columns,
            Selector selector,
            CallTree tree,
            @Nullable String rejection) {}

    private final Configuration base;
    private final Path files;
    private final Consumer<String> notes;
    private final Tsv row;
    private final boolean acrossNodes;
    private final Set<String> parameterNames;
    private final Map<List<String>, Selector> selectors = new HashMap<>();
    private final Map<String, TracedCase> cases = new LinkedHashMap<>();
    private final Set<String> noted = new HashSet<>();

    /**
     * Reads and checks all rows, so that a bad one is found before any result is written.
     *
     * @param files the folder of the rule files that rows name
     * @param notes is told, once each, why a row's settings have no effect
     */
    public TraceBatch(Configuration base, InputStream in, Path files, Consumer<String> notes) throws IOException {
        this.base = base;
        this.files = files;
        this.notes = notes;
        parameterNames = Set.copyOf(TunedParameters.names(base.release()));
        base.whyIgnored().ifPresent(noted::add);
        row = new Tsv(
                "standard input",
                in,
                Stream.of(CaseColumn.values()).map(CaseColumn::toString).toList(),
                REQUIRED_FIELDS);
        acrossNodes = has(CaseColumn.LAYOUT);
        if (!acrossNodes && !has(CaseColumn.COMM_SIZE)) {
            throw row.error("the header needs a column comm_size, or layout");
        }
        while (row.next()) {
            add();
        }
    }

    private boolean has(CaseColumn field) {
        return row.has(field.ordinal());
    }

    private int integer(CaseColumn field) {
        return row.integer(field.ordinal());
    }

    private String text(CaseColumn field) {
        return has(field) && !row.text(field.ordinal()).isEmpty() ? row.text(field.ordinal()) : NONE;
    }

    private void add() {
        // A row that lacks a field is refused before any of its values is judged.
        Stream.of(CaseColumn.values()).forEach(this::text);
        int count = integer(CaseColumn.COUNT);
        int typeBytes = integer(CaseColumn.TYPE_SIZE);
        int commutative = has(CaseColumn.COMMUTATIVE) ? row.zeroOrOne(CaseColumn.COMMUTATIVE.ordinal()) : 1;
        int root = has(CaseColumn.ROOT) ? integer(CaseColumn.ROOT) : 0;
        int stated = acrossNodes ? 0 : integer(CaseColumn.COMM_SIZE);
        try {
            Layout layout = acrossNodes ? Layout.parse(text(CaseColumn.LAYOUT)).created() : Layout.UNKNOWN;
            int ranks = layout.listedRanks().orElse(stated);
            Call plain = Call.named(text(CaseColumn.COLLECTIVE), ranks, Math.max(0, count), typeBytes)
                    .withLayout(layout)
                    .withCommutative(commutative == 1);
            String columns = header().stream()
                    .map(field -> ""
                            + switch (field) {
                                case COLLECTIVE -> plain.name();
                                case COMM_SIZE -> ranks;
                                case COUNT -> count;
                                case TYPE_SIZE -> typeBytes;
                                case COMMUTATIVE -> commutative;
                                case ROOT -> root;
                                default -> text(field);
                            })
                    .collect(joining("\t"));
            if (!cases.containsKey(columns)) {
                Collective collective = plain.collective();
                boolean badRoot = collective.isRooted() && (root < 0 || root >= ranks);
                // Gather and scatter check their root before their counts, and the others after.
                boolean badCount = count < 0 && collective != BARRIER && !(badRoot && collective.hasTwoSides());
                cases.put(
                        columns,
                        refine(
                                columns,
                                plain.withRoot(collective.isRooted() && !badRoot ? root : 0),
                                badCount ? "MPI_ERR_COUNT" : badRoot ? "MPI_ERR_ROOT" : null));
            }
        } catch (InputException e) {
            throw row.error("" + e.getMessage());
        }
    }

    /** A setting is a parameter, {@code counts=3/0/5}, {@code after=bcast}, or what {@code --rank} takes. */
    private TracedCase refine(String columns, Call plain, @Nullable String rejection) {
        Call call = plain;
        Call earlier = null;
        List<String> parameters = new ArrayList<>();
        for (String setting : items(CaseColumn.SETTINGS, SETTING_END)) {
            if (setting.startsWith(COUNTS)) {
                call = call.withCounts(counts(setting.substring(COUNTS.length())));
            } else if (setting.startsWith(AFTER)) {
                earlier = Call.named(
                                setting.substring(AFTER.length()),
                                plain.commSize(),
                                plain.common().recvCount(),
                                plain.common().recvTypeBytes())
                        .withLayout(plain.layout())
                        .withRoot(plain.root())
                        .withCommutative(plain.commutative());
            } else if (setting.contains(":")) {
                call = RankArguments.apply(call, List.of(setting));
            } else {
                parameters.add(setting);
            }
        }
        Selector selector = selectors.computeIfAbsent(
                List.of(
                        parameters.toString(),
                        text(CaseColumn.MCA),
                        text(CaseColumn.HAN_RULES),
                        text(CaseColumn.TUNED_RULES)),
                key -> selector(parameters));
        boolean hanLeft = earlier != null && CallTree.of(selector, earlier).drivesHanOut(call.collective());
        boolean repeats = earlier != null && earlier.name().equals(call.name());
        CallTree tree = CallTree.of(
                selector.on(hanLeft ? Communicator.WITHOUT_HAN : repeats ? Communicator.AGAIN : Communicator.SAME),
                call.withCountsOf(plain.countUnitBytes()));
        Transcript.pastLimit(Execution.of(base.release(), tree)).ifPresent(refusal -> {
            throw new InputException(refusal);
        });
        return new TracedCase(columns, selector, tree, rejection);
    }

    private List<String> items(CaseColumn field, String separator) {
        return text(field).equals(NONE)
                ? List.of()
                : Stream.of(text(field).split(separator, -1)).map(String::strip).toList();
    }

    private static List<Integer> counts(String pattern) {
        if (!pattern.matches("\\d{1,9}(?:/\\d{1,9})*+")) {
            throw new InputException("counts are whole numbers with / between them, not '" + pattern + "'");
        }
        return Stream.of(pattern.split("/", -1)).map(Integer::valueOf).toList();
    }

    /** The settings are written into a running job, so they are checked; mpirun takes whatever is in {@code mca}. */
    private Selector selector(List<String> checked) {
        List<Setting> settings =
                new ArrayList<>(checked.stream().map(TraceBatch::setting).toList());
        for (Setting setting : settings) {
            if (!parameterNames.contains(setting.name())) {
                throw new InputException("Open MPI " + base.release() + " has no tuned parameter " + setting.name()
                        + Words.suggestion(setting.name(), parameterNames));
            }
        }
        for (ParameterProblem problem : ParameterProblem.findAll(Parameters.of(base.release(), settings))) {
            if (problem.kind() == ProblemKind.REJECTED_VALUE) {
                throw new InputException(problem.message() + "; " + problem.remedy());
            }
        }
        items(CaseColumn.MCA, " +").forEach(item -> settings.add(setting(item)));
        name(CaseColumn.TUNED_RULES, TunedParameters.RULES_FILENAME, TunedParameters.USE_DYNAMIC_RULES, settings);
        name(CaseColumn.HAN_RULES, HanParameters.RULES_FILENAME, HanParameters.USE_FILE, settings);
        Configuration configuration = new Configuration(
                        base.parameters().with(settings),
                        base.rules().filter(file -> text(CaseColumn.TUNED_RULES).equals(NONE)),
                        base.hanRules()
                                .filter(file -> text(CaseColumn.HAN_RULES).equals(NONE)),
                        base.layout())
                .withNamedFiles();
        configuration.whyIgnored().filter(noted::add).ifPresent(notes);
        return Selector.of(configuration);
    }

    private void name(CaseColumn file, String parameter, String gate, List<Setting> settings) {
        if (!text(file).equals(NONE)) {
            settings.add(Setting.of(parameter, files.resolve(text(file)).toString(), Setting.Source.COMMAND_LINE));
            settings.add(Setting.of(gate, "1", Setting.Source.IMPLIED));
        }
    }

    private static Setting setting(String item) {
        String[] nameAndValue = item.split("=", 2);
        if (nameAndValue.length < 2) {
            throw new InputException("a setting is name=value, not '" + item + "'");
        }
        return Setting.of(nameAndValue[0].strip(), nameAndValue[1].strip(), Setting.Source.COMMAND_LINE);
    }

    private List<CaseColumn> header() {
        return acrossNodes ? ACROSS_NODES : ON_ONE_NODE;
    }

    /** @param rendezvous whether every send waits for its receive, whatever the eager limits */
    public void write(Writer out, boolean rendezvous) throws IOException {
        List<TracedCase> ordered = new ArrayList<>(cases.values());
        ordered.sort(comparingInt(one -> acrossNodes ? 0 : one.tree.call().commSize()));
        TraceRows rows =
                new TraceRows(out, header().stream().map(CaseColumn::toString).collect(joining("\t")), acrossNodes);
        Map<Selector, EagerLimits> limits = new HashMap<>();
        for (TracedCase one : ordered) {
            if (one.rejection != null && one.selector.startupFailure().isEmpty()) {
                rows.writeRejected(one.columns, one.selector, one.tree.call().commSize(), one.rejection);
            } else {
                rows.write(
                        one.columns,
                        one.selector,
                        one.tree,
                        rendezvous
                                ? EagerLimits.RENDEZVOUS
                                : limits.computeIfAbsent(one.selector, key -> EagerLimits.of(key.configuration())));
            }
        }
    }
}
