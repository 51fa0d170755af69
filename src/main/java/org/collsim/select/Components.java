package org.collsim.select;

import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.SCATTERV;
import static org.collsim.mpi.Outcome.CRASH;
import static org.collsim.select.Measure.RANKS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.catalogue.HanLevel;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.io.text.Words;
import org.collsim.mca.ParameterNames;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mca.syntax.ComponentList;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.Versions;
import org.collsim.release.trait.HanTrait;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.select.Decision.ByLayout;
import org.collsim.select.Selection.OtherComponent;

/** Which coll component serves a call: of those that the {@code coll} list allows, the highest that offers it. */
public final class Components {

    /** Names that are valid in some builds, but never keep a blocking collective on two ranks from the others. */
    private static final List<String> BYSTANDERS = List.of(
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
    private static final int SYNC_PRIORITY = 50;
    private static final int CUDA_PRIORITY = 78;

    private final Configuration configuration;
    private final Parameters parameters;
    private final Release release;
    private final ComponentList list;
    private final Optional<List<String>> built;
    private final Communicator communicator;

    public Components(Configuration configuration, Communicator communicator) {
        this.configuration = configuration;
        this.communicator = communicator;
        parameters = configuration.parameters();
        release = configuration.release();
        list = ComponentList.parse(parameters.text("coll"));
        built = parameters.built("coll");
    }

    /** Whether han comes before tuned on a communicator that spans nodes. */
    public boolean hanIsOn() {
        return isUsable(Component.HAN) && (!isUsable(Component.TUNED) || !outranks(Component.TUNED, Component.HAN));
    }

    /** Whether han is loaded, and so reads its file, whatever its priority. */
    public boolean loadsHan() {
        return isLoaded(Component.HAN);
    }

    /** Why the {@code coll} list, or basic's priority, stops {@code MPI_Init}, if it does. */
    public Optional<String> fault() {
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
            if (list.requests(name) && !built.orElse(known).contains(name)) {
                return Optional.of("the coll list asks for '" + name + "', which "
                        + (built.isPresent() ? "this" : "a stock") + " Open MPI " + release + " does not have"
                        + Words.suggestion(name, built.orElse(known)));
            }
        }
        if (!isUsable(Component.BASIC)) {
            return Optional.of("without the basic component, nothing provides gatherv, scatterv or alltoallw");
        }
        return list.allows("libnbc") || !release.has(SelectionTrait.NEEDS_LIBNBC)
                ? Optional.empty()
                : Optional.of("without the libnbc component, nothing provides the non-blocking collectives");
    }

    /** The decision for a collective, on two ranks or more. */
    Decision compile(Collective collective, boolean blocking) {
        List<Component> rising = new ArrayList<>();
        for (Component component : Component.values()) {
            if (isUsable(component) && offers(component, collective, blocking)) {
                rising.add(
                        (int) rising.stream()
                                .filter(weaker -> outranks(component, weaker))
                                .count(),
                        component);
            }
        }
        Decision decision = new Decision.Leaf(new Selection.Fatal(CRASH, "no component provides " + collective));
        for (Component component : rising) {
            decision = offer(component, collective, elsewhere(component, collective), decision);
        }
        return decision;
    }

    /** Whether a component that only wraps others, such as sync or cuda, is stacked above the one that serves a call. */
    public boolean wraps(String wrapper, String serving, Collective collective) {
        int usualPriority = wrapper.equals("sync") ? SYNC_PRIORITY : CUDA_PRIORITY;
        // 6.0 still accepts coll/accelerator's old name.
        String alias = wrapper.equals("accelerator") ? "cuda" : wrapper;
        int own = parameters.integer(
                "coll_" + wrapper + "_priority", parameters.integer("coll_" + alias + "_priority", usualPriority));
        return (list.excludes()
                        ? list.allows(wrapper) && list.allows(alias)
                        : list.allows(wrapper) || list.allows(alias))
                && built.map(all -> all.contains(wrapper)).orElse(true)
                && own >= 0
                && usable(communicator.preferred(), collective).isEmpty()
                && usable(serving, collective)
                        .filter(other -> priority(other) >= own)
                        .isEmpty();
    }

    /** Whether a component has a collective in that form, and its parameters let it serve that. */
    public boolean offers(Component component, Collective collective, boolean blocking) {
        return component.offers(release, collective, blocking)
                && (component != Component.UCC || uccTakes((blocking ? "" : "i") + collective));
    }

    /** A tie goes to the one that is listed first, or in some builds last. */
    private boolean outranks(Component one, Component other) {
        return priority(one) == priority(other)
                ? (one.compareTo(other) > 0) == release.has(SelectionTrait.TUNED_WINS_TIES)
                : priority(one) > priority(other);
    }

    /** Whether UCC is on, comes before libnbc, and {@code coll_ucc_cts} gives it that persistent collective. */
    public boolean uccTakesPersistent(Collective collective) {
        return release.has(SelectionTrait.UCC_TAKES_PERSISTENT)
                && isUsable(Component.UCC)
                && outranks(Component.UCC, Component.LIBNBC)
                && Component.UCC.offers(release, collective, true)
                && uccTakes(collective + "_init");
    }

    /** The list names single collectives, or from 6.0 all of one form. */
    private boolean uccTakes(String name) {
        ComponentList named = ComponentList.parse(parameters
                .find("coll_ucc_cts")
                .map(Setting::value)
                .orElse("colls_b,colls_i")
                .toLowerCase(Locale.ROOT)
                .replace("colls_nb", "colls_i"));
        String form = name.endsWith("_init") ? "colls_p" : name.startsWith("i") ? "colls_i" : "colls_b";
        return (named.names().contains(name) || named.names().contains(form)) != named.excludes();
    }

    /** What a component does with a call, given what serves it if the component declines. */
    private Decision offer(Component component, Collective collective, OtherComponent taken, Decision lower) {
        Decision takes = new Decision.Leaf(taken);
        return switch (component) {
            case TUNED -> TunedSteps.compile(configuration, collective, lower);
            case HAN -> {
                Map<String, Optional<Decision>> modules = new HashMap<>();
                yield new HanSteps(
                                configuration,
                                collective,
                                communicator,
                                taken,
                                name -> modules.computeIfAbsent(name, key -> namedByHan(key, collective, lower)),
                                lower)
                        .compile();
            }
            case LIBNBC ->
                NbcSteps.compile(
                        configuration,
                        collective,
                        new OtherComponent(Component.LIBNBC, "tuned has no non-blocking collectives", false));
            case BASIC -> BasicSteps.compile(configuration, collective, taken);
            case SM, XHC -> new ByLayout(NodeTest.SEVERAL_NODES, configuration.layout(), lower, takes);
            case HCOLL, UCC -> {
                int fewestRanks = parameters.integer("coll_" + component.label + "_np", 2);
                // Both know only predefined operations, and UCC only predefined datatypes too.
                Decision served = Thresholds.unless(
                        (call, rank) -> component == Component.UCC && !call.isContiguous(), lower, takes);
                yield fewestRanks > 2 ? Thresholds.below(RANKS, fewestRanks, lower, served) : served;
            }
            case ADAPT -> new Decision.Fork(Condition.NON_COMMUTATIVE, lower, takes);
            case ACOLL ->
                Thresholds.below(
                        RANKS, Math.max(0, parameters.integer("coll_acoll_comm_size_thresh", 16)), lower, takes);
            case SELF -> takes;
        };
    }

    /** Whether a component other than han takes the calls that han hands it at that level. */
    public boolean servesForHan(String name, Collective collective, HanLevel level) {
        return usable(name, collective)
                .filter(component ->
                        level == HanLevel.INTRA_NODE || (component != Component.SM && component != Component.XHC))
                .isPresent();
    }

    private Optional<Component> usable(String name, Collective collective) {
        return Arrays.stream(Component.values())
                .filter(component ->
                        component.label.equals(name) && isUsable(component) && offers(component, collective, true))
                .findFirst();
    }

    private Optional<Decision> namedByHan(String name, Collective collective, Decision previous) {
        return usable(name, collective)
                .map(component -> offer(
                        component, collective, new OtherComponent(component, "han hands it the call", true), previous));
    }

    private OtherComponent elsewhere(Component component, Collective collective) {
        if (component.label.equals(communicator.preferred())) {
            return new OtherComponent(component, "han prefers it on this communicator", true);
        }
        if (isUsable(Component.TUNED) && outranks(Component.TUNED, component)) {
            return new OtherComponent(component, "tuned does not offer " + collective + " here", false);
        }
        String reason = isLoaded(Component.TUNED)
                ? "tuned's priority is negative"
                : list.allows("tuned") ? "this build has no tuned" : "the coll list leaves tuned out";
        if (isUsable(Component.TUNED)) {

            reason = "its priority is " + priority(component) + ", and tuned's " + priority(Component.TUNED)
                    + (component.isVendors() ? "; it must also find its library" : "");
        }
        return new OtherComponent(component, reason, true);
    }

    private boolean isLoaded(Component component) {
        return release.has(component.releases)
                && list.allows(component.label)
                && (built.isEmpty() || built.get().contains(component.label));
    }

    /** Whether it is there and switched on, whatever its place among the others. */
    public boolean isUsable(Component component) {
        if (!isLoaded(component)
                || (communicator == Communicator.BELOW_SYNC
                        && priority(component) >= parameters.integer("coll_sync_priority", SYNC_PRIORITY))) {
            return false;
        }
        boolean enabled = priority(component) >= 0;
        return switch (component) {
            // Only some builds have hcoll, so it counts when the install or the parameters show that this one does.
            case HCOLL ->
                enabled
                        && parameters.integer("coll_hcoll_enable", built.isPresent() || list.requests("hcoll") ? 1 : 0)
                                != 0;
            case UCC -> enabled && parameters.integer("coll_ucc_enable", 0) != 0;
            case ADAPT ->
                priority(component) > 0
                        && standsOn(component, Component.BASIC, Component.TUNED)
                        && standsOn(component, Component.LIBNBC);
            case SM, XHC -> standsOn(component, Component.BASIC, Component.TUNED);
            case HAN -> enabled && communicator.admitsHan();
            default -> enabled;
        };
    }

    /** Components are enabled from the lowest priority up, and adapt, sm and xhc withdraw unless a reduce is there already. */
    private boolean standsOn(Component component, Component... others) {
        return Stream.of(others).anyMatch(other -> isUsable(other) && priority(other) <= priority(component));
    }

    private int priority(Component component) {
        boolean raised = component == Component.HAN && release.has(HanTrait.OUTRANKS_TUNED);
        int own =
                parameters.integer("coll_" + component.label + "_priority", raised ? HAN_PRIORITY : component.priority);
        return own >= 0 && component.label.equals(communicator.preferred()) ? Integer.MAX_VALUE : own;
    }

    /** Those that can serve a collective on more than one rank, in the order in which equal priorities win. */
    public enum Component {
        HCOLL(
                "3.1-5.0",
                90,
                "- barrier bcast reduce allreduce allgather allgatherv alltoall alltoallv",
                "- gatherv scatterv",
                "4.1- reduce_scatter reduce_scatter_block"),
        ACOLL("6.0-", 0, "- barrier bcast reduce allreduce allgather alltoall gather"),
        ADAPT("4.1-", 0, "- bcast reduce"),
        BASIC("-", 10),
        HAN("4.1-", 0, "- barrier bcast reduce allreduce allgather alltoall alltoallv gather gatherv scatter scatterv"),
        LIBNBC("3.1-", 10),
        SM("-5.0", 0, "- barrier bcast reduce allreduce"),
        XHC("6.0-", 0, "- barrier bcast reduce allreduce"),
        TUNED("-", 30),
        UCC(
                "4.1.4-",
                10,
                "- barrier bcast reduce allreduce allgather allgatherv alltoall alltoallv",
                "4.1.7- reduce_scatter_block",
                "5.0- gather gatherv scatter scatterv reduce_scatter"),
        /** It serves only a communicator of one rank. */
        SELF("-", 0);

        final String label = Words.lowerCase(this);
        final Versions releases;
        final int priority;

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> offers;

        /** @param offers rows of releases and the collectives that they have; no rows stand for all */
        Component(String releases, int priority, String... offers) {
            this.releases = Versions.of(releases);
            this.priority = priority;
            this.offers = List.of(offers);
        }

        /** Whether it is a library from a network's vendor, which has an {@code _enable} parameter. */
        public boolean isVendors() {
            return this == HCOLL || this == UCC;
        }

        /** The parameter that takes it out: with 0 if it {@link #isVendors}, and else with -1. */
        public String switchName() {
            return "coll_" + label + (isVendors() ? "_enable" : "_priority");
        }

        /** For a component whose algorithms are not modelled, the calls of its collectives that it passes on. */
        public Optional<String> declines() {
            return Optional.ofNullable(
                    switch (this) {
                        case HCOLL ->
                            "communicators below coll_hcoll_np ranks, user-defined operations, and whatever its library refuses";
                        case UCC ->
                            "communicators below coll_ucc_np ranks, derived datatypes, user-defined operations, MPI_MINLOC and MPI_MAXLOC, and whatever its library refuses";
                        case ACOLL -> "communicators below coll_acoll_comm_size_thresh ranks";
                        case XHC ->
                            "communicators across nodes, derived datatypes, non-commutative operations, reduce to a root other than 0, and without single copy, bcast above 256 B and reductions above 4 KiB";
                        case ADAPT -> "non-commutative operations";
                        case SM -> "communicators across nodes";
                        default -> null;
                    });
        }

        @Override
        public String toString() {
            return label;
        }

        boolean offers(Release release, Collective collective, boolean blocking) {
            boolean inThatForm = switch (this) {
                case SELF -> false;
                case LIBNBC -> !blocking;
                case ADAPT, UCC -> true;
                case HCOLL ->
                    blocking || !(collective == ALLTOALL || collective == SCATTERV || collective.isReduceScatter());
                default -> blocking;
            };
            return inThatForm
                    && (offers.isEmpty()
                            || ParameterNames.wordsOf(release, offers).contains(collective.toString()));
        }
    }
}
