package org.collsim.estimate;

import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.CallTree;
import org.collsim.select.Components.Component;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;

/** Finds the measurement that tells what a configuration's selection costs in a cell. */
public record TimingLookup(Selector selector) {
    public TimingLookup(Configuration configuration) {
        this(Selector.of(configuration));
    }

    public Release release() {
        return selector.release();
    }

    /** Whether the algorithm that tuned selects calls other collectives. */
    public boolean nests(Call call) {
        return choice(select(call)).filter(choice -> nests(call, choice)).isPresent();
    }

    public boolean nests(Call call, Choice choice) {
        return !running(release(), choice, call).subCalls(release(), call).isEmpty();
    }

    /** The selection under the call's own layout, or else the configuration's. */
    public Selection select(Call call) {
        return selector.select(call);
    }

    /** Whether that call can abort, hang, crash or give a wrong result, also in a sub-call. */
    public boolean fails(Call call) {
        return CallTree.of(selector, call).outcomes().stream().anyMatch(Outcome::isFailure);
    }

    public static boolean isHans(Selection selection) {
        return selection.isBy(Component.HAN);
    }

    /** The algorithm that tuned enters, unless the call goes elsewhere or fails first. */
    public static Optional<Choice> choice(Selection selection) {
        return selection.atBest().tunedChoice();
    }

    /** The same, or han's algorithm, or hcoll or UCC. */
    public static Optional<TimedChoice> named(Selection selection) {
        return selection
                .hanChoice()
                .map(TimedChoice::of)
                .or(() -> choice(selection).map(TimedChoice::new))
                .or(() -> selection.vendor().map(TimedChoice::of));
    }

    /** The timed candidate that is this choice, or else one that sends the same messages on this call. */
    public Optional<TimedChoice> timedAs(TimedCell cell, Call call, TimedChoice wanted) {
        Choice choice = wanted.choice();
        if (cell.times().containsKey(wanted)) {
            return Optional.of(wanted);
        }
        return choice != null
                ? timedRunning(release(), cell, call, running(release(), choice, call))
                : cell.times().keySet().stream()
                        .filter(timed -> cutAlike(timed, wanted, call))
                        .findFirst();
    }

    /** Whether both are one algorithm of han's, and cut this call into the same segments. */
    public static boolean cutAlike(TimedChoice one, TimedChoice other, Call call) {
        HanChoice first = one.han();
        HanChoice second = other.han();
        Arguments own = call.common();
        return first != null
                && second != null
                && first.withSegmentBytes(0).equals(second.withSegmentBytes(0))
                && first.elementsPerSegment(own.recvCount(), own.recvTypeBytes())
                        == second.elementsPerSegment(own.recvCount(), own.recvTypeBytes());
    }

    /** The first timed candidate that really runs this. */
    public static Optional<TimedChoice> timedRunning(Release release, TimedCell cell, Call call, Choice wanted) {
        for (TimedChoice timed : cell.times().keySet()) {
            if (timed.choice() != null && running(release, timed.choice(), call).equals(wanted)) {
                return Optional.of(timed);
            }
        }
        return Optional.empty();
    }

    /** The timed candidate that runs what this configuration selects. */
    public Optional<TimedChoice> picked(TimedCell cell, Call call) {
        return named(select(call)).flatMap(choice -> timedAs(cell, call, choice));
    }

    public static Optional<TimedChoice> defaultRows(TimedCell cell) {
        return cell.times().containsKey(TimedChoice.DEFAULT) ? Optional.of(TimedChoice.DEFAULT) : Optional.empty();
    }

    /** What really runs: after fallbacks, and with a single chain called by its other name. */
    public static Choice running(Release release, Choice choice, Call call) {
        Choice executed = Fallbacks.executed(release, choice, call, call.root());
        TunedAlgorithm pipeline = switch (executed.algorithm()) {
            case BCAST_CHAIN -> TunedAlgorithm.BCAST_PIPELINE;
            case REDUCE_CHAIN -> TunedAlgorithm.REDUCE_PIPELINE;
            default -> null;
        };
        return pipeline == null || executed.fanout() > 1
                ? executed
                : new Choice(pipeline, 0, executed.segmentBytes(), executed.maxRequests());
    }

    /** The same for any candidate, and without a segment size that holds the whole message. Equal results send equal messages. */
    public static TimedChoice sending(Release release, TimedChoice timed, Call call) {
        Choice choice = timed.choice() == null ? null : running(release, timed.choice(), call);
        HanChoice han = timed.han();
        if (choice != null) {
            return new TimedChoice(
                    choice.segmentBytes() < call.blockBytes()
                                    || choice.algorithm().collective().hasTwoSides()
                            ? choice
                            : new Choice(choice.algorithm(), choice.fanout(), 0, choice.maxRequests()));
        }
        return han != null && han.segmentBytes() >= call.blockBytes() ? TimedChoice.of(han.withSegmentBytes(0)) : timed;
    }

    /** What gets the call: an algorithm that has a name, or else the default. */
    public TimedChoice runs(Call call) {
        return named(select(call)).orElse(TimedChoice.DEFAULT);
    }
}
