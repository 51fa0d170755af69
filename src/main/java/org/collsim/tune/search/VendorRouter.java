package org.collsim.tune.search;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.check.safety.Safety;
import org.collsim.estimate.TimingLookup;
import org.collsim.io.collect.Grouping;
import org.collsim.mpi.Collective;
import org.collsim.select.Components;
import org.collsim.select.Components.Component;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.timings.TimedChoice;
import org.collsim.tune.TuneOptions;

/**
 * Decides which collectives stay with hcoll or UCC. The site runs them today, so they keep a collective unless Open MPI's
 * own components, with the new rules, are clearly faster and break no legal call.
 */
final class VendorRouter {
    final Set<Collective> kept = EnumSet.noneOf(Collective.class);
    final Map<String, String> parameters = new LinkedHashMap<>();
    final List<String> notes = new ArrayList<>();

    private final Configuration site;
    private final TuningEvidence evidence;
    private final TimingLookup tuned;

    /** @param drafted the new rules, with hcoll and UCC off */
    VendorRouter(Configuration site, Configuration drafted, TuningEvidence evidence, TuneOptions options) {
        this.site = site;
        this.evidence = evidence;
        tuned = new TimingLookup(drafted);
        Safety safety = new Safety(site, options.scope());
        Selector today = Selector.of(site);
        for (Component vendor : List.of(Component.HCOLL, Component.UCC)) {
            Map<Collective, List<Target>> served =
                    byCollective(each -> today.select(each.call()).isBy(vendor));
            double ofAll =
                    loss(vendor, served.values().stream().flatMap(List::stream).toList());
            List<Collective> dropped = new ArrayList<>();
            served.forEach((collective, targets) -> {
                // No parameter takes a single collective from hcoll.
                double loss = vendor == Component.UCC ? loss(vendor, targets) : ofAll;
                Optional<String> objection = Double.isNaN(loss)
                        ? Optional.of("it was not timed on the same calls as the other algorithms")
                        : loss > -options.price()
                                ? Optional.of("Open MPI's own algorithms are not clearly faster")
                                : safety
                                        .broken(drafted, vendor == Component.UCC ? List.of(collective) : Collective.ALL)
                                        .stream()
                                        .findFirst()
                                        .map(broken -> "without it, " + broken);
                (objection.isPresent() ? kept : dropped).add(collective);
                notes.add(objection
                        .map(why -> "keep " + vendor + " for " + collective + ": " + why)
                        .orElse("take " + collective + " away from " + vendor
                                + ": Open MPI's own algorithms are faster"));
            });
            if (!dropped.isEmpty()) {
                parameters.put(
                        vendor == Component.UCC ? "coll_ucc_cts" : vendor.switchName(),
                        vendor == Component.UCC ? remaining(dropped) : "0");
            }
            suggest(vendor, served.keySet());
        }
    }

    /** What Open MPI's own algorithms lose against it, as a sum of logarithms; NaN if nothing shows that. */
    private double loss(Component vendor, List<Target> targets) {
        return targets.stream()
                .flatMap(target -> evidence
                        .compare(target, tuned.runs(target.call()), TimedChoice.of(vendor))
                        .map(estimate -> target.weight() * evidence.loss(target, estimate))
                        .stream())
                .reduce(Double::sum)
                .orElse(Double.NaN);
    }

    /** All that UCC serves today but these. A list that starts with ^ would also give it the persistent collectives. */
    private String remaining(List<Collective> dropped) {
        Components components = new Components(site, Communicator.SAME);
        return Stream.of(true, false)
                .flatMap(blocking -> Collective.ALL.stream()
                        .filter(each -> components.offers(Component.UCC, each, blocking)
                                && !(blocking && dropped.contains(each)))
                        .map(each -> (blocking ? "" : "i") + each))
                .collect(joining(","));
    }

    /** A component that is off is not switched on, since nothing shows that it serves every legal call correctly. */
    private void suggest(Component vendor, Set<Collective> served) {
        byCollective(each -> !served.contains(each.collective())
                        && each.cell().times().containsKey(TimedChoice.of(vendor)))
                .forEach((collective, targets) -> {
                    if (loss(vendor, targets) > 0) {
                        notes.add(vendor + " is faster than the result for " + collective
                                + ". It is off under these parameters; if your site runs it, give tune those settings");
                    }
                });
    }

    private Map<Collective, List<Target>> byCollective(Predicate<Target> wanted) {
        return Grouping.sorted(evidence.targets.stream().filter(wanted).toList(), Target::collective);
    }
}
