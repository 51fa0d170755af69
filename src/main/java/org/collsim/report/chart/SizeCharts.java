package org.collsim.report.chart;

import static java.util.Comparator.comparing;
import static org.collsim.mpi.Collective.BARRIER;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.check.map.Scope;
import org.collsim.check.map.Source;
import org.collsim.estimate.Scorer;
import org.collsim.io.ProgressListener;
import org.collsim.io.collect.Grouping;
import org.collsim.io.text.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.report.Figures;
import org.collsim.report.GivenFile;
import org.collsim.report.chart.SizeChart.Comparison;
import org.collsim.report.chart.SizeChart.TimeCurve;
import org.collsim.report.chart.SizeChart.TimePoint;
import org.collsim.score.Score;
import org.collsim.score.Score.CellScore;
import org.collsim.score.Score.DefaultCost;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Selector;
import org.collsim.sim.machine.Machine;
import org.collsim.timings.Conditions;
import org.collsim.timings.Measurements;
import org.collsim.timings.Metric;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;

/** Gathers the measured and the predicted times of each collective into sweeps over size. */
public final class SizeCharts {
    private static final List<Integer> USUAL_RANKS = List.of(4, 16, 64, 256);
    private static final long SMALLEST_BYTES = 4;
    private static final long LARGEST_BYTES = 4 << 20;

    /**
     * Geometric means of the selected algorithm's time over the fastest one's.
     *
     * @param cells how many calls they cover
     * @param caveat which calls have no time of their own; or empty
     */
    public record SlowDowns(long cells, double slowDown, double untunedSlowDown, String caveat) {}

    private record SweepKey(int ranks, Conditions conditions, Metric metric, long typeBytes) {}

    private final Configuration subject;
    private final Scope scope;
    private final Selector selector;
    private final Release release;
    private final IdentityHashMap<TimedCell, CellScore> scores = new IdentityHashMap<>();
    private final Map<Collective, List<SizeChart>> sweeps = new EnumMap<>(Collective.class);
    private final List<String> doubts = new ArrayList<>();
    private final Map<Collective, String> notes = new EnumMap<>(Collective.class);

    public SizeCharts(
            Configuration subject,
            Scope scope,
            Measurements measurements,
            Optional<Machine> machine,
            ProgressListener progress) {
        this.subject = subject;
        this.scope = scope;
        selector = Selector.of(subject);
        release = subject.release();
        Predicate<TimedCell> inScope = cell -> scope.contains(cell.collective(), cell.ranks());
        List<TimedCell> cells = measurements.cells().stream().filter(inScope).toList();

        // All timings are scored, as it takes all to tell whose the rows of algorithm 0 are.
        if (cells.stream().anyMatch(TimedCell::hasRivals)) {
            Scorer.score(subject, measurements).cells().stream()
                    .filter(each -> inScope.test(each.cell()))
                    .forEach(each -> scores.put(each.cell(), each));
            doubts.addAll(Scorer.doubts(subject, measurements, DefaultCost.PICKED));
        }
        Map<Collective, List<TimedCell>> byCollective = new Measurements(cells, List.of(), 0, List.of()).byCollective();
        List<Collective> collectives = scope.collectives();
        for (int i = 0; i < collectives.size(); i++) {
            Collective collective = collectives.get(i);
            Optional<PredictedCurves> predictions =
                    machine.map(model -> new PredictedCurves(model, subject, hasFile()));
            List<TimedCell> own = byCollective.getOrDefault(collective, List.of());
            sweeps.put(
                    collective,
                    own.isEmpty()
                            ? predictions
                                    .map(each -> predicted(collective, each))
                                    .orElse(List.of())
                            : measured(own, predictions));
            predictions.ifPresent(each -> notes.put(collective, each.note()));
            progress.accept((i + 1.0) / collectives.size());
        }
    }

    public List<SizeChart> of(Collective collective) {
        return sweeps.getOrDefault(collective, List.of());
    }

    /** On which layout times were predicted, and which were left out; empty without a machine. */
    public String note(Collective collective) {
        return notes.getOrDefault(collective, "");
    }

    /** What a reader must know about the timings. */
    public List<String> doubts() {
        return doubts;
    }

    /** Whether there is a rule file, to compare with none. */
    public boolean hasFile() {
        return !GivenFile.of(subject).isEmpty();
    }

    /** What the selection costs in the measured or the predicted calls; empty if there are none. */
    public Optional<SlowDowns> cost(List<Collective> collectives, boolean predicted) {
        List<Comparison> cells = collectives.stream()
                .flatMap(collective -> of(collective).stream())
                .flatMap(sweep -> sweep.verdicts().stream())
                .filter(cell -> cell.predicted() == predicted)
                .toList();
        if (cells.isEmpty()) {
            return Optional.empty();
        }
        long failing = cells.stream().filter(Comparison::fails).count();
        if (predicted) {
            List<Comparison> timed =
                    cells.stream().filter(cell -> cell.slowDown() > 0).toList();
            double slowDown = Figures.geometricMean(timed, Comparison::slowDown);
            double loss = Figures.geometricMean(timed, cell -> cell.loss() == 0 ? 1 : cell.loss());
            String caveat = caveat(failing, "fail and are left out", cells.size() - timed.size() - failing);
            return Optional.of(new SlowDowns(timed.size(), slowDown, slowDown / loss, caveat));
        }
        Score own = new Score(scores.values().stream()
                .filter(each -> collectives.contains(each.cell().collective()))
                .toList());
        long unknown = own.count(CellScore.Status.UNKNOWN);
        long charged = failing + own.count(CellScore.Status.UNTIMED);
        String caveat = caveat(charged, "failing or untimed count as slowest", unknown);
        return Optional.of(new SlowDowns(cells.size() - unknown, own.slowDown(), own.untunedSlowDown(), caveat));
    }

    private static String caveat(long count, String fate, long unknown) {
        return (count == 0 ? "" : count + " " + fate)
                + (count == 0 || unknown == 0 ? "" : "; ")
                + (unknown == 0 ? "" : unknown + " more unknown");
    }

    private List<SizeChart> measured(List<TimedCell> cells, Optional<PredictedCurves> predictions) {
        Map<SweepKey, List<TimedCell>> bySetting = Grouping.inOrder(
                cells, cell -> new SweepKey(cell.ranks(), cell.conditions(), cell.metric(), cell.typeBytes()));
        List<SizeChart> measured = new ArrayList<>();
        bySetting.forEach((setting, own) -> {
            SizeChart sweep = new SizeChart(
                    label(setting, List.copyOf(bySetting.keySet())),
                    setting.metric.words(),
                    curves(own),
                    verdicts(own));
            // The model knows host memory only.
            if (predictions.isPresent() && setting.conditions.buffers().isEmpty()) {
                Layout usual = predictions.get().usualLayout();
                List<Call> calls = own.stream().map(cell -> cell.call(usual)).toList();
                List<Long> sizes = own.stream().map(TimedCell::bytes).toList();
                predictions.get().addTo(sweep, calls, sizes, setting.metric);
            }
            measured.add(sweep);
        });
        return measured;
    }

    /** The ranks, and whatever else tells it from the other sweeps with as many. */
    private static String label(SweepKey setting, List<SweepKey> all) {
        List<SweepKey> alike =
                all.stream().filter(other -> other.ranks == setting.ranks).toList();
        List<String> parts = new ArrayList<>(labels(setting));
        parts.removeIf(part -> alike.stream().allMatch(other -> labels(other).contains(part)));
        parts.addFirst(Words.count(setting.ranks, "rank"));
        return Words.printable(String.join(", ", parts));
    }

    private static List<String> labels(SweepKey setting) {
        List<String> labels = new ArrayList<>(setting.conditions.labels());
        labels.sort(comparing(label -> label.startsWith("job="))); // long, and the first to be cut off
        labels.add(Words.lowerCase(setting.metric));
        labels.add("type_size=" + setting.typeBytes);
        return labels;
    }

    private List<TimeCurve> curves(List<TimedCell> cells) {
        Map<TimedChoice, TimeCurve> curves = new TreeMap<>();
        for (TimedCell cell : cells) {
            cell.times()
                    .forEach((candidate, times) -> curves.computeIfAbsent(candidate, this::emptyCurve)
                            .points()
                            .add(new TimePoint(cell.bytes(), times.medianMicros())));
        }
        return new ArrayList<>(curves.values());
    }

    private TimeCurve emptyCurve(TimedChoice candidate) {
        SelectedAlgorithm algorithm = candidate.choice() == null ? candidate.han() : candidate.choice();
        return new TimeCurve(Names.of(candidate, release), algorithm, false, new ArrayList<>());
    }

    private List<Comparison> verdicts(List<TimedCell> cells) {
        List<Comparison> verdicts = new ArrayList<>();
        for (TimedCell cell : cells) {
            CellScore scored = scores.get(cell);
            if (scored != null) {
                boolean timed = scored.status() == CellScore.Status.TIMED;
                Source source = Source.of(selector, selector.select(cell.call()), Optional.of(cell.call()));
                verdicts.add(new Comparison(
                        cell.bytes(),
                        false,
                        Names.algorithm(scored.selected()),
                        scored.status() == CellScore.Status.FAILS,
                        timed ? scored.micros() : 0,
                        timed ? scored.slowDown() : 0,
                        timed && scored.untunedIsTimed() && hasFile() ? scored.micros() / scored.untunedMicros() : 0,
                        Names.of(cell.fastest(), release),
                        source.firstLine(),
                        source.hanLine()));
            }
        }
        return verdicts;
    }

    private List<SizeChart> predicted(Collective collective, PredictedCurves predictions) {
        List<SizeChart> predicted = new ArrayList<>();
        for (int ranks : ranksToPredict(predictions.usualLayout().ranksPerNode())) {
            List<Call> calls = new ArrayList<>();
            List<Long> sizes = new ArrayList<>();
            long largest = collective == BARRIER ? SMALLEST_BYTES : LARGEST_BYTES;
            for (long bytes = SMALLEST_BYTES; bytes <= largest; bytes *= 4) {
                sizes.add(collective == BARRIER ? 0 : bytes);
                calls.add(
                        collective == BARRIER
                                ? Call.of(collective, ranks, 0, 0)
                                : Call.ofBytes(collective, ranks, bytes));
            }
            SizeChart sweep = new SizeChart(
                    Words.count(ranks, "rank"), Metric.SLOWEST.words(), new ArrayList<>(), new ArrayList<>());
            predictions.addTo(sweep, calls, sizes, Metric.SLOWEST);
            if (!sweep.curves().isEmpty()) {
                predicted.add(sweep);
            }
        }
        return predicted;
    }

    /** Those that the user named, or else the usual ones that are in scope, raised to whole nodes. */
    private List<Integer> ranksToPredict(int ranksPerNode) {
        List<Integer> ranks = new ArrayList<>();
        for (Interval each : scope.ranks()) {
            if (each.max() - each.min() < USUAL_RANKS.size()) {
                for (long named = each.min(); named <= each.max(); named++) {
                    ranks.add((int) named);
                }
            } else {
                USUAL_RANKS.stream()
                        .map(usual -> usual <= ranksPerNode ? usual : usual + Math.floorMod(-usual, ranksPerNode))
                        .distinct()
                        .filter(usual -> each.contains(usual))
                        .forEach(ranks::add);
            }
        }
        return ranks;
    }
}
