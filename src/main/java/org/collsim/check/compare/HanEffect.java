package org.collsim.check.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.check.map.Scope;
import org.collsim.check.safety.Forcing;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.rules.RuleFile;
import org.collsim.select.CallTree;
import org.collsim.select.Components.Component;
import org.collsim.select.Configuration;
import org.collsim.select.FailingRegions;
import org.collsim.select.FailingRegions.Failing;
import org.collsim.select.Interval;
import org.collsim.select.Origin.FromRule;
import org.collsim.select.Region;
import org.collsim.select.Selector;

/**
 * What han makes of a converted file's rules for one collective, where it did something else with the source's.
 *
 * @param layout the one that was given, or else an example
 * @param taken the smallest range of ranks with all the calls that a rule decided and han now takes
 * @param toTuned the parameters that give them back
 * @param failing the first calls that worked, and now fail in a sub-call of han's or its set-up
 */
public record HanEffect(
        Collective collective,
        Layout layout,
        Optional<Interval> taken,
        Map<String, String> toTuned,
        Optional<Failing> failing) {
    /** Three ranks are the fewest on which a rule for two fails. */
    private static final Layout EXAMPLE = new Layout(3);

    static List<HanEffect> findAll(RuleFile source, RuleFile result, Scope scope, Layout given) {
        Layout layout = given.or(EXAMPLE);
        Selector before = Selector.of(
                Configuration.of(source.release()).withLayout(layout).withRules(source));
        Selector after = Selector.of(
                Configuration.of(result.release()).withLayout(layout).withRules(result));
        if (!after.hanIsOn()) {
            return List.of();
        }
        FailingRegions failures = new FailingRegions(after);
        List<HanEffect> effects = new ArrayList<>();
        for (Collective collective : scope.collectives()) {
            List<Region> ruled = new ArrayList<>();
            List<Failing> failing = new ArrayList<>();
            for (Region region : scope.regions(collective)) {
                after.split(region, is -> {
                    if (is.selection().isBy(Component.HAN)) {
                        before.split(
                                is.region(),
                                was -> was.selection()
                                        .decidedBy()
                                        .filter(FromRule.class::isInstance)
                                        .ifPresent(any -> ruled.add(was.region())));
                        failing.addAll(failures.in(is.region()));
                    }
                });
            }
            Optional<Failing> first = failing.stream()
                    .filter(each -> !each.failure().isDirect())
                    .flatMap(each -> before.cells(each.region()).stream()
                            .map(was -> each.only()
                                    .filter(was.region()::contains)
                                    .or(was.region()::smallestCall)
                                    .orElseThrow())
                            .filter(call -> CallTree.of(before, call).failure().isEmpty())
                            .flatMap(call -> CallTree.of(after, call)
                                    .failure()
                                    .map(failure -> new Failing(each.region(), failure, Optional.of(call)))
                                    .stream()))
                    .findFirst();
            Optional<Interval> taken = ruled.stream().map(Region::ranks).reduce(Interval::hull);
            if (taken.isPresent() || first.isPresent()) {
                Call example = first.map(Failing::example)
                        .orElseGet(() -> ruled.getFirst().smallestCall().orElseThrow());
                effects.add(new HanEffect(
                        collective,
                        layout,
                        taken,
                        Forcing.toTuned(after.configuration(), example).orElse(Map.of()),
                        first));
            }
        }
        return Collections.unmodifiableList(effects);
    }
}
