package org.collsim.cli;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.io.InputException;
import org.collsim.io.Tsv;
import org.collsim.io.Words;
import org.collsim.mca.ParameterProblem;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.report.TraceRows;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.verify.EagerLimits;
import org.collsim.sim.verify.Transcript;
import org.collsim.sim.verify.Verifier;
import org.jspecify.annotations.Nullable;

/** The cases of {@code trace --batch}. As with the probe, each is traced once, in order of its number of ranks. */
final class TraceBatch {
    private static final List<String> COLUMNS =
            List.of("collective", "comm_size", "count", "type_size", "commutative", "root", "settings");
    private static final String COUNTS = "counts=";

    /** @param rejection the error class with which MPI turns the arguments down, if it does */
    private record Case(
            String columns,
            Selector selector,
            Call call,
            @Nullable String rejection) {}

    private final Configuration base;
    private final Console console;
    private final Set<String> parameterNames;
    private final Map<List<String>, Selector> selectors = new HashMap<>();
    private final Map<String, Case> cases = new LinkedHashMap<>();
    private boolean warnedOfGate;

    private TraceBatch(Configuration base, Console console) {
        this.base = base;
        this.console = console;
        parameterNames = Set.copyOf(TunedParameters.names(base.release()));
    }

    /** Reads and checks all of standard input, so that a bad row is found before any result is written. */
    static TraceBatch read(Configuration base, Console console) throws IOException {
        TraceBatch batch = new TraceBatch(base, console);
        Tsv rows = new Tsv("standard input", console.in(), COLUMNS);
        while (rows.next()) {
            batch.add(rows);
        }
        return batch;
    }

    private void add(Tsv row) {
        String name = row.text(0);
        int ranks = row.integer(1);
        int count = row.integer(2);
        int typeBytes = row.integer(3);
        int commutative = row.zeroOrOne(4);
        int root = row.integer(5);
        String settings = row.text(6).isEmpty() ? "-" : row.text(6);
        try {

            Collective collective = Collective.parse(name);
            String columns = collective + "\t" + ranks + "\t" + count + "\t" + typeBytes + "\t" + commutative + "\t"
                    + root + "\t" + settings;
            if (!cases.containsKey(columns)) {
                boolean badRoot = collective.isRooted() && (root < 0 || root >= ranks);
                // Gather and scatter check their root before their counts, and the others after.
                boolean badCount =
                        count < 0 && collective != Collective.BARRIER && !(badRoot && collective.hasTwoSides());
                Call call = Call.of(collective, ranks, Math.max(0, count), typeBytes)
                        .withCommutative(commutative == 1)
                        .withRoot(collective.isRooted() && !badRoot ? root : 0);
                cases.put(
                        columns,
                        refine(columns, call, settings, badCount ? "MPI_ERR_COUNT" : badRoot ? "MPI_ERR_ROOT" : null));
            }
        } catch (InputException e) {
            throw row.error("" + e.getMessage());
        }
    }

    /** A setting is an MCA parameter, {@code counts=3/0/5}, or what {@code --rank} takes, such as {@code root:in-place}. */
    private Case refine(String columns, Call plain, String settings, @Nullable String rejection) {
        Call call = plain;
        List<String> parameters = new ArrayList<>();
        for (String item : settings.equals("-") ? new String[0] : settings.split(",", -1)) {
            String setting = item.strip();
            if (setting.startsWith(COUNTS)) {
                call = call.withCounts(counts(setting.substring(COUNTS.length())));
            } else if (setting.contains(":")) {
                call = RankArguments.apply(call, List.of(setting));
            } else {
                parameters.add(setting);
            }
        }
        Selector selector = selectors.computeIfAbsent(parameters, this::selector);
        Optional<String> refusal = Transcript.pastLimit(Execution.of(selector, call));
        if (refusal.isPresent()) {
            throw new InputException(refusal.get());
        }
        return new Case(columns, selector, call, rejection);
    }

    private static List<Integer> counts(String pattern) {
        if (!Stream.of(pattern.split("/", -1)).allMatch(count -> count.matches("\\d{1,9}"))) {
            throw new InputException("counts are whole numbers with / between them, not '" + pattern + "'");
        }
        return Stream.of(pattern.split("/", -1)).map(Integer::valueOf).toList();
    }

    private Selector selector(List<String> parameters) {
        List<Setting> settings = new ArrayList<>();
        for (String parameter : parameters) {
            String[] nameAndValue = parameter.split("=", 2);
            String name = nameAndValue[0].strip();
            if (nameAndValue.length < 2) {
                throw new InputException("a setting is name=value, not '" + parameter + "'");
            }
            if (!parameterNames.contains(name)) {
                throw new InputException("Open MPI " + base.release() + " has no tuned parameter " + name
                        + Words.suggestion(name, parameterNames));
            }
            settings.add(Setting.of(name, nameAndValue[1].strip(), Setting.Source.COMMAND_LINE));
        }
        for (ParameterProblem problem : ParameterProblem.findAll(Parameters.of(base.release(), settings))) {
            if (problem.kind() == ParameterProblem.Kind.REJECTED_VALUE) {
                throw new InputException(problem.message() + "; " + problem.remedy());
            }
        }
        Configuration configuration = base.withParameters(base.parameters().with(settings));
        if (!settings.isEmpty() && !configuration.tuned().useDynamicRules() && !warnedOfGate) {
            warnedOfGate = true;
            console.note("tuned ignores forced algorithms without --mca " + TunedParameters.USE_DYNAMIC_RULES + " 1");
        }
        return Selector.of(configuration);
    }

    void write(Writer out, EagerLimits eagerLimits) throws IOException {
        List<Case> ordered = new ArrayList<>(cases.values());
        ordered.sort(Comparator.comparingInt(one -> one.call().commSize()));
        out.write(String.join("\t", COLUMNS) + "\t" + TraceRows.HEADER + "\n");
        for (Case one : ordered) {
            boolean started = one.selector().startupFailure().isEmpty();
            if (one.rejection() != null && started) {
                TraceRows.writeRejected(out, one.columns(), one.call().commSize(), one.rejection());
            } else {
                Execution execution = Execution.of(one.selector(), one.call());
                Transcript transcript = new Transcript(execution);
                TraceRows.write(
                        out,
                        one.columns(),
                        execution,
                        Verifier.verify(execution, eagerLimits, transcript),
                        transcript,
                        started);
            }
        }
    }
}
