package org.collsim.check.safety;

import static org.collsim.select.Measure.NOTHING;
import static org.collsim.select.Measure.TOTAL_BYTES;
import static org.collsim.select.Measure.TYPE_BYTES_TIMES_RANKS;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.catalogue.AlgorithmFailure.Hazard;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.TunedFault;
import org.collsim.check.safety.Safety.Breakage;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.select.CallTree;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.MessageSize;
import org.collsim.select.Selector;

/**
 * {@link Safety} for rules that are yet to be written. A rule serves a range of sizes in which the default may change,
 * so its algorithm must work for every legal call, whether or not the default does. Not thread-safe.
 */
public final class RuleSafety {
    /** Enough ranks, and enough elements for them, that no algorithm hides a bug by falling back. */
    private static final int RANKS = 8;

    private static final int COUNT = 1 << 22;

    private record KindOfCall(CallKind kind, Call call) {}

    private final Safety safety;
    private final Selector untuned;
    private final Release release;
    private final Collective collective;
    private final MessageSize lookup;
    private final List<CallKind> kinds;
    private final List<KindOfCall> usual;
    private final boolean hasScatteredFaults;
    private final Map<Integer, List<KindOfCall>> trialsByRanks = new HashMap<>();

    RuleSafety(Safety safety, Collective collective) {
        this.safety = safety;
        this.collective = collective;
        untuned = safety.before();
        release = untuned.release();
        lookup = MessageSize.forRules(release, collective);
        kinds = safety.kinds(collective);
        usual = trials(Stream.of(Call.of(collective, RANKS, COUNT, Safety.TYPE_BYTES)));
        hasScatteredFaults = TunedFault.all().stream()
                .anyMatch(fault -> fault.isIn(release)
                        && fault.hazard() == Hazard.RELEASE_BUG
                        && fault.algorithms().stream().anyMatch(algorithm -> algorithm.collective() == collective));
    }

    /** Whether the lookup follows a null pointer, as it then does under any block, even one of algorithm 0. */
    public boolean lookupCrashes() {
        return anyRank(lookup::crashes);
    }

    /** False if ranks can land on different sides of a threshold, or if the lookup does not see the message's size. */
    public boolean allowsThresholds() {
        return !anyRank((call, rank) -> lookup.bytes(call, rank) != lookup.bytes(call, call.root()))
                && lookup.measure() != NOTHING
                && lookup.measure() != TYPE_BYTES_TIMES_RANKS;
    }

    /** Whether a rule can say this choice, and it passes every kind of call below {@link #overflowBytes()}. */
    public boolean allows(Choice choice) {
        return isExpressible(choice) && !lookupCrashes() && objection(choice).isEmpty();
    }

    /** A legal call that the choice does not serve. Two_proc is tried on two ranks. */
    public Optional<Breakage> objection(Choice choice) {
        List<KindOfCall> trials = choice.algorithm().isTwoProc() ? trialsOn(2) : usual;
        if (nests(choice)) {
            // What it calls is selected by size, and across nodes by han.
            trials = trialsByRanks.computeIfAbsent(
                    0,
                    _ -> trials(Safety.sizes(collective, RANKS)
                            .flatMap(plain -> Safety.placements(plain, untuned.hanIsOn()).stream())));
        }
        return firstBroken(choice, trials);
    }

    /** Whether a choice that it {@link #allows} also holds on this many ranks. */
    public boolean allowsOn(Choice choice, int ranks) {
        return ranks <= mostRanks(choice)
                && (!(hasScatteredFaults || nests(choice))
                        || kinds.stream().allMatch(kind -> passes(choice, ranks, kind)));
    }

    private boolean passes(Choice choice, int ranks, CallKind kind) {
        return safety.passes.computeIfAbsent(
                List.of(choice, ranks, kind),
                _ -> firstBroken(
                                choice,
                                trialsOn(ranks).stream()
                                        .filter(trial -> trial.kind == kind)
                                        .toList())
                        .isEmpty());
    }

    /** The segmented ring multiplies ranks by elements per segment in 32 bits; unsegmented, that is all elements. */
    public int mostRanks(Choice choice) {
        if (choice.algorithm() == TunedAlgorithm.ALLREDUCE_SEGMENTED_RING) {
            return choice.segmentBytes() <= 0 ? 0 : Integer.MAX_VALUE / choice.segmentBytes();
        }
        return choice.algorithm().isTwoProc() ? 2 : Integer.MAX_VALUE;
    }

    /** Whether it may be a block's first rule, which also gets the calls of any size whose send arguments are 0. */
    public boolean allowsFirst(Choice choice) {
        Call plain = Call.of(collective, Math.clamp(mostRanks(choice), 2, RANKS), RANKS, Safety.TYPE_BYTES);
        return firstBroken(choice, List.of(new KindOfCall(CallKind.EMPTY_TYPE, CallKind.EMPTY_TYPE.apply(plain))))
                        .isEmpty()
                && !(overflows(choice) && anyRank((call, rank) -> lookup.bytes(call, rank) == 0));
    }

    /** The size, as the lookup counts it, below which no count of elements or bytes passes 32 bits. */
    public long overflowBytes() {
        return lookup.measure() == TOTAL_BYTES ? 1L << 31 : 1L << 30;
    }

    /** Whether the choice overflows on large calls that another algorithm serves. Its rule must then end in time. */
    public boolean overflows(Choice choice) {
        return overflowsItself(choice)
                && !TunedAlgorithm.of(release, collective).stream()
                        .map(Choice::of)
                        .allMatch(this::overflowsItself);
    }

    private boolean overflowsItself(Choice choice) {
        int ranks = Math.clamp(mostRanks(choice), 2, RANKS);
        return IntStream.of(Integer.MAX_VALUE / ranks, Integer.MAX_VALUE / (ranks - 1), Integer.MAX_VALUE)
                .mapToObj(count ->
                        Call.of(collective, ranks, count, Safety.TYPE_BYTES).withRoot(collective.isRooted() ? 1 : 0))
                .anyMatch(call -> isOverflow(CallTree.of(untuned, call, choice)));
    }

    private static boolean isOverflow(CallTree tree) {
        return tree.failure().flatMap(CallFailure::hazard).equals(Optional.of(Hazard.COUNT_OVERFLOW));
    }

    private Optional<Breakage> firstBroken(Choice choice, List<KindOfCall> trials) {
        for (KindOfCall trial : trials) {
            CallTree then = CallTree.of(untuned, trial.call, choice);
            if (!isOverflow(then) && (!then.works() || dependsOnLuck(then))) {
                return Optional.of(new Breakage(trial.kind, then));
            }
        }
        return Optional.empty();
    }

    /** Where the ranks' arguments differ, another size or another rule could make a sub-call's ranks disagree. */
    private static boolean dependsOnLuck(CallTree then) {
        Call call = then.call();
        return !call.isUniform()
                && !call.rootArguments().inPlace()
                && then.nested().stream().anyMatch(inner -> !inner.call().isUniform());
    }

    private boolean nests(Choice choice) {
        return !choice.subCalls(release, usual.getFirst().call).isEmpty();
    }

    private boolean anyRank(BiPredicate<Call, Integer> holds) {
        return usual.stream()
                .map(KindOfCall::call)
                .anyMatch(call -> call.distinctRanks().stream().anyMatch(rank -> holds.test(call, rank)));
    }

    /** Counts below the ranks, counts that they divide with and without a rest, and roots at both ends. */
    private List<KindOfCall> trialsOn(int ranks) {
        return trialsByRanks.computeIfAbsent(
                ranks,
                _ -> trials(IntStream.of(1, 3, ranks - 1, ranks, ranks + 1, 2 * ranks + 3, RANKS * COUNT / ranks + 1)
                        .filter(count -> (long) count * ranks <= Integer.MAX_VALUE)
                        .mapToObj(count -> Call.of(collective, ranks, count, Safety.TYPE_BYTES))
                        .flatMap(plain -> collective.isRooted()
                                ? Stream.of(plain, plain.withRoot(ranks - 1))
                                : Stream.of(plain))));
    }

    /** A datatype of size 0 meets only a block's first rule. */
    private List<KindOfCall> trials(Stream<Call> plains) {
        return plains.flatMap(plain -> safety.inEachMemory(plain).stream())
                .flatMap(plain -> kinds.stream()
                        .filter(kind -> kind != CallKind.EMPTY_TYPE)
                        .map(kind -> new KindOfCall(kind, kind.apply(plain))))
                .toList();
    }

    private boolean isExpressible(Choice choice) {
        int requests = release.has(SelectionTrait.VERSION_HEADER) ? choice.maxRequests() : 0;
        return choice.equals(untuned.configuration()
                .tuned()
                .choice(choice.algorithm(), choice.fanout(), choice.segmentBytes(), requests));
    }
}
