package org.collsim.tune;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.collsim.io.InputException;
import org.collsim.io.ProgressListener;
import org.collsim.io.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.tune.calibrate.Model;
import org.collsim.tune.estimate.Contest;
import org.collsim.tune.estimate.Estimator;
import org.collsim.tune.estimate.RatedCell;
import org.collsim.tune.estimate.Simulated;
import org.collsim.tune.estimate.SizeGaps;
import org.collsim.tune.estimate.SlowestRank;
import org.collsim.tune.search.Optimiser;
import org.collsim.tune.search.Validation;
import org.collsim.tune.timings.Measurements;
import org.collsim.tune.timings.Metric;
import org.collsim.tune.timings.TimedCell;

/** Makes a short, safe rule file from timings, a machine model, or both. */
public final class Tuner {
    /** What an assumption must gain in a collective to be worth naming. */
    private static final double NOTABLE_GAIN = 1.005;

    /** A collective that stays this many times slower than its fastest algorithms, with no rules, is explained. */
    private static final double NOTABLE_LOSS = 1.05;

    private final Configuration before;
    private final Configuration direct;
    private final TuneOptions options;
    private final Measurements measurements;
    private final ProgressListener progress;
    private final List<String> notes = new ArrayList<>();

    private Tuner(Configuration before, Measurements measurements, TuneOptions options, ProgressListener progress) {
        this.before = before;
        boolean onGpu =
                measurements.cells().stream().anyMatch(cell -> cell.conditions().bufferKind() == BufferKind.GPU);
        this.options = onGpu ? options.withScope(options.scope().withBuffers(BufferKind.GPU)) : options;
        this.measurements = measurements;
        this.progress = progress;
        direct = before.withoutRules().withoutHan();
    }

    /** Tunes for the configuration's release, parameters and layout. */
    public static Tuning tune(Configuration configuration, Measurements measurements, TuneOptions options) {
        return tune(configuration, measurements, options, ProgressListener.SILENT);
    }

    public static Tuning tune(
            Configuration configuration, Measurements measurements, TuneOptions options, ProgressListener progress) {
        return new Tuner(configuration.withoutRules(), measurements, options, progress).run();
    }

    /** Edits the configuration's own rule file, where the timings show a gain over it. */
    public static Tuning update(
            Configuration configuration, Measurements measurements, TuneOptions options, ProgressListener progress) {
        Update.requireEditable(
                configuration.rules().orElseThrow(() -> new InputException("there is no rule file to update")));
        if (!configuration.tuned().useDynamicRules()) {
            throw new InputException(
                    "with " + TunedParameters.USE_DYNAMIC_RULES + " off, no rule file is read; leave it out");
        }
        return new Tuner(configuration, measurements, options, progress).run();
    }

    private Tuning run() {
        if (options.machine().isEmpty() || !measurements.cells().isEmpty()) {
            Score.requireRivals(measurements);
        }
        requireNothingForced();
        if (options.scope().buffers() == BufferKind.GPU) {
            notes.add("which rules are safe for GPU buffers comes from the source code, and was not tested on a GPU");
        }
        Basis basis = measurements.cells().isEmpty() ? Basis.SIMULATED : Basis.MEASURED;
        List<RatedCell> timed = basis == Basis.MEASURED
                ? RatedCell.measured(Score.within(options.scope(), measurements).cells())
                : Simulated.cells(direct, options, progress).stream()
                        .map(cell -> new RatedCell(cell, basis))
                        .toList();
        List<RatedCell> known = new ArrayList<>(timed);
        if (basis == Basis.MEASURED && !options.ranks().isEmpty()) {
            known.addAll(new Estimator(before, Score.within(options.scope(), measurements), options.machine(), progress)
                    .estimate(options.ranks(), notes));
        }
        known.addAll(SizeGaps.fill(before, known));
        DefaultRows defaultRows = DefaultRows.judge(before, measurements.cells());
        List<RatedCell> evidence = options.scope().profile().isEmpty()
                ? known
                : ProfileScore.of(
                                new Scorer(before, before, defaultRows, Score.DefaultCost.PICKED),
                                before,
                                known,
                                options.scope())
                        .evidence(before, known);
        if (evidence.isEmpty()) {
            throw new InputException(
                    "nothing was timed near the profile's calls; 'collsim plan --profile' writes a campaign for them");
        }
        Drafter drafter = new Drafter(before, options, defaultRows, known, evidence, guard(timed, basis));
        Drafter.Drafted drafted = drafter.draft(
                parameters -> RuleFiles.header(before.release(), basis, options, timed.size(), withGiven(parameters)));

        Configuration after = drafted.configuration();
        Scorer scorer = new Scorer(after, before, defaultRows, Score.DefaultCost.PICKED);
        Optional<ProfileScore> profile =
                options.scope().profile().map(used -> ProfileScore.of(scorer, before, known, options.scope()));
        List<TimedCell> cells = timed.stream().map(RatedCell::cell).toList();
        Score score = profile.map(ProfileScore::score)
                .orElseGet(() -> scorer.score(cells))
                .timedOnly();
        Map<Assumption, Tuning.Unlocked> unlocked = unlocked(drafted);
        Map<Collective, Tuning.CollectiveResult> parts = new EnumMap<>(Collective.class);
        drafted.heldOut()
                .forEach((collective, own) ->
                        parts.put(collective, new Tuning.CollectiveResult(drafted.rules(collective), gain(own))));
        notes.addAll(drafter.notes());
        explain(drafted, cells, defaultRows);
        score.byCollective().forEach((collective, own) -> {
            if (drafted.rules(collective) == 0
                    && own.gain() == 1
                    && own.slowDown() >= NOTABLE_LOSS
                    && (profile.isEmpty() || drafted.optimiser().potential(collective)[0] >= 1)
                    && !drafted.optimiser().barred().contains(collective)) {
                notes.add("no rules for " + collective + ", though it takes "
                        + String.format(Locale.ROOT, "%.2f", own.slowDown()) + " times the fastest: "
                        + whyNone(drafter, drafted, collective, own, unlocked));
            }
        });
        return new Tuning(
                after.rules().orElseThrow().text().toString(),
                withGiven(drafted.parameters()),
                drafted.parameters().size() > 1,
                after,
                options.assumed(),
                drafted.settings(),
                basis,
                score,
                drafted.optimiser().isRepeated() ? Tuning.HeldOut.REPETITIONS : Tuning.HeldOut.RANK_COUNTS,
                gain(drafted.heldOut().values().stream().reduce(Validation.Result.NONE, Validation.Result::plus)),
                parts,
                unlocked,
                List.copyOf(notes),
                before.rules()
                        .map(old -> new Tuning.Updated(
                                old.text(),
                                ScoreChange.between(
                                        new Scorer(before, before, defaultRows, Score.DefaultCost.PICKED).score(cells),
                                        scorer.score(cells)))),
                profile);
    }

    /** What keeps the mean over ranks from misleading, if anything must. */
    private Consumer<List<Contest>> guard(List<RatedCell> timed, Basis basis) {
        long means = timed.stream()
                .filter(each -> each.cell().metric() == Metric.MEAN)
                .count();
        if (means > 0 && options.metric() != Metric.MEAN) {
            Model model = Estimator.placed(before, measurements, options.machine());
            notes.add("in " + Words.count(means, "cell") + " only the mean over ranks is known, so a rule must also"
                    + " be no worse for the slowest rank, as predicted on the machine '"
                    + model.machine().name() + "'. Run OSU"
                    + " with -f to measure that, or add --metric mean if the mean is what you want");
            return new SlowestRank(model, before.withoutRules(), progress)::guard;
        }
        if (options.machine().isPresent()
                && basis == Basis.MEASURED
                && options.ranks().isEmpty()) {
            notes.add("the machine is not used: with these timings, it serves only the rank counts of --ranks");
        }
        return contests -> {};
    }

    private void explain(Drafter.Drafted drafted, List<TimedCell> cells, DefaultRows defaultRows) {
        if (!Selector.of(before).hanIsOn()) {
            if (cells.stream().flatMap(cell -> cell.times().keySet().stream()).anyMatch(timed -> timed.han() != null)) {
                notes.add(
                        "han is off under these parameters, so its timings are not used; to weigh it, let it in and give it a coll_han_priority above tuned's 30");
            }
        } else if (!before.layout().isKnown()
                && cells.stream().noneMatch(cell -> cell.layout().isKnown())) {
            notes.add(
                    "the timings count as from one node. Across nodes han outranks tuned: if they are not, add --ppn");
        }
        Optimiser optimiser = drafted.optimiser();
        if (optimiser.cellsWithoutDefault() > 0) {
            notes.add("in " + Words.count(optimiser.cellsWithoutDefault(), "cell")
                    + " nothing counts as a gain: the algorithm that "
                    + before.rules()
                            .map(old -> old.text().name() + " leads to was not timed")
                            .orElse("Open MPI " + before.release() + " picks was not timed, "
                                    + defaultRows
                                            .doubt()
                                            .map(why -> "and " + why)
                                            .orElse("nor was the default")));
        }
        if (!optimiser.barred().isEmpty()) {
            notes.add(
                    "no rules for " + Words.list(optimiser.barred(), "or") + ": under any, Open MPI " + before.release()
                            + " crashes on a null pointer for a datatype that MPI ignores, as in MPI_Allgather(MPI_IN_PLACE, 0, 0,"
                            + " ...). If your programs pass none, add --assume " + Assumption.VALID_TYPES);
        }
        options.scope().profile().ifPresent(profile -> {
            List<Assumption> shown = profile.evidence().stream()
                    .filter(each -> !each.followsFrom(options.assumed()))
                    .sorted()
                    .toList();
            if (!shown.isEmpty()) {
                notes.add("no call in " + profile.name() + " speaks against --assume "
                        + shown.stream().map(Assumption::toString).collect(Collectors.joining(",")));
            }
        });
    }

    /** Follows the time that the collective loses through the tuner, and names each step that takes a quarter of it. */
    private String whyNone(
            Drafter drafter,
            Drafter.Drafted drafted,
            Collective collective,
            Score score,
            Map<Assumption, Tuning.Unlocked> unlocked) {
        double[] left = drafted.optimiser().potential(collective);
        double lost = options.scope().profile().isPresent()
                ? left[0]
                : Math.max(left[0], score.cells().size() * Math.log(score.slowDown()));
        Optional<Assumption> key = unlocked.entrySet().stream()
                .filter(each -> each.getValue().byCollective().containsKey(collective))
                .map(Map.Entry::getKey)
                .findFirst();
        double[] shares = {lost - left[0], left[0] - left[1], left[1] - left[2], left[2]};
        List<String> reasons = List.of(
                drafter.whyOutOfReach(collective),
                "the faster algorithms break legal calls"
                        + key.map(each -> " (see --assume " + each + ")").orElse(""),
                "what is faster in the mean is slower for the slowest rank (see --metric mean)",
                drafted.isDoubted(collective)
                        ? "what some launches gain does not hold in others (repeat the runs)"
                        : "no range of sizes gains the price of a rule (see --price)");
        return IntStream.range(0, shares.length)
                .filter(i -> shares[i] >= lost / shares.length)
                .mapToObj(reasons::get)
                .collect(Collectors.joining("; "));
    }

    private Map<Assumption, Tuning.Unlocked> unlocked(Drafter.Drafted drafted) {
        Map<Assumption, Tuning.Unlocked> unlocked = new EnumMap<>(Assumption.class);
        for (Assumption assumption : Assumption.values()) {
            Set<Assumption> more = EnumSet.of(assumption);
            more.addAll(options.assumed());
            if (!assumption.followsFrom(options.assumed())) {
                Map<Collective, Double> gains = new EnumMap<>(Collective.class);
                Validation.Result total = Validation.Result.NONE;
                for (var change : drafted.optimiser()
                        .changeUnder(more, drafted.settings())
                        .entrySet()) {
                    total = total.plus(change.getValue());
                    gains.put(change.getKey(), gain(change.getValue()).orElse(1));
                }
                gains.values().removeIf(gain -> gain < NOTABLE_GAIN);
                unlocked.put(
                        assumption, new Tuning.Unlocked(Math.max(1, gain(total).orElse(1)), gains));
            }
        }
        return unlocked;
    }

    /** A forced algorithm either beats the file or takes the place of algorithm 0, depending on the release. */
    private void requireNothingForced() {
        for (Collective collective : Collective.values()) {
            if (before.tuned().forcedId(collective) != 0) {
                throw new InputException(TunedParameters.algorithmName(collective)
                        + " forces an algorithm, which would compete with the rules; leave it out");
            }
        }
    }

    private static OptionalDouble gain(Validation.Result result) {
        return result.cells() == 0 ? OptionalDouble.empty() : OptionalDouble.of(Math.exp(-result.meanLoss()));
    }

    /** The rules were chosen, and found safe, under the user's coll parameters, so those must be set with them. */
    private Map<String, String> withGiven(Map<String, String> own) {
        Map<String, String> all = new LinkedHashMap<>();
        before.parameters().chosen().stream()
                .filter(setting -> setting.name().matches("coll(_.*)?(?<!_verbose)"))
                .forEach(setting -> all.put(setting.name(), setting.value()));
        all.keySet()
                .removeAll(
                        List.of(TunedParameters.RULES_FILENAME, HanParameters.RULES_FILENAME, HanParameters.USE_FILE));
        before.hanRules().filter(file -> before.han().usesFile()).ifPresent(file -> {
            all.put(HanParameters.USE_FILE, "1");
            all.put(
                    HanParameters.RULES_FILENAME,
                    Path.of(file.text().name()).toAbsolutePath().toString());
        });
        all.putAll(own);
        return all;
    }
}
