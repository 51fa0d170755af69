package org.collsim.select;

import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.RANKS;

import org.collsim.mpi.Layout;

/** A test on one measure of a call, and perhaps its ranks. Decisions branch on these, and regions are made of them. */
public sealed interface Condition {
    Condition NON_COMMUTATIVE = new Limit(COMMUTATIVE, 1, true);
    Condition ODD = new MultipleOf(2, false);

    Measure measure();

    /** Whether it holds, given the value of {@link #measure()} as an unsigned number. */
    boolean test(int ranks, long value);

    Condition negate();

    /** A condition on the ranks that long runs of them may fail. */
    sealed interface Sparse extends Condition {
        /** A number from this one on, before which none meets it. */
        long skip(long ranks);
    }

    /** The measure is below an unsigned limit, or else at or above it. */
    record Limit(Measure measure, long limit, boolean below) implements Condition {
        @Override
        public boolean test(int ranks, long value) {
            return (Long.compareUnsigned(value, limit) < 0) == below;
        }

        @Override
        public Condition negate() {
            return new Limit(measure, limit, !below);
        }

        Interval interval() {
            if (limit < 0) {
                return below ? Interval.ALL : Interval.upTo(-1);
            }
            return below ? Interval.upTo(limit - 1) : Interval.from(limit);
        }
    }

    /**
     * The rising line {@code slope * measure + intercept} has not reached the ranks ({@code below}), or has.
     *
     * @param mustPass whether the line has to exceed the ranks to count as having reached them
     */
    record Line(Measure measure, double slope, double intercept, boolean mustPass, boolean below) implements Condition {
        /** The count is less than the ranks. */
        public static final Condition COUNT_BELOW_RANKS = new Line(COUNT, 1, 0, false, true);

        @Override
        public boolean test(int ranks, long value) {
            return reached(ranks, value) != below;
        }

        @Override
        public Condition negate() {
            return new Line(measure, slope, intercept, mustPass, !below);
        }

        /** The smallest value of the measure at which the line has reached these ranks. */
        public long crossing(int ranks) {
            long value = Math.max(0, (long) ((ranks - intercept) / slope));
            while (value > 0 && reached(ranks, value - 1)) {
                value--;
            }
            while (!reached(ranks, value)) {
                value++;
            }
            return value;
        }

        private boolean reached(int ranks, long value) {
            double height = slope * (double) value + intercept;
            return value < 0 || (mustPass ? height > ranks : height >= ranks);
        }
    }

    /** The ranks are a multiple of a number, or are not. */
    record MultipleOf(int divisor, boolean is) implements Condition {
        @Override
        public Measure measure() {
            return RANKS;
        }

        @Override
        public boolean test(int ranks, long value) {
            return (ranks % divisor == 0) == is;
        }

        @Override
        public Condition negate() {
            return new MultipleOf(divisor, !is);
        }
    }

    /** Mapped by node, with at most so many on each, the ranks fill their nodes evenly, or do not. */
    record DealtEvenly(int ranksPerNode, boolean is) implements Sparse {
        @Override
        public Measure measure() {
            return RANKS;
        }

        @Override
        public boolean test(int ranks, long value) {
            return (nextEven(ranks) == ranks) == is;
        }

        @Override
        public Condition negate() {
            return new DealtEvenly(ranksPerNode, !is);
        }

        @Override
        public long skip(long ranks) {
            return is ? nextEven(ranks) : ranks;
        }

        /** The first number from this one on that does fill them evenly. */
        private long nextEven(long ranks) {
            long nodes = (ranks - 1) / ranksPerNode + 1;
            return ((ranks - 1) / nodes + 1) * nodes;
        }
    }

    /** Some node holds one of these numbers of ranks, under a layout that is a rule; or none does. */
    record NodeOf(Layout layout, Interval sizes, boolean is) implements Sparse {
        @Override
        public Measure measure() {
            return RANKS;
        }

        @Override
        public boolean test(int ranks, long value) {
            return (sizes.contains(layout.low(0, ranks).size())
                            || sizes.contains(
                                    layout.low(layout.nodes(ranks) - 1, ranks).size()))
                    == is;
        }

        @Override
        public Condition negate() {
            return new NodeOf(layout, sizes, !is);
        }

        /** With a given number of nodes, the answer changes only where one of them reaches or passes the sizes. */
        @Override
        public long skip(long ranks) {
            long most = layout.ranksPerNode();
            long nodes = (ranks - 1) / most + 1;
            if (ranks > Integer.MAX_VALUE || test((int) ranks, ranks)) {
                return ranks;
            }
            if (is
                    && layout.isByNode()
                    && sizes.max() < ranks / nodes
                    && sizes.max() < ((nodes * most + 1) / (nodes + 1))) {
                return Integer.MAX_VALUE + 1L;
            }
            long next = nodes * most + 1;
            for (long size : new long[] {sizes.min(), sizes.max() + 1}) {
                long last = layout.isByNode() ? size * nodes : (nodes - 1) * most + size;
                long first = layout.isByNode() ? last - nodes + 1 : last;
                next = Math.min(next, first > ranks ? first : last > ranks ? last : next);
            }
            return next;
        }
    }

    /** The ranks are a power of two, or are not. */
    record PowerOfTwo(boolean is) implements Condition {
        @Override
        public Measure measure() {
            return RANKS;
        }

        @Override
        public boolean test(int ranks, long value) {
            return (Integer.bitCount(ranks) == 1) == is;
        }

        @Override
        public Condition negate() {
            return new PowerOfTwo(!is);
        }
    }
}
