package org.collsim.check.map;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.select.Interval;
import org.collsim.select.Selection;

/**
 * One collective's whole decision, as rows of ranks that are cut into spans of size.
 *
 * @param axis the size that the spans measure
 * @param rows ascending
 */
public record DecisionMap(Collective collective, Axis axis, List<Row> rows) {
    /**
     * The sizes at one number of ranks, or at each of a range.
     *
     * @param ranks those for which it is exact
     * @param sample whether ranks after it are left out, because the thresholds move with them
     * @param spans ascending; there is a gap where no call with even blocks has that size
     */
    public record Row(Interval ranks, boolean sample, List<Span> spans) {
        public Row {
            spans = List.copyOf(spans);
        }

        /** Whether it begins with the number of ranks after the other's last. */
        public boolean follows(Row other) {
            return other.ranks.max() + 1 == ranks.min();
        }

        /** This row, standing also for an earlier one. */
        public Row extendedFrom(Row earlier) {
            return new Row(new Interval(earlier.ranks.min(), ranks.max()), sample, spans);
        }
    }

    /**
     * Sizes that get the same for the same reason.
     *
     * @param failure how these calls fail
     * @param risk how they would with a non-commutative operation, if they do not fail as they are
     */
    public record Span(
            Interval bytes, Selection selection, Source source, Optional<Failure> failure, Optional<Failure> risk) {}

    /** @param why a clause that names the cause */
    public record Failure(Set<Outcome> outcomes, String why) {
        /** False if how the calls end is unknown. */
        public boolean isKnown() {
            return outcomes.stream().anyMatch(Outcome::isFailure);
        }
    }

    public DecisionMap {
        rows = List.copyOf(rows);
    }

    public boolean fails() {
        return spans().anyMatch(span -> span.failure.filter(Failure::isKnown).isPresent());
    }

    /** Whether a rule or a forced algorithm decides anything. */
    public boolean isTuned() {
        return spans().anyMatch(span -> span.source.isRule() || span.source.forced());
    }

    private Stream<Span> spans() {
        return rows.stream().flatMap(row -> row.spans.stream());
    }
}
