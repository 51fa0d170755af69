package org.collsim.select;

import java.util.Optional;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.rules.Block;
import org.collsim.rules.Matching;
import org.collsim.rules.Partition;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;

/**
 * Where a call lands in the rule file, whether or not that decides it.
 *
 * @param bytes the size that is looked up, unsigned
 * @param blockRanks the communicator sizes that get the same block, or no block
 */
public record Lookup(MessageSize size, long bytes, Optional<Block> block, Interval blockRanks, Optional<Rule> rule) {

    /** Empty if the configuration has no loaded rules for the collective. */
    public static Optional<Lookup> of(Configuration configuration, Call call, int rank) {
        RuleFile file = configuration.rules().orElse(null);
        Section section = file == null ? null : file.section(call.collective()).orElse(null);
        if (file == null || section == null) {
            return Optional.empty();
        }
        MessageSize size = MessageSize.forRules(file.release(), call.collective());
        long bytes = size.bytes(call, rank);
        Partition ranks = Matching.blocks(
                file, section, !call.layout().or(configuration.layout()).spansNodes(call.commSize()));
        int piece = ranks.pieceOf(call.commSize());
        Optional<Block> block = ranks.find(section.blocks(), call.commSize());
        Optional<Rule> rule = block.isEmpty()
                ? Optional.empty()
                : Matching.rules(file, block.get()).find(block.get().rules(), bytes);
        return Optional.of(
                new Lookup(size, bytes, block, Interval.ofPiece(ranks, piece).intersect(Interval.from(2)), rule));
    }

    /** Whether the file has a threshold for the collective, and the size that it is compared with can wrap. */
    public static boolean mayWrap(Configuration configuration, Collective collective) {
        return MessageSize.forRules(configuration.release(), collective).width() == MessageSize.Width.INT_ELEMENTS
                && configuration.tuned().useDynamicRules()
                && configuration
                        .rules()
                        .flatMap(file -> file.section(collective))
                        .filter(section -> section.blocks().stream()
                                .anyMatch(block -> block.rules().size() > 1))
                        .isPresent();
    }
}
