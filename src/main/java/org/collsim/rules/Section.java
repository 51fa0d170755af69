package org.collsim.rules;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The blocks that a file gives for one collective id; {@code CollectiveIds} says what the id means.
 *
 * @param offset where it starts in the file
 */
public record Section(int id, List<Block> blocks, int offset) {
    public Section {
        blocks = List.copyOf(blocks);
    }

    /** Whether each block is for more ranks than the one before it. If not, it is unclear which ranks they were meant for. */
    public boolean blocksAscend() {
        return IntStream.range(1, blocks.size())
                .allMatch(i -> blocks.get(i - 1).minRanks() < blocks.get(i).minRanks());
    }
}
