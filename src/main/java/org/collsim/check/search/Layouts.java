package org.collsim.check.search;

import static org.collsim.select.Measure.COMMUTATIVE;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.HanChoice.HanAlgorithm;
import org.collsim.catalogue.HanFault;
import org.collsim.catalogue.HanLevel;
import org.collsim.catalogue.SubCall;
import org.collsim.check.search.CheckContext.View;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.rules.RuleFile;
import org.collsim.select.FailingRegions.Failing;
import org.collsim.select.HanPieces;
import org.collsim.select.Region;

/**
 * The few layouts that stand for all, where the user gives none. Han's sub-calls depend only on the ranks of a node and
 * the number of nodes. Two ranks a node give every number of nodes, even and uneven, so other sizes of node are needed
 * only where a sub-call can fail at all, or where the whole communicator must have a certain size.
 */
final class Layouts {
    /** A configuration that fails on one node already gets examples across nodes, not all of them. */
    private static final int MOST_IF_FAILING_ANYWAY = 4;

    private final SortedSet<Integer> nodeSizes = new TreeSet<>();
    private final SortedSet<Integer> failingNodeCounts = new TreeSet<>();
    private final Set<Layout> listed = new LinkedHashSet<>();
    private boolean subCallFails;

    private Layouts() {}

    /** Those with two ranks a node come first. */
    static List<View> worthTrying(CheckContext context, View oneNode) {
        boolean han = oneNode.selector.hanIsOn();
        boolean withinNode =
                context.locationOf("coll_sm_priority", "coll_xhc_priority").isPresent();
        // Whatever its own layout, a program may create a communicator with one rank from each node.
        List<View> created = rulesSeeNodes(oneNode) ? List.of(oneNode.on(new Layout(1).created())) : List.of();
        if (oneNode.layout().isKnown() || !(han || withinNode || rulesSeeNodes(oneNode))) {
            return oneNode.layout().ranksPerNode() > 1 && oneNode.layout().isListed() ? List.of() : created;
        }
        List<View> views = new ArrayList<>(List.of(oneNode.on(new Layout(2))));
        if (rulesSeeNodes(oneNode)) {
            views.add(oneNode.on(new Layout(1)));
            views.addAll(created);
        }
        if (han) {
            new Layouts().underHan(context, oneNode).forEach(layout -> views.add(oneNode.on(layout)));
        }
        return views;
    }

    /** Only a JSON file can have rules for some layouts. */
    static boolean rulesSeeNodes(View view) {
        return view.selector
                .configuration()
                .rules()
                .filter(file -> file.format() != RuleFile.Format.CLASSIC)
                .isPresent();
    }

    private List<Layout> underHan(CheckContext context, View oneNode) {
        SortedSet<Integer> commSizes = new TreeSet<>();
        boolean failsAnyway = false;
        for (Collective collective : Collective.values()) {
            subCalls(context, oneNode, collective);
            context.configuration.hanRules().stream()
                    .flatMap(file -> file.blocks(collective, HanLevel.GLOBAL_COMMUNICATOR).stream())
                    .forEach(block -> commSizes.add(block.minRanks()));
            failsAnyway |= context.scope.profile().isEmpty()
                    && !oneNode.failing.in(commutative(context, collective)).isEmpty();
        }
        context.scope.profiled().forEach(row -> commSizes.add(row.call().commSize()));
        commSizes.tailSet(3).forEach(this::reach);
        if (failsAnyway) {
            boolean twoNodesDo = commSizes.tailSet(3).isEmpty();
            return nodeSizes.tailSet(3).stream()
                    .limit(MOST_IF_FAILING_ANYWAY)
                    .map(size -> twoNodesDo && size <= FaultSearch.MOST_LISTED
                            ? Layout.ofNodes(List.of(size, size))
                            : new Layout(size))
                    .toList();
        }
        List<Layout> layouts =
                new ArrayList<>(nodeSizes.tailSet(3).stream().map(Layout::new).toList());
        layouts.addAll(listed);
        if (subCallFails || HanFault.GATHER_NOT_REORDERED.isIn(context.release)) {
            layouts.add(Layout.byNode(2)); // its set-up has more to lose, and other algorithms call han's gather
        }
        return Collections.unmodifiableList(layouts);
    }

    private void subCalls(CheckContext context, View oneNode, Collective collective) {
        Call call = Call.of(collective, 4, 1, 1).withLayout(new Layout(2));
        for (HanAlgorithm algorithm : HanAlgorithm.of(context.release, collective)) {
            if (algorithm == HanAlgorithm.REPRODUCIBLE) {
                continue;
            }
            HanChoice choice = context.configuration.han().choice(collective, algorithm);
            List<SubCall> subs = new ArrayList<>(choice.subCalls(context.release, call));
            subs.addAll(choice.setUp(context.release, call));
            HanPieces pieces = new HanPieces(call.layout());
            for (SubCall sub : subs) {
                if (sub.call().blocking() && !sub.isOnAllRanks()) {
                    for (Failing failing : oneNode.failing
                            .on(sub.on(), pieces.layoutOf(sub))
                            .in(commutative(context, sub.call().collective()))) {
                        (sub.isWithinNode() ? nodeSizes : failingNodeCounts)
                                .add(failing.example().commSize());
                        subCallFails = true;
                    }
                }
            }
        }
    }

    /** Adds sizes of node with which han serves a communicator of that size, and meets the sub-calls that fail. */
    private void reach(int commSize) {
        for (int nodes : failingNodeCounts.headSet(commSize)) {
            nodeSizes.add((commSize - 1) / nodes + 1);
            // Exactly so many nodes, neither even nor in order.
            new Layout(1)
                    .letters(nodes)
                    .filter(first -> commSize <= FaultSearch.MOST_LISTED)
                    .ifPresent(first -> listed.add(Layout.parse(first + "a".repeat(commSize - nodes))));
        }
        for (int divisor = 2; divisor <= commSize / divisor; divisor++) {
            if (commSize % divisor == 0) {
                nodeSizes.add(divisor);
                if (!subCallFails) {
                    return;
                }
                nodeSizes.add(commSize / divisor);
            }
        }
    }

    private static Region commutative(CheckContext context, Collective collective) {
        return context.calls(collective).exactly(COMMUTATIVE, 1);
    }
}
