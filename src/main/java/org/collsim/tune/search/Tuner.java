package org.collsim.tune.search;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.collsim.calibrate.Predictor;
import org.collsim.estimate.ProfileScorer;
import org.collsim.estimate.Scorer;
import org.collsim.io.InputException;
import org.collsim.io.ProgressListener;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Collective;
import org.collsim.score.ProfileScore;
import org.collsim.score.Score;
import org.collsim.score.Score.DefaultCost;
import org.collsim.select.Configuration;
import org.collsim.timings.Measurements;
import org.collsim.timings.Metric;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.collsim.tune.Tuning.Basis;
import org.collsim.tune.Tuning.CollectiveResult;
import org.collsim.tune.Tuning.Updated;
import org.collsim.tune.search.RuleSearch.Drafted;

/** Makes a short, safe rule file from timings, a machine model, or both. */
public final class Tuner {

    private final Configuration site;

    /** The site without hcoll and UCC, for which rules are sought. */
    private final Configuration before;

    private final TuneOptions options;
    private final Measurements measurements;
    private final ProgressListener progress;
    private final List<String> notes = new ArrayList<>();

    private Tuner(Configuration before, Measurements measurements, TuneOptions options, ProgressListener progress) {
        site = before;
        this.before = before.withoutVendors();
        boolean onGpu =
                measurements.cells().stream().anyMatch(cell -> cell.conditions().bufferKind() == BufferKind.GPU);
        this.options = onGpu ? options.withScope(options.scope().withBuffers(BufferKind.GPU)) : options;
        this.measurements = measurements;
        this.progress = progress;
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
            Scorer.requireRivals(measurements);
        }
        requireNothingForced();
        TuningEvidence evidence =
                new TuningEvidence(before, Scorer.within(options.scope(), measurements), options, notes, progress);
        RuleSearch search = new RuleSearch(before, options, evidence, guard(evidence));
        Map<String, String> ofOthers = new LinkedHashMap<>();
        Function<Map<String, String>, List<String>> header = parameters -> RuleFiles.header(
                before.release(), evidence.basis(), options, evidence.timed.size(), withGiven(parameters, ofOthers));
        Drafted drafted = search.draft(header);
        VendorRouter vendors = new VendorRouter(site, drafted.configuration(), evidence, options);
        notes.addAll(vendors.notes);
        ofOthers.putAll(vendors.parameters);
        ofOthers.putAll(new NbcRouter(drafted.configuration(), measurements, options).parameters());
        if (!vendors.kept.isEmpty() || !ofOthers.isEmpty()) {
            vendors.kept.forEach(search::leaveOut);
            drafted = search.draft(header);
        }
        Configuration ruled = drafted.configuration();
        Configuration after = site.equals(before) && ofOthers.isEmpty()
                ? ruled
                : new Configuration(
                        site.with(drafted.parameters()).with(ofOthers).parameters(),
                        ruled.rules(),
                        ruled.hanRules(),
                        ruled.layout());
        Scorer scorer = new Scorer(after, site, evidence.model.defaultRows(), DefaultCost.PICKED);
        Optional<ProfileScore> profile = options.scope()
                .profile()
                .map(used -> ProfileScorer.of(scorer, before, evidence.model, options.scope()));
        Score score = profile.map(ProfileScore::score)
                .orElseGet(() -> scorer.score(evidence.timed))
                .timedOnly();
        PromisedGain promised = new PromisedGain(evidence, site, after);
        Function<Collection<Collective>, OptionalDouble> gain = some ->
                evidence.basis() == Basis.SIMULATED ? OptionalDouble.empty() : OptionalDouble.of(promised.of(some));
        Map<Collective, CollectiveResult> parts = new EnumMap<>(Collective.class);
        for (Collective collective : promised.collectives()) {
            // Of an update, only the new rules count.
            long rules = Stream.ofNullable(drafted.parts().get(collective))
                    .flatMap(part -> part.blocks().stream())
                    .flatMap(block -> block.rules().stream())
                    .filter(rule -> before.rules().isEmpty() || rule.choice() != null)
                    .count();
            parts.put(collective, new CollectiveResult((int) rules, gain.apply(List.of(collective))));
        }
        TuningNotes explained = new TuningNotes(before, options, evidence, search, drafted);
        notes.addAll(explained.notes(score, parts));
        return new Tuning(
                after.rules().orElseThrow().text().toString(),
                withGiven(drafted.parameters(), ofOthers),
                drafted.parameters().size() + ofOthers.size() > 1,
                after,
                options.assumed(),
                drafted.price(),
                evidence.basis(),
                score,
                gain.apply(promised.collectives()),
                parts,
                explained.unlocked,
                List.copyOf(notes),
                before.rules().map(old -> new Updated(old.text(), search.change(ruled))),
                profile);
    }

    /** What keeps the mean over ranks from misleading, if anything must. */
    private Consumer<List<CellOptions>> guard(TuningEvidence evidence) {
        long means = evidence.timed.stream()
                .filter(cell -> cell.metric() == Metric.MEAN)
                .count();
        if (means > 0 && options.metric() != Metric.MEAN) {
            Predictor predictor = Predictor.placed(before, measurements.cells(), options.machine());
            notes.add("in " + Words.count(means, "cell")
                    + " only the mean over ranks is known, so a rule must also be no worse for the slowest rank, as predicted on the machine '"
                    + predictor.machine().name()
                    + "'. Run OSU with -f to measure that, or add --metric mean if the mean is what you want");
            return new SlowestRank(predictor, progress)::guard;
        }
        if (options.machine().isPresent()
                && evidence.basis() == Basis.MEASURED
                && options.ranks().isEmpty()) {
            notes.add("the machine is not used: with these timings, it serves only the rank counts of --ranks");
        }
        return cells -> {};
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

    /** The rules were chosen, and found safe, under the user's coll parameters, so those must be set with them. */
    private Map<String, String> withGiven(Map<String, String> own, Map<String, String> ofOthers) {
        Map<String, String> all = new LinkedHashMap<>();
        site.parameters().chosen().stream()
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
        all.putAll(ofOthers);
        return all;
    }
}
