package org.collsim.select;

import org.collsim.mca.Setting;
import org.collsim.rules.Block;
import org.collsim.rules.HanFile;
import org.collsim.rules.Rule;
import org.jspecify.annotations.Nullable;

/** The step of a component's decision that named an algorithm. */
public sealed interface Origin {

    /** A rule in the file matched the call. */
    record FromRule(Block block, Rule rule) implements Origin {
        // A block may hold a million rules, and its place in the file tells it from the others.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof FromRule that && rule.equals(that.rule) && block.offset() == that.block.offset();
        }

        @Override
        public int hashCode() {
            return rule.hashCode();
        }

        @Override
        public String toString() {
            return rule.toString();
        }
    }

    /** An entry in han's file matched the call. */
    record FromHanEntry(HanFile.HanEntry entry) implements Origin {}

    /** An MCA parameter names the algorithm. */
    record Forced(Setting setting) implements Origin {}

    /**
     * Nothing that the user set applies, so the built-in thresholds decide.
     *
     * @param row the conditions of the row in {@code rules/builtin/} that matched
     */
    record Fixed(String row) implements Origin {}
}
