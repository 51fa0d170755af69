package org.collsim.estimate;

import java.util.ArrayList;
import java.util.List;
import org.collsim.mpi.Call;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;

/**
 * Han is timed without tuned's rules, which then act on its sub-calls. Its timings still hold where each sub-call that
 * they change was itself timed, with its ranks placed alike, and is no slower.
 */
public final class SubCallGuard {
    private final TimingLookup after;
    private final TimingLookup before;
    private final TimeModel model;

    /** @param former the configuration whose tuned rules, if any, are taken as given */
    public SubCallGuard(Configuration configuration, Configuration former, TimeModel model) {
        after = new TimingLookup(configuration);
        before = new TimingLookup(new Configuration(
                configuration.parameters(), former.rules(), configuration.hanRules(), configuration.layout()));
        this.model = model;
    }

    /** The sub-calls of han's in a cell that may have got slower. */
    public List<Call> atRisk(TimedCell cell) {
        List<Call> found = new ArrayList<>();
        Call call = cell.call();
        if (TimingLookup.isHans(after.select(call))) {
            List<CallTree> was = CallTree.of(before.selector(), call).nested();
            List<CallTree> now = CallTree.of(after.selector(), call).nested();
            for (int i = 0; i < Math.min(was.size(), now.size()); i++) {
                compare(
                        was.get(i),
                        now.get(i),
                        now.get(i).madeAs().orElseThrow().isAcrossNodes(),
                        found);
            }
        }
        return found;
    }

    private void compare(CallTree was, CallTree now, boolean acrossNodes, List<Call> found) {
        Call call = now.call();
        if (was.root().running().equals(now.root().running())) {
            for (int i = 0; i < Math.min(was.nested().size(), now.nested().size()); i++) {
                compare(was.nested().get(i), now.nested().get(i), acrossNodes, found);
            }
        } else if (model.nearest(call, (ranks, nodes) -> nodes.equals(acrossNodes ? ranks : 1))
                .map(near -> model.standIn(call, near))
                .filter(cell -> micros(cell, now) <= micros(cell, was))
                .isEmpty()) {
            found.add(call);
        }
    }

    private double micros(TimedCell cell, CallTree part) {
        return part.root()
                .selected()
                .flatMap(choice -> after.timedAs(cell, part.call(), new TimedChoice(choice)))
                .map(cell::medianMicros)
                .orElse(Double.NaN);
    }
}
