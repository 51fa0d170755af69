package org.collsim.tune.search;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summingDouble;
import static java.util.stream.Collectors.toSet;
import static org.collsim.mpi.Collective.ALLREDUCE;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.catalogue.HanFault;
import org.collsim.estimate.DefaultRows;
import org.collsim.estimate.TimingLookup;
import org.collsim.io.collect.Grouping;
import org.collsim.io.text.Words;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Collective;
import org.collsim.score.Score;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.timings.TimedCell;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning.CollectiveResult;
import org.collsim.tune.Tuning.Unlocked;
import org.collsim.tune.search.RuleSearch.Drafted;

/** Tells the user why the tuner did not do more, and what each further assumption would gain. */
final class TuningNotes {
    /** What an assumption must gain in a collective to be worth naming. */
    private static final double NOTABLE_GAIN = 1.005;

    /** A collective that stays this many times slower than its fastest algorithms, with no rules, is explained. */
    private static final double NOTABLE_LOSS = 1.05;

    final Map<Assumption, Unlocked> unlocked = new EnumMap<>(Assumption.class);
    private final Configuration before;
    private final TuneOptions options;
    private final TuningEvidence evidence;
    private final RuleSearch search;
    private final Drafted drafted;
    private final TimingLookup former;
    private final Unlocked ofAll;
    private final List<String> notes = new ArrayList<>();

    TuningNotes(
            Configuration before, TuneOptions options, TuningEvidence evidence, RuleSearch search, Drafted drafted) {
        this.before = before;
        this.options = options;
        this.evidence = evidence;
        this.search = search;
        this.drafted = drafted;
        former = new TimingLookup(before);
        List<Assumption> open = Stream.of(Assumption.values())
                .filter(each -> !each.followsFrom(options.assumed())
                        && options.scope()
                                .profile()
                                .map(profile -> profile.permits(each))
                                .orElse(true))
                .toList();
        open.forEach(each -> unlocked.put(each, gainUnder(List.of(each))));
        ofAll = open.size() > 1 ? gainUnder(open) : new Unlocked(1, Map.of());
        if (unlocked.values().stream().allMatch(one -> ofAll.gain() > NOTABLE_GAIN * one.gain()) && open.size() > 1) {
            notes.add("--assume " + open.stream().map(Assumption::toString).collect(joining(","))
                    + String.format(Locale.ROOT, " together would make it another %.3f times as fast", ofAll.gain()));
        }
    }

    private Unlocked gainUnder(List<Assumption> more) {
        Map<Collective, Double> cells =
                evidence.targets.stream().collect(groupingBy(Target::collective, summingDouble(Target::weight)));
        Map<Collective, Double> gains = new EnumMap<>(Collective.class);
        double total = 0;
        for (var then : RuleSearch.solve(
                        search.searches(Stream.concat(more.stream(), options.assumed().stream())
                                .collect(toSet())),
                        drafted.price())
                .entrySet()) {
            double gain = Math.max(
                    0,
                    then.getValue().gain()
                            - requireNonNull(drafted.parts().get(then.getKey())).gain());
            gains.put(then.getKey(), Math.exp(gain / cells.getOrDefault(then.getKey(), 1.0)));
            total += gain;
        }
        gains.values().removeIf(gain -> gain < NOTABLE_GAIN);
        return new Unlocked(
                Math.exp(total
                        / cells.values().stream()
                                .mapToDouble(Double::doubleValue)
                                .sum()),
                gains);
    }

    List<String> notes(Score score, Map<Collective, CollectiveResult> parts) {
        notes.addAll(search.notes);
        if (options.scope().buffers() == BufferKind.GPU) {
            notes.add("which rules are safe for GPU buffers comes from the source code, and was not tested on a GPU");
        }
        han();

        DefaultRows defaultRows = evidence.model.defaultRows();
        long untimed = evidence.timed.stream()
                .filter(cell -> !search.han.serves(cell)
                        && defaultRows.timed(former, cell, cell.call()).isEmpty())
                .count();
        if (untimed > 0) {
            notes.add("in " + Words.count(untimed, "cell") + " nothing counts as a gain: the algorithm that "
                    + before.rules()
                            .map(old -> old.text().name() + " leads to was not timed")
                            .orElse("Open MPI " + before.release() + " picks was not timed, "
                                    + defaultRows
                                            .doubt()
                                            .map(why -> "and " + why)
                                            .orElse("nor was the default")));
        }
        List<Collective> barred = search.searches(options.assumed()).stream()
                .filter(each -> each.safety.lookupCrashes())
                .map(each -> each.collective)
                .toList();
        if (!barred.isEmpty()) {
            notes.add("no rules for " + Words.list(barred, "or") + ": with any rule there, Open MPI " + before.release()
                    + " crashes if a program passes a null pointer for a datatype that MPI ignores. If your programs pass none, add --assume "
                    + Assumption.VALID_TYPES);
        }
        options.scope()
                .profile()
                .ifPresent(profile -> profile.evidence().stream()
                        .filter(unlocked::containsKey)
                        .sorted()
                        .map(Assumption::toString)
                        .reduce((one, other) -> one + "," + other)
                        .ifPresent(shown ->
                                notes.add("no call in " + profile.name() + " speaks against --assume " + shown)));
        score.byCollective().forEach((collective, own) -> {
            if (parts.containsKey(collective)
                    && parts.get(collective).rules() == 0
                    && own.gain() == 1
                    && own.slowDown() >= NOTABLE_LOSS
                    && !barred.contains(collective)) {
                notes.add("no rules for " + collective + ", though it takes "
                        + String.format(Locale.ROOT, "%.2f", own.slowDown()) + " times the fastest: "
                        + whyNone(collective, own.cells().getFirst().cell()));
            }
        });
        return notes;
    }

    private String whyNone(Collective collective, TimedCell example) {
        List<CellOptions> cells = search.cells.stream()
                .filter(each -> each.collective() == collective)
                .toList();
        Optional<String> key = unlocked.keySet().stream()
                .filter(each ->
                        requireNonNull(unlocked.get(each)).byCollective().containsKey(collective))
                .map(Assumption::toString)
                .findFirst()
                .or(() -> Optional.of("all").filter(all -> ofAll.byCollective().containsKey(collective)));
        if (!evidence.model.showsDifferences(example)) {
            return "the differences could be noise (repeat the runs)";
        } else if (key.isPresent()) {
            return "the faster algorithms break legal calls (see --assume " + key.get() + ")";
        } else if (cells.isEmpty()) {
            return "another component keeps it";
        } else if (cells.stream()
                .flatMap(each -> each.options().values().stream())
                .anyMatch(outlook -> outlook.loss() < 0 && outlook.loss() + outlook.handicap() >= 0)) {
            return "what is faster in the mean is slower for the slowest rank (see --metric mean)";
        }
        return "no algorithm that is safe gains the price of a rule over a range of sizes (see --price)";
    }

    private void han() {
        Selector after = Selector.of(drafted.configuration());
        if (!before.hanIsOn()) {
            if (evidence.timed.stream()
                    .flatMap(cell -> cell.times().keySet().stream())
                    .anyMatch(timed -> timed.han() != null)) {
                notes.add(
                        "han is off under these parameters, so its timings are not used; to weigh it, let it in and give it a coll_han_priority above tuned's 30");
            }
        } else if (!before.layout().isKnown()
                && evidence.timed.stream().noneMatch(cell -> cell.layout().isKnown())) {
            notes.add(
                    "the timings count as from one node. Across nodes han outranks tuned: if they are not, add --ppn");
        }

        List<Collective> untimed = new ArrayList<>();
        List<String> shares = new ArrayList<>();
        Grouping.sorted(evidence.timed.stream().filter(search.han::serves).toList(), TimedCell::collective)
                .forEach((collective, cells) -> {
                    long kept = cells.stream()
                            .filter(cell -> TimingLookup.isHans(after.select(cell.call())))
                            .count();
                    if (before.rules().isPresent()
                            || cells.stream()
                                    .allMatch(cell -> evidence.model
                                            .defaultRows()
                                            .timed(former, cell, cell.call())
                                            .isEmpty())) {
                        untimed.add(collective);
                    } else if (kept > 0) {
                        boolean crashes =
                                collective == ALLREDUCE && HanFault.ALLREDUCE_HANDED_ON.isIn(before.release());
                        shares.add(collective + " in " + kept + " of " + Words.count(cells.size(), "cell")
                                + (crashes ? " (handing it on crashes this release)" : ""));
                    }
                });
        if (!shares.isEmpty()) {
            notes.add("han keeps " + Words.list(shares, "and")
                    + " across nodes: tuned is not clearly and safely faster there");
        }
        if (!untimed.isEmpty()) {
            notes.add("han keeps " + Words.list(untimed, "and") + " across nodes: "
                    + (before.rules().isPresent()
                            ? "an update edits only tuned's file"
                            : "han was not timed there, so nothing shows that tuned is faster")
                    + ". To tune for jobs without han, add --mca coll ^han");
        }
    }
}
