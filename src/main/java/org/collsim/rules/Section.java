package org.collsim.rules;

import java.util.List;

/**
 * The blocks that a file gives for one collective id; {@link CollectiveIds} says what the id means.
 *
 * @param offset where it starts in the file
 */
public record Section(int id, List<Block> blocks, int offset) {
    public Section {
        blocks = List.copyOf(blocks);
    }
}
