package org.collsim.select;

import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.Choice;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.rules.Block;
import org.collsim.rules.Mistake;
import org.collsim.rules.Partition;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;
import org.collsim.rules.outline.Outline;
import org.collsim.rules.syntax.Matching;

/**
 * Which algorithm a call gets, why, and how it ends.
 *
 * @param dropCause the mistake to blame, if the rule file does not load
 * @param lookup where the root's size lands in the rule file
 * @param holdsFor the calls around this one that get the same selection for the same reason
 * @param outcomes every way the call may end; {@code UNKNOWN} if it reaches something that is not modelled
 * @param execution what executing the call showed, if the catalogue alone could not tell
 * @param differsAcrossNodes whether the answer rests on the assumption that all ranks share a node
 */
public record Explanation(
        Configuration configuration,
        CallTree tree,
        Optional<Mistake> dropCause,
        Optional<Lookup> lookup,
        Optional<Region> holdsFor,
        Set<Outcome> outcomes,
        Optional<String> execution,
        boolean differsAcrossNodes) {

    /** Explains a call from the catalogue; {@code Collsim.explain} also executes it where that tells more. */
    public static Explanation of(Selector selector, Call call) {
        Configuration configuration = selector.configuration();
        CallTree tree = CallTree.of(selector, call);

        return new Explanation(
                configuration,
                tree,
                configuration
                        .rules()
                        .filter(file -> !file.loads())
                        .map(Outline::of)
                        .flatMap(Outline::cause),
                Lookup.of(configuration, call, call.root()),
                regionAround(selector, tree),
                tree.outcomes(),
                Optional.empty(),
                differsAcrossNodes(selector, tree));
    }

    /** The same, with the outcome that executing the call gave. */
    public Explanation withExecution(Set<Outcome> shown, String account) {
        return new Explanation(
                configuration, tree, dropCause, lookup, holdsFor, shown, Optional.of(account), differsAcrossNodes);
    }

    public Call call() {
        return tree.call();
    }

    /** What tuned selects on the root; empty if it selects nothing. */
    public Optional<Choice> selected() {
        return tree.root().selected();
    }

    /** What runs on the root after fallbacks. */
    public Optional<Choice> executed() {
        return tree.root().executed();
    }

    /** If the call meets a known fault: which, and which release fixes it. */
    public Optional<String> knownFault() {
        return tree.knownFault(configuration);
    }

    /** Whether the call is known to be able to abort, hang, crash or give a wrong result. */
    public boolean mayFail() {
        return outcomes.stream().anyMatch(Outcome::isFailure);
    }

    private static Optional<Region> regionAround(Selector selector, CallTree tree) {
        Call call = tree.call();
        if (!call.isUniform() || !call.hasEvenBlocks() || call.common().sendCount() != call.count()) {
            return Optional.empty();
        }
        return selector.cellOf(call)
                .filter(cell -> cell.selection().equals(tree.selection()))
                .map(cell -> cell.region().simplified());
    }

    private static boolean differsAcrossNodes(Selector selector, CallTree tree) {
        if (tree.call().layout().isKnown()) {
            return false;
        }
        int ranks = tree.call().commSize();
        int perNode = 2; // the fewest that fill several nodes evenly, if there is such a number
        while (ranks % perNode != 0 && (long) perNode * perNode < ranks) {
            perNode++;
        }
        return !selector.select(tree.call().withLayout(new Layout(perNode))).equals(tree.selection());
    }

    /**
     * Where a call lands in the rule file, whether or not that decides it.
     *
     * @param bytes the size that is looked up, unsigned
     * @param blockRanks the communicator sizes that get the same block, or no block
     */
    public record Lookup(
            MessageSize size, long bytes, Optional<Block> block, Interval blockRanks, Optional<Rule> rule) {

        /** Empty if the configuration has no loaded rules for the collective. */
        public static Optional<Lookup> of(Configuration configuration, Call call, int rank) {
            Section section = configuration.section(call.collective()).orElse(null);
            if (section == null) {
                return Optional.empty();
            }
            RuleFile file = configuration.rules().orElseThrow();
            MessageSize size = MessageSize.forRules(file.release(), call.collective());
            long bytes = size.bytes(call, rank);
            Partition ranks = Matching.blocks(
                    file, section, Matching.distribution(call.layout().or(configuration.layout()), call.commSize()));
            int piece = ranks.pieceOf(call.commSize());
            Optional<Block> block = ranks.find(section.blocks(), call.commSize());
            Optional<Rule> rule =
                    block.flatMap(found -> Matching.rules(file, found).find(found.rules(), bytes));
            return Optional.of(new Lookup(
                    size, bytes, block, Interval.ofPiece(ranks, piece).intersect(Interval.from(2)), rule));
        }

        /** Whether the file has a threshold for the collective, and the size that it is compared with can wrap. */
        public static boolean mayWrap(Configuration configuration, Collective collective) {
            return MessageSize.forRules(configuration.release(), collective).width() == MessageSize.Width.INT_ELEMENTS
                    && configuration.tuned().useDynamicRules()
                    && configuration
                            .section(collective)
                            .filter(section -> section.blocks().stream()
                                    .anyMatch(block -> block.rules().size() > 1))
                            .isPresent();
        }
    }
}
