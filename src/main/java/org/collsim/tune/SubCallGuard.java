package org.collsim.tune;

import java.util.ArrayList;
import java.util.List;
import org.collsim.mpi.Call;
import org.collsim.select.Configuration;
import org.collsim.select.Prognosis;
import org.collsim.tune.estimate.RatedCell;
import org.collsim.tune.estimate.StandIns;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;

/**
 * Han is timed without tuned's rules, which then act on its sub-calls. Its timings still hold where each sub-call that
 * they change was itself timed, with its ranks placed alike, and is no slower.
 */
final class SubCallGuard {
    private final Pricing after;
    private final Pricing before;
    private final StandIns standIns;

    /** @param former the configuration whose tuned rules, if any, are taken as given */
    SubCallGuard(Configuration configuration, Configuration former, List<RatedCell> evidence) {
        after = new Pricing(configuration);
        before = new Pricing(new Configuration(
                configuration.parameters(), former.rules(), configuration.hanRules(), configuration.layout()));
        standIns = new StandIns(configuration.release(), configuration.layout(), evidence);
    }

    /** The sub-calls of han's in a cell that may have got slower. */
    List<Call> atRisk(TimedCell cell) {
        List<Call> found = new ArrayList<>();
        Call call = cell.call();
        if (Pricing.isHans(after.select(call))) {
            List<Prognosis> was = Prognosis.of(before.selector(), call).nested();
            List<Prognosis> now = Prognosis.of(after.selector(), call).nested();
            for (int i = 0; i < Math.min(was.size(), now.size()); i++) {
                compare(
                        was.get(i),
                        now.get(i),
                        now.get(i).madeAs().orElseThrow().on().isUp(),
                        found);
            }
        }
        return found;
    }

    private void compare(Prognosis was, Prognosis now, boolean acrossNodes, List<Call> found) {
        Call call = now.call();
        if (was.root().running().equals(now.root().running())) {
            for (int i = 0; i < Math.min(was.nested().size(), now.nested().size()); i++) {
                compare(was.nested().get(i), now.nested().get(i), acrossNodes, found);
            }
        } else if (standIns.find(call, call.osuBytes(), (ranks, nodes) -> nodes.equals(acrossNodes ? ranks : 1))
                .filter(standIn -> micros(standIn.cell(), now) <= micros(standIn.cell(), was))
                .isEmpty()) {
            found.add(call);
        }
    }

    private double micros(TimedCell cell, Prognosis part) {
        return part.root()
                .selected()
                .flatMap(choice -> after.timedAs(cell, part.call(), new TimedChoice(choice)))
                .map(cell::medianMicros)
                .orElse(Double.NaN);
    }
}
