package org.collsim.sim.engine;

import org.collsim.algorithm.Program;
import org.collsim.algorithm.Rank.Tag;
import org.jspecify.annotations.Nullable;

/** The non-blocking calls that one rank has under way, by their tags. Each waits for all its requests at once. */
final class Started {
    static final int SLOTS = 2;

    final @Nullable Program[] programs = new Program[SLOTS];
    final int[] pending = new int[SLOTS];

    static boolean owns(int tag) {
        return tag >= Tag.STARTED && tag < Tag.STARTED + SLOTS;
    }

    boolean areDone() {
        return programs[0] == null && programs[1] == null;
    }
}
