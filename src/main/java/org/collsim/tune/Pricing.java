package org.collsim.tune;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.tune.timings.Candidate;
import org.collsim.tune.timings.Cell;
import org.collsim.tune.timings.HanSwitch;

/** Finds the measurement that tells what a configuration's selection costs in a cell. Not thread-safe. */
final class Pricing {
    private final Configuration configuration;
    private final boolean hanIsOn;
    private final Map<Integer, Selector> byRanksPerNode = new HashMap<>();

    Pricing(Configuration configuration) {
        this.configuration = configuration;
        hanIsOn = HanSwitch.isOn(configuration);
    }

    Release release() {
        return configuration.release();
    }

    /** The selection under the cell's own layout, or the configuration's if the cell states none. */
    Selection select(Cell cell, Call call) {
        Layout own = cell.layout().isKnown() ? cell.layout() : configuration.layout();
        // A selector takes time to build, and nodes matter only to han.
        Layout layout = hanIsOn && own.spansNodes(cell.ranks()) ? own : Layout.UNKNOWN;
        return byRanksPerNode
                .computeIfAbsent(layout.ranksPerNode(), unused -> Selector.of(configuration.withLayout(layout)))
                .select(call);
    }

    /** The algorithm that tuned enters, unless the call goes elsewhere or fails first. */
    static Optional<Choice> choice(Selection selection) {
        if (selection instanceof Selection.Undefined undefined) {
            return choice(undefined.whenHarmless());
        }
        return selection instanceof Selection.Tuned tuned ? Optional.of(tuned.choice()) : Optional.empty();
    }

    /** The timed candidate that is this choice, or else one that sends the same messages on this call. */
    Optional<Candidate> timedAs(Cell cell, Call call, Choice choice) {
        Candidate exact = new Candidate(choice);
        if (cell.times().containsKey(exact)) {
            return Optional.of(exact);
        }
        return timedRunning(release(), cell, call, running(release(), choice, call));
    }

    /** The first timed candidate that really runs this. */
    static Optional<Candidate> timedRunning(Release release, Cell cell, Call call, Choice wanted) {
        for (Candidate timed : cell.times().keySet()) {
            if (timed.choice() != null && running(release, timed.choice(), call).equals(wanted)) {
                return Optional.of(timed);
            }
        }
        return Optional.empty();
    }

    /** The timed candidate that runs what this configuration selects. */
    Optional<Candidate> picked(Cell cell, Call call) {
        return choice(select(cell, call)).flatMap(choice -> timedAs(cell, call, choice));
    }

    static Optional<Candidate> defaultRows(Cell cell) {
        return cell.times().containsKey(Candidate.DEFAULT) ? Optional.of(Candidate.DEFAULT) : Optional.empty();
    }

    /** What really runs: after fallbacks, and with a single chain called by its other name. */
    static Choice running(Release release, Choice choice, Call call) {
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
}
