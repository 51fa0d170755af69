package org.collsim.report.html;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.collsim.check.CheckResult;
import org.collsim.check.compare.Diff;
import org.collsim.check.upgrade.Upgrade;
import org.collsim.report.DiffReport;
import org.collsim.report.Figures;
import org.collsim.report.Verdicts;
import org.collsim.select.Configuration;

/**
 * What the page opens with.
 *
 * @param changes with a second configuration, the calls that get another algorithm
 */
record Opening(String verdict, String kind, List<String> evidence, List<String> changes, String next) {
    static Opening of(Contents contents, List<Reported> sides, Diff diff, List<ProgramCalls> programs) {
        Reported last = sides.getLast();
        Configuration after = last.configuration();
        List<CheckResult> checked = List.of(last.check());
        String verdict = Verdicts.of(checked, contents.scope());
        String next = Verdicts.nextStep(checked);
        boolean passes = last.check().passes(false);
        List<String> evidence = new ArrayList<>();
        List<String> changes = List.of();
        if (passes && last.hasErrors()) {
            evidence.add("Calls outside this page's ranks, layout or program do fail; see the findings.");
        }
        if (passes && !programs.isEmpty() && programs.getLast().saves()) {
            evidence.add(verdict);
            verdict = programs.getLast().saving();
        } else if (programs.isEmpty() && last.times().hasFile()) {
            Stream.of(false, true)
                    .flatMap(predicted -> last
                            .times()
                            .cost(contents.scope().collectives(), predicted)
                            .filter(cost -> cost.cells() > 0)
                            .map(cost -> "On the " + HeatDrawer.basis(predicted) + " calls, the file "
                                    + Figures.saving(cost.untunedSlowDown() / cost.slowDown()) + " on average.")
                            .stream())
                    .findFirst()
                    .ifPresent(evidence::add);
        }
        if (sides.size() > 1) {
            Configuration before = sides.getFirst().configuration();
            if (before.release().equals(after.release())) {
                evidence.addFirst("That is about the second configuration, " + last.title() + ".");
            } else {
                Upgrade upgrade =
                        Upgrade.of(diff.cutShort().isEmpty() ? diff : Diff.between(before, after, contents.scope()));
                evidence.addFirst(verdict);
                verdict = DiffReport.verdict(upgrade, after.release());
                changes = upgrade.changes();
                next = passes
                        ? DiffReport.keeping(upgrade).map(words -> words + ".").orElse(next)
                        : next;
            }
        }
        return new Opening(verdict, passes ? "plain" : "error", evidence, changes, next);
    }
}
