package org.collsim.select;

import static org.collsim.select.Measure.BLOCK_BYTES;
import static org.collsim.select.Measure.TOTAL_BYTES;

import java.util.List;
import java.util.function.Consumer;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Block;
import org.collsim.rules.Partition;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.syntax.Matching;
import org.collsim.select.Origin.FromRule;
import org.collsim.select.Region.Cell;
import org.collsim.select.Selection.OutOfRange;
import org.jspecify.annotations.Nullable;

/** Looks a call's size up among the rules of one block. A lookup allocates nothing. */
final class RuleLookup implements Decision {

    /** The block's search table; a piece without an answer passes the decision on. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared, and every lookup reads it.
    record SearchTable(Partition sizes, @Nullable Selection[] answers) {

        @Nullable
        Selection find(long bytes) {
            return answers[sizes.pieceOf(bytes)];
        }
    }

    private final RuleFile file;
    private final Block block;
    private final Collective collective;
    private final TunedParameters tuned;
    private final MessageSize size;
    private final Decision next;

    /** Built on first use, since a call needs one block of many. Two threads may both build it, to the same effect. */
    private volatile @Nullable SearchTable table;

    RuleLookup(RuleFile file, Block block, Collective collective, TunedParameters tuned, Decision next) {
        this.file = file;
        this.block = block;
        this.collective = collective;
        this.tuned = tuned;
        this.next = next;
        size = MessageSize.forRules(file.release(), collective);
    }

    @Override
    public Selection select(Call call, int rank) {
        if (size.crashes(call, rank)) {
            return Selection.Fatal.NULL_TYPE_READ;
        }
        Selection answer = table().find(size.bytes(call, rank));
        return answer != null ? answer : next.select(call, rank);
    }

    @Override
    public void split(Region region, Consumer<Cell> cells) {
        SearchTable rules = table();
        Interval wanted = reach(region);
        int last = rules.sizes.pieceOf(wanted.max());
        for (int piece = rules.sizes.pieceOf(wanted.min()); piece <= last; piece++) {
            Decision.descend(after(rules, piece), narrow(region, rules, piece), cells);
        }
    }

    @Override
    public Cell locate(Region region, Call call) {
        SearchTable rules = table();
        int piece = rules.sizes.pieceOf(size.measure().of(call));
        return after(rules, piece).locate(narrow(region, rules, piece), call);
    }

    private Decision after(SearchTable rules, int piece) {
        Selection answer = rules.answers[piece];
        return answer == null ? next : new Leaf(answer);
    }

    private Region narrow(Region region, SearchTable rules, int piece) {
        Interval unwrapped =
                size.width() == MessageSize.Width.INT_BYTES ? Interval.upTo(Integer.MAX_VALUE) : Interval.ALL;
        return region.narrow(
                size.measure(), Interval.ofPiece(rules.sizes, piece).intersect(unwrapped));
    }

    /** The lookup sizes that calls of a region can have, also where its bounds are on another measure. */
    private Interval reach(Region region) {
        Interval own = region.interval(size.measure());
        Interval ranks = region.ranks();
        if (size.measure() == TOTAL_BYTES) {
            Interval block = region.interval(BLOCK_BYTES);
            return own.intersect(
                    new Interval(Measure.times(block.min(), ranks.min()), Measure.times(block.max(), ranks.max())));
        }
        Interval total = region.interval(TOTAL_BYTES);
        return size.measure() == BLOCK_BYTES && total.max() < Long.MAX_VALUE
                ? own.intersect(new Interval(total.min() / ranks.max(), total.max() / ranks.min()))
                : own;
    }

    SearchTable table() {
        SearchTable built = table;
        if (built == null) {
            Partition sizes = Matching.rules(file, block);
            List<TunedAlgorithm> algorithms = TunedAlgorithm.of(file.release(), collective);
            int defaultRequests = file.release().has(SelectionTrait.VERSION_HEADER) ? tuned.alltoallMaxRequests() : 0;
            @Nullable Selection[] answers = new Selection[sizes.pieces()];
            for (int piece = 0; piece < answers.length; piece++) {
                if (sizes.entry(piece) != Partition.NO_ENTRY) {
                    answers[piece] = answer(block.rules().get(sizes.entry(piece)), algorithms, defaultRequests);
                }
            }
            built = new SearchTable(sizes, answers);
            table = built;
        }
        return built;
    }

    private @Nullable Selection answer(Rule rule, List<TunedAlgorithm> algorithms, int defaultRequests) {
        int id = rule.algorithm();
        if (id == 0) {
            return null;
        }
        Origin origin = new FromRule(block, rule);
        if (id < 0 || id > algorithms.size()) {
            return new OutOfRange(id, origin);
        }
        int requests = rule.maxRequests() == Rule.NO_FIFTH_COLUMN ? defaultRequests : (int) rule.maxRequests();
        return new Selection.Tuned(
                tuned.choice(algorithms.get(id - 1), rule.fanout(), rule.segmentBytes(), requests), origin);
    }
}
