package org.collsim.select;

import java.util.Optional;
import org.collsim.mca.Setting;
import org.collsim.rules.Block;
import org.collsim.rules.HanFile.HanEntry;
import org.collsim.rules.Rule;
import org.jspecify.annotations.Nullable;

/** The step of a component's decision that named an algorithm. */
public sealed interface Origin {
    /** {@code rule} for a line of either file, {@code forced} or {@code fixed}. */
    String kind();

    /** Such as {@code from the rule file}. */
    String brief();

    /** With the line, the value or the row, such as {@code by the rule at site.rules:12}. */
    String describe(Configuration configuration);

    /** The line of tuned's or han's file, if one decided. */
    default Optional<Integer> line(Configuration configuration) {
        return Optional.empty();
    }

    /** A rule in the file matched the call. */
    record FromRule(Block block, Rule rule) implements Origin {
        @Override
        public String kind() {
            return "rule";
        }

        @Override
        public String brief() {
            return "from the rule file";
        }

        @Override
        public String describe(Configuration configuration) {
            return "by the rule at "
                    + configuration.rules().orElseThrow().text().place(rule.offset());
        }

        @Override
        public Optional<Integer> line(Configuration configuration) {
            return configuration.rules().map(file -> file.text().line(rule.offset()));
        }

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
    record FromHanEntry(HanEntry entry) implements Origin {
        @Override
        public String kind() {
            return "rule";
        }

        @Override
        public String brief() {
            return "from han's file";
        }

        @Override
        public String describe(Configuration configuration) {
            return "by the entry at "
                    + configuration.hanRules().orElseThrow().text().place(entry.offset());
        }

        @Override
        public Optional<Integer> line(Configuration configuration) {
            return configuration.hanRules().map(file -> file.text().line(entry.offset()));
        }
    }

    /** An MCA parameter names the algorithm. */
    record Forced(Setting setting) implements Origin {
        @Override
        public String kind() {
            return "forced";
        }

        @Override
        public String brief() {
            return "forced by " + setting.name();
        }

        @Override
        public String describe(Configuration configuration) {
            return "forced by " + setting;
        }
    }

    /**
     * Nothing that the user set applies, so the built-in thresholds decide.
     *
     * @param bySize whether the size of the message took part
     * @param row the conditions of the row in {@code rules/builtin/} that matched
     */
    record Fixed(String row, boolean bySize) implements Origin {
        public Fixed(String row) {
            this(row, false);
        }

        @Override
        public String kind() {
            return "fixed";
        }

        @Override
        public String brief() {
            return row.equals("default") ? "by default" : "by the built-in default";
        }

        @Override
        public String describe(Configuration configuration) {
            return row.equals("default") ? brief() : "by Open MPI's built-in default (" + row + ")";
        }
    }
}
