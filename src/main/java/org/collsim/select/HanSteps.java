package org.collsim.select;

import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.ALLTOALLV;
import static org.collsim.mpi.Collective.SCATTER;
import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.RANKS;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.HanChoice.Misrouted;
import org.collsim.catalogue.HanFault;
import org.collsim.catalogue.HanLevel;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.mca.HanParameters;
import org.collsim.mca.Setting;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;
import org.collsim.rules.HanFile.HanBlock;
import org.collsim.rules.HanFile.HanEntry;
import org.collsim.select.Decision.ByLayout;
import org.collsim.select.Decision.HandsOver;
import org.collsim.select.HanFallback.Reason;
import org.collsim.select.Origin.Forced;
import org.collsim.select.Origin.FromHanEntry;
import org.collsim.select.Selection.OtherComponent;

/** Han's steps in order: its file or its parameter names a component, then an algorithm, which may hand the call back. */
final class HanSteps {
    /** The decision of a component that han names; empty if it is not there, or lacks the collective. */
    interface Modules {
        Optional<Decision> named(String component);
    }

    private final Configuration configuration;
    private final Release release;
    private final HanParameters han;
    private final Collective collective;
    private final HanLevel level;
    private final boolean repeated;
    private final OtherComponent taken;
    private final Modules modules;
    private final Decision previous;

    /** @param previous the decision of the components below han */
    HanSteps(
            Configuration configuration,
            Collective collective,
            Communicator communicator,
            OtherComponent taken,
            Modules modules,
            Decision previous) {
        this.configuration = configuration;
        this.collective = collective;
        level = HanLevel.of(communicator);
        repeated = communicator == Communicator.AGAIN;
        this.taken = taken;
        this.modules = modules;
        this.previous = previous;
        release = configuration.release();
        han = configuration.han();
    }

    Decision compile() {
        if (HanAlgorithm.of(release, collective).isEmpty()) {
            return previous;
        }
        Decision byParameter =
                route(han.module(collective, level), 0, setting(HanParameters.moduleName(collective, level)));
        List<HanBlock> blocks = configuration
                .hanRules()
                .filter(file -> han.usesFile())
                .map(file -> file.blocks(collective, level))
                .orElse(List.of());
        Decision selector = lastNotAbove(
                blocks,
                HanBlock::minRanks,
                RANKS,
                byParameter,
                block -> lastNotAbove(
                        block.entries(),
                        HanEntry::minBytes,
                        collective.takesCounts() ? Measure.NOTHING : BLOCK_BYTES,
                        byParameter,
                        entry -> route(entry.component(), entry.algorithm(), Optional.of(new FromHanEntry(entry)))));
        return level == HanLevel.GLOBAL_COMMUNICATOR ? byLayout(NodeTest.SEVERAL_NODES, selector, previous) : selector;
    }

    private Decision route(String component, int entryAlgorithm, Optional<Origin> origin) {
        if (component.equals("han") && level == HanLevel.GLOBAL_COMMUNICATOR) {
            return algorithm(entryAlgorithm, origin);
        }
        Optional<Decision> named = component.equals("han") ? Optional.empty() : modules.named(component);
        if (named.isPresent()
                && !component.equals("sm") // it has no module on a communicator that spans nodes
                && collective == ALLREDUCE
                && HanFault.ALLREDUCE_HANDED_ON.isIn(release)) {
            return new Decision.Leaf(taken.running(Misrouted.ALLREDUCE, origin.orElseThrow()));
        }
        Decision next = named.orElse(previous);
        return origin.isEmpty()
                ? next
                : new HandsOver(new HanFallback(Reason.SELECTOR, Optional.empty(), origin, false), next);
    }

    private Decision algorithm(int entryAlgorithm, Optional<Origin> routed) {
        List<HanAlgorithm> known = HanAlgorithm.of(release, collective);

        if (known.contains(HanAlgorithm.REPRODUCIBLE)
                && configuration.parameters().flag(HanParameters.REPRODUCIBLE)) {
            return enter(HanAlgorithm.REPRODUCIBLE, setting(HanParameters.REPRODUCIBLE));
        }
        OptionalLong forced = han.algorithmId(collective);
        int id = (int) forced.orElse(entryAlgorithm);
        if (id > 0) {
            return enter(
                    known.get(id - 1), forced.isPresent() ? setting(HanParameters.algorithmName(collective)) : routed);
        }
        return enter(
                han.usual(collective),
                setting(HanParameters.simpleName(collective)).or(() -> routed));
    }

    private Decision enter(HanAlgorithm algorithm, Optional<Origin> origin) {
        HanChoice choice = han.choice(collective, algorithm, repeated);
        boolean leavesUneven = collective == SCATTER && choice.isSimple() && !release.has(HanTrait.EXTENDED);
        BiFunction<Reason, Decision, Decision> leave = (reason, next) -> new HandsOver(
                new HanFallback(
                        reason,
                        Optional.of(choice),
                        origin,
                        reason == Reason.ONE_PER_NODE || (reason == Reason.UNEVEN && leavesUneven)),
                next);
        if (algorithm == HanAlgorithm.SMSC && !han.hasXpmem()) {
            return leave.apply(Reason.NO_MAPPING, previous);
        }
        if (algorithm == HanAlgorithm.REPRODUCIBLE) {
            return leave.apply(
                    Reason.REPRODUCIBLE,
                    modules.named("tuned").or(() -> modules.named("basic")).orElse(previous));
        }
        Decision decision = new Decision.Leaf(taken.running(choice, origin.orElse(new Origin.Fixed("default"))));
        if (collective == ALLTOALLV) {
            long limit =
                    configuration.parameters().integer(HanParameters.PREFIX + "alltoallv_smsc_avg_send_limit", 8192);
            decision = new Decision.Fork(
                    new Condition.Limit(BLOCK_BYTES, limit, true),
                    (call, rank) -> meanBlockBytes(call),
                    decision,
                    leave.apply(Reason.LARGE_BLOCKS, previous));
        }
        UnaryOperator<Decision> unlessInPlace = next -> Thresholds.unless(
                (call, rank) -> call.arguments(rank).inPlace(), leave.apply(Reason.IN_PLACE, previous), next);
        if (algorithm == HanAlgorithm.SMSC) {
            decision = byLayout(NodeTest.CONSECUTIVE, decision, leave.apply(Reason.NOT_CONSECUTIVE, previous));
            decision = collective == ALLTOALLV ? unlessInPlace.apply(decision) : decision;
        }
        if (choice.needsEvenNodes()) {
            decision = byLayout(NodeTest.EVEN_NODES, decision, leave.apply(Reason.UNEVEN, previous));
        }
        decision = byLayout(NodeTest.ONE_RANK_A_NODE, leave.apply(Reason.ONE_PER_NODE, previous), decision);
        decision = collective == ALLTOALL ? unlessInPlace.apply(decision) : decision;
        return collective.isReduction()
                ? new Decision.Fork(Condition.NON_COMMUTATIVE, leave.apply(Reason.NON_COMMUTATIVE, previous), decision)
                : decision;
    }

    /** The mean over the ranks of each rank's own mean, both rounded down. Ranks that are a period of the counts apart agree. */
    private static long meanBlockBytes(Call call) {
        int size = call.commSize();
        int period = call.counts().size();
        double sum = 0;
        for (int rank = 0; rank < Math.min(size, period); rank++) {
            long sent = Measure.times(
                    call.elementsBefore((long) rank + size) - call.elementsBefore(rank), call.countUnitBytes());
            sum += (double) Math.floorDiv(sent, size) * (Math.floorDiv(size - rank - 1, period) + 1);
        }
        return period == 0 ? call.blockBytes() : (long) (sum / size);
    }

    private Decision byLayout(NodeTest placement, Decision then, Decision otherwise) {
        return new ByLayout(placement, configuration.layout(), then, otherwise);
    }

    private Optional<Origin> setting(String name) {
        return configuration.parameters().find(name).filter(Setting::isExplicit).map(Forced::new);
    }

    /** Han searches from the end for the first item that starts at or below a value, so later ones hide earlier ones. */
    private static <T> Decision lastNotAbove(
            List<T> items, ToLongFunction<T> start, Measure measure, Decision none, Function<T, Decision> decide) {
        List<Long> starts = new ArrayList<>();
        List<Decision> decisions = new ArrayList<>();
        for (int i = items.size() - 1; i >= 0; i--) {
            long from =
                    measure == RANKS ? Math.max(0, start.applyAsLong(items.get(i))) : start.applyAsLong(items.get(i));
            if (starts.isEmpty() || Long.compareUnsigned(from, starts.getLast()) < 0) {
                starts.add(from);
                decisions.add(decide.apply(items.get(i)));
            }
        }
        decisions.add(none);
        return search(starts, decisions, measure);
    }

    /** A balanced tree over descending starts, with one more decision for the values below them all. */
    private static Decision search(List<Long> starts, List<Decision> decisions, Measure measure) {
        if (starts.isEmpty()) {
            return decisions.getFirst();
        }
        int middle = starts.size() / 2;
        return new Decision.Fork(
                new Condition.Limit(measure, starts.get(middle), true),
                (call, rank) -> measure == BLOCK_BYTES ? call.blockBytes() : measure.of(call),
                search(
                        starts.subList(middle + 1, starts.size()),
                        decisions.subList(middle + 1, decisions.size()),
                        measure),
                search(starts.subList(0, middle), decisions.subList(0, middle + 1), measure));
    }
}
