package org.collsim.sim.machine;

import org.collsim.io.InputException;

/** Range checks whose messages name the field as the machine file spells it. */
final class Fields {
    /** A thousand seconds: no machine is that slow, and sums of such costs stay far from overflow. */
    private static final double MAX_COST_NANOS = 1e12;

    private Fields() {}

    /** A value out of its range. The reader of the file uses the field to find its line. */
    static final class RangeException extends InputException {
        private static final long serialVersionUID = 1L;

        final String field;

        RangeException(String field, String complaint) {
            super("\"" + field + "\" " + complaint);
            this.field = field;
        }
    }

    static void cost(String field, double nanos) {
        if (!(nanos >= 0 && nanos <= MAX_COST_NANOS)) {
            throw new RangeException(
                    field, (nanos < 0 ? "cannot be negative" : "must be at most 10^12") + ", but is " + nanos);
        }
    }

    static void atLeast(String field, long value, long least) {
        if (value < least) {
            throw new RangeException(
                    field, (least == 0 ? "cannot be negative" : "must be at least " + least) + ", but is " + value);
        }
    }
}
