package org.collsim.check.map;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.select.Condition;
import org.collsim.select.Condition.DealtEvenly;
import org.collsim.select.Condition.MultipleOf;
import org.collsim.select.Interval;
import org.collsim.select.Interval.IntervalMap;
import org.collsim.select.Selection;

/**
 * One collective's whole decision, as rows of ranks that are cut into spans of size.
 *
 * @param axis the size that the spans measure
 * @param rows ascending; but where it matters how the nodes are filled, all even rows come before all uneven ones
 */
public record DecisionMap(Collective collective, Axis axis, List<Row> rows) {
    /** Which numbers of ranks a row is for, by how they fill their nodes. Han leaves uneven nodes to tuned in most collectives. */
    public enum Fill {
        ANY,
        EVEN,
        UNEVEN;

        /** What a region of such ranks says, under a layout that is a rule. */
        public Condition condition(Layout layout) {
            int most = layout.ranksPerNode();
            return layout.isByNode() ? new DealtEvenly(most, this == EVEN) : new MultipleOf(most, this == EVEN);
        }

        boolean holds(Layout layout, long ranks) {
            return this == ANY || layout.isEven((int) ranks) == (this == EVEN);
        }

        /** From the first to the last such number of a range on several nodes. An open end stays open. */
        public Interval within(Layout layout, Interval ranks) {
            long min = ranks.min();
            long max = ranks.max();
            if (this == EVEN && !ranks.isEmpty() && layout.listedRanks().isEmpty()) {
                long most = layout.ranksPerNode();
                long nodes = layout.nodes((int) max);
                long step = layout.isByNode() ? nodes : most;
                min = layout.isByNode() ? new DealtEvenly((int) most, true).skip(min) : (min + most - 1) / most * most;
                max = max == Integer.MAX_VALUE ? max : Math.max(max / step * step, (nodes - 1) * most);
            }
            while (min <= max && !holds(layout, min)) {
                min++;
            }
            while (min < max && max < Integer.MAX_VALUE && !holds(layout, max)) {
                max--;
            }
            return new Interval(min, max);
        }
    }

    /**
     * The sizes at one number of ranks, or at each of a range.
     *
     * @param ranks it is exact for those of them that have its fill, as both ends do
     * @param sample whether ranks after it are left out, because the thresholds move with them
     * @param spans ascending; there is a gap where no call with even blocks has that size
     */
    public record Row(Interval ranks, boolean sample, List<Span> spans, Layout layout, Fill fill) {
        public Row {
            spans = List.copyOf(spans);
        }

        public Interval nodes() {
            return new Interval(
                    layout.nodes((int) ranks.min()),
                    ranks.max() == Integer.MAX_VALUE && layout.isKnown()
                            ? Integer.MAX_VALUE
                            : layout.nodes((int) ranks.max()));
        }

        public boolean holds(int commSize) {
            return ranks.contains(commSize) && fill.holds(layout, commSize);
        }

        /** Whether it begins with the next number of ranks of the other's fill. One node is never joined with several. */
        public boolean follows(Row other) {
            return fill == other.fill
                    && (nodes().min() == 1) == (other.nodes().min() == 1)
                    && other.ranks.max() < ranks.min()
                    && fill.within(layout, new Interval(other.ranks.max() + 1, ranks.min()))
                                    .min()
                            == ranks.min();
        }

        /** This row, standing also for an earlier one. */
        public Row extendedFrom(Row earlier) {
            return new Row(new Interval(earlier.ranks.min(), ranks.max()), sample, spans, layout, fill);
        }

        /** Adds it to a list, as part of the last row if it goes on with that. */
        public void addTo(List<Row> rows) {
            if (!rows.isEmpty()
                    && follows(rows.getLast())
                    && rows.getLast().spans.equals(spans)) {
                rows.add(extendedFrom(rows.removeLast()));
            } else if (!spans.isEmpty()) {
                rows.add(this);
            }
        }
    }

    /**
     * Sizes that get the same for the same reason.
     *
     * @param failure how these calls fail
     * @param risk how they would with a non-commutative operation, if they do not fail as they are
     * @param subCalls if han runs them, its calls for a full segment, on the fullest node and across nodes
     */
    public record Span(
            Interval bytes,
            Selection selection,
            Source source,
            Optional<Failure> failure,
            Optional<Failure> risk,
            List<SubSelection> subCalls)
            implements Source.Sourced {}

    /** @param name such as {@code ireduce across nodes} */
    public record SubSelection(String name, Selection selection, Source source, Optional<Failure> failure)
            implements Source.Sourced {
        public SubSelection(String name, Selection selection, Source source) {
            this(name, selection, source, Optional.empty());
        }
    }

    /**
     * @param why a clause that names the cause
     * @param overflow whether the cause is a bug of the release that only calls of gigabytes meet
     */
    public record Failure(Set<Outcome> outcomes, String why, boolean overflow) {
        public Failure(Set<Outcome> outcomes, String why) {
            this(outcomes, why, false);
        }

        /** Whether calls of ordinary size are known to fail. */
        public boolean counts() {
            return isKnown() && !overflow;
        }

        /** False if how the calls end is unknown. */
        public boolean isKnown() {
            return outcomes.stream().anyMatch(Outcome::isFailure);
        }
    }

    public DecisionMap {
        rows = List.copyOf(rows);
    }

    /** An overflow does not count, as it fails no check either. */
    public boolean fails() {
        return spans().anyMatch(span -> span.failure.filter(Failure::counts).isPresent());
    }

    /** Whether it is unknown how some calls end. */
    public boolean hasUnknown() {
        return spans().anyMatch(span ->
                span.failure.filter(failure -> !failure.isKnown()).isPresent());
    }

    /** Whether a rule or a forced algorithm decides anything. */
    public boolean isTuned() {
        return spans().anyMatch(
                        span -> span.source.isSet() || span.subCalls.stream().anyMatch(sub -> sub.source.isSet()));
    }

    /** What each of han's sub-calls selects, by the ranks and the size of the whole call. */
    public Map<String, DecisionMap> subMaps() {
        Map<String, DecisionMap> maps = new LinkedHashMap<>();
        spans().flatMap(span -> span.subCalls.stream()).forEach(sub -> maps.computeIfAbsent(sub.name, this::subMap));
        return maps;
    }

    private DecisionMap subMap(String name) {
        List<Row> own = new ArrayList<>();
        for (Row row : rows) {
            IntervalMap<Optional<SubSelection>> sizeMap = new IntervalMap<>(Optional.empty());
            row.spans.forEach(span -> sizeMap.paint(
                    span.bytes,
                    span.subCalls.stream().filter(sub -> sub.name.equals(name)).findFirst()));
            List<Span> spans = new ArrayList<>();
            sizeMap.stretches(Interval.ALL)
                    .forEach(stretch -> stretch.value()
                            .ifPresent(sub -> spans.add(new Span(
                                    stretch.sizes(),
                                    sub.selection,
                                    sub.source,
                                    sub.failure,
                                    Optional.empty(),
                                    List.of()))));
            new Row(row.ranks, row.sample, spans, row.layout, row.fill).addTo(own);
        }
        return new DecisionMap(collective, axis, own);
    }

    /** The spans of all rows. */
    public Stream<Span> spans() {
        return rows.stream().flatMap(row -> row.spans.stream());
    }
}
