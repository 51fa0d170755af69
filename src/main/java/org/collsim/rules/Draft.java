package org.collsim.rules;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.Block.Distribution;
import org.jspecify.annotations.Nullable;

/**
 * A rule file to be written, said as it is meant: each band of ranks, and each step of lookup size, holds until the
 * next. The writers make up for the target release's ids, header and shifted blocks.
 *
 * @param comments lines for the top of the file
 * @param bands for each collective, ascending; the first also serves all smaller communicators
 * @param closing lines for the end of the file, or for the top where that is JSON
 */
public record Draft(List<String> comments, Map<Collective, List<Band>> bands, List<String> closing) {
    public Draft(List<String> comments, Map<Collective, List<Band>> bands) {
        this(comments, bands, List.of());
    }

    /**
     * The rules from one communicator size up.
     *
     * @param steps ascending, from size 0; or none, to leave these communicators to the default
     * @param comments lines to stand above it
     * @param distribution only for JSON, where the bands of each distribution stand together
     */
    public record Band(int fromRanks, List<Step> steps, List<String> comments, Distribution distribution) {
        public Band(int fromRanks, List<Step> steps, List<String> comments) {
            this(fromRanks, steps, comments, Distribution.ANY);
        }

        public Band(int fromRanks, List<Step> steps) {
            this(fromRanks, steps, List.of());
        }

        public Band {
            comments = List.copyOf(comments);
            steps = List.copyOf(steps);
            for (int i = 0; i < steps.size(); i++) {
                if (i == 0 ? steps.getFirst().fromBytes != 0 : steps.get(i).fromBytes <= steps.get(i - 1).fromBytes) {
                    throw new IllegalArgumentException("steps must ascend from size 0: " + steps);
                }
            }
        }
    }

    /**
     * The rule from one lookup size up.
     *
     * @param choice null for algorithm 0, which leaves the call to the default
     * @param comment its last line, which may be empty, is said after the algorithm's name, and any others above
     */
    public record Step(long fromBytes, @Nullable Choice choice, String comment) {

        /** What to write in a column: 0 unless it reaches the algorithm. */
        public long column(Knob knob, Release release) {
            return choice != null && choice.algorithm().takesFromRule(knob, release) ? choice.value(knob) : 0;
        }

        /** A classic rule's columns after the size. */
        public String columns(Release release, boolean fifthColumn) {
            StringBuilder columns = new StringBuilder().append(algorithmId());
            for (Knob knob : Knob.values()) {
                if (knob != Knob.MAX_REQUESTS || fifthColumn) {
                    // A negative number would drop the file; its low 32 bits mean the same.
                    columns.append(' ').append(Integer.toUnsignedString((int) column(knob, release)));
                }
            }
            return columns.toString();
        }

        private int algorithmId() {
            return choice == null ? 0 : choice.algorithm().id();
        }

        /** Whether a rule already has the columns that this would be written with. */
        public boolean choosesAs(Rule rule, Release release) {
            return rule.algorithm() == algorithmId()
                    && Stream.of(Knob.values()).allMatch(knob -> rule.column(knob) == column(knob, release));
        }
    }

    public Draft {
        comments = List.copyOf(comments);
        closing = List.copyOf(closing);
        Map<Collective, List<Band>> ordered = new EnumMap<>(Collective.class);
        bands.forEach((collective, list) -> {
            for (int i = 1; i < list.size(); i++) {
                if (list.get(i).fromRanks <= list.get(i - 1).fromRanks
                        && list.get(i).distribution == list.get(i - 1).distribution) {
                    throw new IllegalArgumentException("the bands of " + collective + " must ascend");
                }
            }
            if (!list.isEmpty()) {
                ordered.put(collective, List.copyOf(list));
            }
        });
        bands = Collections.unmodifiableMap(ordered);
    }

    /** The text in the given syntax, which the release must be able to read. */
    public String write(Release release, RuleFile.Format format) {
        return format == RuleFile.Format.JSON
                ? JsonRulesWriter.write(this, release)
                : new ClassicWriter(this, release).write();
    }
}
