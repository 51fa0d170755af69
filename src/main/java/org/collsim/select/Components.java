package org.collsim.select;

import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.ALLREDUCE;
import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.ALLTOALLV;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.EXSCAN;
import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.mpi.Collective.REDUCE;
import static org.collsim.mpi.Collective.SCAN;
import static org.collsim.mpi.Collective.SCATTER;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.collsim.io.Words;
import org.collsim.mca.ComponentList;
import org.collsim.mca.Parameters;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;
import org.collsim.release.Versions;

/** Which coll component serves a call: of those that the {@code coll} list allows, the highest that offers it. */
final class Components {
    /** Those that can serve a blocking collective on more than one rank, in the order in which equal priorities win. */
    private enum Component {
        HCOLL("3.1-5.0", 90, EnumSet.complementOf(EnumSet.of(EXSCAN, GATHER, SCAN, SCATTER))),
        UCC("4.1.4-", 10, EnumSet.complementOf(EnumSet.of(EXSCAN, SCAN))),
        ACOLL("6.0-", 0, EnumSet.of(ALLGATHER, ALLREDUCE, ALLTOALL, BARRIER, BCAST, GATHER, REDUCE)),
        ADAPT("4.1-", 0, EnumSet.of(BCAST, REDUCE)),
        BASIC("-", 10, EnumSet.allOf(Collective.class)),
        HAN("4.1-", 0, EnumSet.of(ALLGATHER, ALLREDUCE, ALLTOALL, ALLTOALLV, BARRIER, BCAST, GATHER, REDUCE, SCATTER)),
        SM("-5.0", 0, EnumSet.of(ALLREDUCE, BARRIER, BCAST, REDUCE)),
        XHC("6.0-", 0, EnumSet.of(ALLREDUCE, BARRIER, BCAST, REDUCE)),
        TUNED("-", 30, EnumSet.allOf(Collective.class));

        private final String label = name().toLowerCase(Locale.ROOT);
        private final Versions releases;
        private final int priority;
        private final Set<Collective> offers;

        Component(String releases, int priority, Set<Collective> offers) {
            this.releases = Versions.of(releases);
            this.priority = priority;
            this.offers = offers;
        }
    }

    /** Names that are valid in some builds, but never keep a blocking collective on two ranks from the others. */
    private static final List<String> BYSTANDERS = List.of(
            "self",
            "inter",
            "libnbc",
            "sync",
            "cuda",
            "accelerator",
            "monitoring",
            "ftagree",
            "hierarch",
            "fca",
            "portals4",
            "ucg");

    private static final int HAN_PRIORITY = 35;

    /** By this number, han can be told to hand a collective to tuned on the whole communicator. */
    private static final String HAN_ID_OF_TUNED = "3";

    private final Configuration configuration;
    private final Parameters parameters;
    private final Release release;
    private final ComponentList list;

    Components(Configuration configuration) {
        this.configuration = configuration;
        parameters = configuration.parameters();
        release = configuration.release();
        list = ComponentList.parse(parameters.text("coll"));
    }

    static Condition fitsOneNode(Layout layout) {
        return new Condition.Limit(Measure.RANKS, layout.ranksPerNode() + 1L, true);
    }

    /** Why the {@code coll} list, or basic's priority, stops {@code MPI_Init}, if it does. */
    Optional<String> fault() {
        if (list.misplacedNegation()) {
            return Optional.of("a ^ may stand only at the start of the coll list");
        }
        List<String> known = new ArrayList<>(BYSTANDERS);
        for (Component component : Component.values()) {
            if (release.has(component.releases)) {
                known.add(component.label);
            }
        }
        for (String name : list.names()) {
            if (list.requests(name) && !known.contains(name)) {
                return Optional.of("the coll list asks for '" + name + "', which a stock Open MPI " + release
                        + " does not have" + Words.suggestion(name, known));
            }
        }
        if (!isUsable(Component.BASIC)) {
            return Optional.of("without the basic component, nothing provides gatherv, scatterv or alltoallw");
        }
        return list.allows("libnbc") || !release.has(SelectionTrait.NEEDS_LIBNBC)
                ? Optional.empty()
                : Optional.of("without the libnbc component, nothing provides the non-blocking collectives");
    }

    Decision compile(Collective collective) {
        List<Component> rising = new ArrayList<>();
        for (Component component : Component.values()) {
            if (isUsable(component) && component.offers.contains(collective)) {
                int place = 0;
                while (place < rising.size() && outranks(component, rising.get(place))) {
                    place++;
                }
                rising.add(place, component);
            }
        }
        Decision decision =
                new Decision.Leaf(new Selection.Fatal(Outcome.CRASH, "no component provides " + collective));
        for (Component component : rising) {
            decision = offer(component, collective, decision);
        }
        return decision;
    }

    private boolean outranks(Component later, Component earlier) {
        return priority(later) > priority(earlier)
                || (priority(later) == priority(earlier) && release.has(SelectionTrait.TUNED_WINS_TIES));
    }

    private Decision offer(Component component, Collective collective, Decision lower) {
        if (component == Component.TUNED) {
            return TunedSteps.compile(configuration, collective, lower);
        }
        Layout layout = configuration.layout();
        Decision taken = new Decision.Leaf(elsewhere(component, collective));
        if (component == Component.SM || component == Component.XHC) {
            return layout.isKnown() ? new Decision.Branch(fitsOneNode(layout), taken, lower) : taken;
        }
        if (component != Component.HAN) {
            return taken;
        }
        boolean exchange = collective == ALLTOALL || collective == ALLTOALLV;
        String module = parameters.text("coll_han_" + collective + "_dynamic_global_communicator_module");
        if (module.equals(HAN_ID_OF_TUNED) && isUsable(Component.TUNED)) {
            return lower;
        }
        if (layout.ranksPerNode() < 2 || (exchange && !release.has(SelectionTrait.HAN_TAKES_ALLTOALL))) {
            return lower;
        }
        // Han hands a call back if the operation is not commutative, and most calls if the nodes are unevenly filled.
        if (collective.isReduction()) {
            taken = new Decision.Branch(Condition.NON_COMMUTATIVE, lower, taken);
        }
        if (collective != ALLREDUCE && collective != BARRIER) {
            taken = new Decision.Branch(new Condition.MultipleOf(layout.ranksPerNode(), true), taken, lower);
        }
        return new Decision.Branch(fitsOneNode(layout), lower, taken);
    }

    private Selection elsewhere(Component component, Collective collective) {
        if (isUsable(Component.TUNED) && outranks(Component.TUNED, component)) {
            return new Selection.Elsewhere(component.label, "tuned does not offer " + collective + " here", false);
        }
        String reason = list.allows("tuned") ? "tuned's priority is negative" : "the coll list leaves tuned out";
        if (isUsable(Component.TUNED)) {
            boolean external = component == Component.HCOLL || component == Component.UCC;
            reason = "its priority is " + priority(component) + ", and tuned's " + priority(Component.TUNED)
                    + (external ? "; it must also find its library" : "");
        }
        return new Selection.Elsewhere(component.label, reason, true);
    }

    private boolean isUsable(Component component) {
        if (!release.has(component.releases) || !list.allows(component.label)) {
            return false;
        }
        return switch (component) {
            // Only some builds have hcoll, so it counts when the parameters show that this one does.
            case HCOLL -> parameters.integer("coll_hcoll_enable", list.requests("hcoll") ? 1 : 0) != 0;
            case UCC -> parameters.integer("coll_ucc_enable", 0) != 0;
            case ACOLL, ADAPT, SM, XHC -> priority(component) > 0;
            default -> priority(component) >= 0;
        };
    }

    private int priority(Component component) {
        boolean raised = component == Component.HAN && release.has(SelectionTrait.HAN_OUTRANKS_TUNED);
        return parameters.integer("coll_" + component.label + "_priority", raised ? HAN_PRIORITY : component.priority);
    }
}
