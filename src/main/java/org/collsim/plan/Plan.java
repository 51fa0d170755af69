package org.collsim.plan;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.collsim.calibrate.Predictor;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.estimate.TimeModel;
import org.collsim.estimate.TimingLookup;
import org.collsim.estimate.Variants;
import org.collsim.io.InputException;
import org.collsim.io.ProgressListener;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;
import org.collsim.mca.NbcBasicParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.plan.CampaignRound.PlannedRun;
import org.collsim.select.Configuration;
import org.collsim.timings.Conditions;
import org.collsim.timings.Measurements;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;

/** All that a benchmark campaign may time. It gives the launches, in rounds or in full. */
public final class Plan {
    private static final int MAX_REPETITIONS = 1000;

    private final PlanOptions options;
    private final RunParameters runParameters;
    private final Predictor model;
    private final TimingLookup untouched;
    private final TimingLookup withoutHan;
    private final List<Task> tasks = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    private Plan(Configuration site, PlanOptions options) {
        if (site.layout().isListed()) {
            throw new InputException("a campaign runs on many rank counts, so give --ppn instead of --layout");
        }
        this.options = options;
        runParameters = new RunParameters(site, notes);
        model = Predictor.of(options.machine(), runParameters.untouched());
        untouched = new TimingLookup(runParameters.untouched());
        withoutHan = new TimingLookup(model.selector().configuration());
    }

    /** Of the site's parameters, those that would change what a run times are overridden. */
    public static Plan of(Configuration site, PlanOptions options) {
        Plan plan = new Plan(site, options);
        List<Collective> untimed = new ArrayList<>();
        for (Collective collective : options.scope().collectives()) {
            if ((options.suite() == Suite.BUILTIN || Suite.canTime(collective))
                    && !TunedAlgorithm.of(site.release(), collective).isEmpty()) {
                Workload.of(options, collective, plan.model.layout(), plan.notes)
                        .forEach((on, weights) ->
                                plan.add(collective, on.commSize(), on.layout().nodes(on.commSize()), weights));
            } else {
                untimed.add(collective);
            }
        }
        String why = options.suite() + " has no benchmark for " + Words.list(untimed, "or")
                + ", or tuned no algorithms in Open MPI " + site.release();
        if (plan.tasks.isEmpty() && plan.nonBlocking().isEmpty()) {
            throw new InputException(untimed.isEmpty() ? "no rank count and size is left to time" : why);
        }
        if (!untimed.isEmpty() && !options.scope().collectives().equals(Collective.ALL)) {
            plan.notes.add(why);
        }
        return plan;
    }

    /** What is cheap and telling. Its timings alone are enough for {@code tune}. */
    public CampaignRound firstRound(ProgressListener progress) {
        return after(Measurements.NONE, progress);
    }

    /** The round that follows from all results so far; it has no launches when the campaign is done. */
    public CampaignRound after(Measurements results, ProgressListener progress) {
        return new RoundPlanner(
                        this,
                        Forecast.of(this, results, progress),
                        new TimeModel(configuration(), results.cells()),
                        new ArrayList<>(notes))
                .next(!results.cells().isEmpty());
    }

    /** Every candidate at every size, less those that are predicted to be furthest behind, until the budget is kept. */
    public CampaignRound full(int repetitions, Budget budget, ProgressListener progress) {
        if (repetitions < 1 || repetitions > MAX_REPETITIONS) {
            throw new InputException("repetitions are from 1 to " + MAX_REPETITIONS + ", not " + repetitions);
        }
        List<String> told = new ArrayList<>(notes);
        List<PlannedRun> once = budget.prune(this, Forecast.of(this, Measurements.NONE, progress), repetitions, told);
        // The repetitions of a run lie far apart, so that a passing disturbance spoils only one of them.
        return round(
                1,
                Collections.nCopies(repetitions, once).stream()
                        .flatMap(List::stream)
                        .toList(),
                0,
                told);
    }

    /** By collective and ranks. */
    public List<Task> tasks() {
        return List.copyOf(tasks);
    }

    /** The MCA parameters with which a launch runs what it is named for. */
    public Map<String, String> parameters(PlannedRun launch) {
        return runParameters.of(launch.task(), launch.candidate());
    }

    public PlanOptions options() {
        return options;
    }

    /** The release, the layout, and the site's parameters less those that would change what a run times. */
    public Configuration configuration() {
        return runParameters.untouched();
    }

    CampaignRound round(int number, List<PlannedRun> launches, double laterNodeSeconds, List<String> told) {
        launches.stream()
                .max(comparingLong(Suite::bufferBytes))
                .filter(launch -> Suite.bufferBytes(launch) > Suite.USUAL_BUFFER_BYTES)
                .ifPresent(launch -> told.add(
                        launch.task().collective() + " on " + launch.task().ranks()
                                + " ranks needs buffers of " + Sizes.format(Suite.bufferBytes(launch))
                                + " on a rank; if the nodes lack that memory, lower --max-bytes"));
        return new CampaignRound(this, number, launches, laterNodeSeconds, told);
    }

    Predictor model() {
        return model;
    }

    /** The site's own choices that every run gets. */
    Map<String, String> commonParameters() {
        return runParameters.common;
    }

    /** On how many nodes a ping-pong runs, for calibration: on one, on two, or both. */
    List<Integer> pingPongNodes() {
        Layout layout = configuration().layout();
        if (layout.ranksPerNode() == 1) {
            return List.of(2);
        }
        return tasks.stream().anyMatch(task -> layout.spansNodes(task.ranks())) ? List.of(1, 2) : List.of(1);
    }

    /** The largest size that any run times. */
    long pingPongBytes() {
        return tasks.stream().mapToLong(task -> task.bytes(task.sizes() - 1)).reduce(Float.BYTES, Math::max);
    }

    /** A cell with no times yet. */
    TimedCell cell(Collective collective, int ranks, int nodes, long bytes) {
        Layout layout = layout(ranks, nodes);
        Conditions conditions = new Conditions("", 0, layout.ranksPerNode(), layout.isByNode() ? "node" : "", "");
        return new TimedCell(collective, ranks, bytes, 0, conditions, options.metric(), new TreeMap<>());
    }

    /** The site's, unless a program's communicator lies on other nodes than that would give it. */
    Layout layout(int ranks, int nodes) {
        Layout usual = model.layout();
        return usual.nodes(ranks) == nodes ? usual : new Conditions("", nodes, 0, "", "").layout(ranks, usual);
    }

    /** The program's non-blocking calls, if libnbc has parameters for them. */
    List<Call> nonBlocking() {
        return options.scope().profile().stream()
                .flatMap(profile -> profile.nonBlocking().stream())
                .map(row -> row.call().placed(configuration().layout()))
                .filter(call -> options.scope().contains(call.collective(), call.commSize())
                        && !NbcBasicParameters.enumerators(configuration().release(), call.collective())
                                .isEmpty())
                .toList();
    }

    /** What tuned's own decision picks. */
    Optional<Choice> picked(Call call) {
        return TimingLookup.choice(withoutHan.select(call));
    }

    boolean hanTakes(Call call) {
        return untouched.select(call).atBest().hanChoice().isPresent();
    }

    private void add(Collective collective, int ranks, int nodes, NavigableMap<Long, Double> weights) {
        TunedParameters tuned = configuration().tuned();
        long maxBytes = Math.max(1, weights.lastKey());
        Set<TimedChoice> candidates = new TreeSet<>(List.of(TimedChoice.DEFAULT));
        for (Choice choice : Variants.of(tuned, collective, ranks, maxBytes)) {
            candidates.add(new TimedChoice(options.variants() ? choice : plain(choice.algorithm())));
        }
        Call largest = cell(collective, ranks, nodes, maxBytes).call();
        if (configuration().layout().isKnown() && hanTakes(largest)) {
            for (HanChoice choice : configuration().han().variants(collective, maxBytes)) {
                if (options.variants() || isPlain(TimedChoice.of(choice))) {
                    candidates.add(TimedChoice.of(choice));
                }
            }
        }
        runParameters.installed(largest).ifPresent(candidates::add);
        Task task = new Task(
                collective, ranks, nodes, List.copyOf(candidates), weights.firstKey(), List.copyOf(weights.values()));
        runParameters.requireObeyed(task);
        tasks.add(task);
    }

    /** Whether it has the segment size and fan-out that it gets when nothing but the algorithm is forced. */
    boolean isPlain(TimedChoice candidate) {
        HanChoice han = candidate.han();
        Choice choice = candidate.choice();
        return han != null
                ? han.equals(han.withSegmentBytes(HanChoice.DEFAULT_SEGMENT_BYTES))
                : choice == null || choice.equals(plain(choice.algorithm()));
    }

    private Choice plain(TunedAlgorithm algorithm) {
        return configuration().tuned().choice(algorithm, TimedChoice.FORCED_FANOUT, 0, 0);
    }
}
