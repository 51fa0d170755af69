package org.collsim.datatype;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.subtractExact;

import java.util.ArrayList;
import java.util.List;

/**
 * A type's data and bounds. Every operation throws {@link ArithmeticException} when a size or bound overflows.
 *
 * @param map the primitives
 * @param bounds lb and ub
 * @param trueBounds the bounds of the data alone
 * @param alignmentBytes the largest alignment of any primitive
 * @param explicit whether {@code resized} or {@code subarray} set the bounds, here or further in
 */
record Layout(TypeMap map, Span bounds, Span trueBounds, int alignmentBytes, boolean explicit) {
    static final Layout EMPTY = new Layout(TypeMap.EMPTY, new Span(0, 0), new Span(0, 0), 1, false);

    /** A lower and an upper bound in bytes. After {@code resized} the upper one may be the smaller. */
    record Span(long lower, long upper) {
        Span {
            subtractExact(upper, lower);
        }

        long extent() {
            return upper - lower;
        }

        Span union(Span other) {
            return new Span(Math.min(lower, other.lower), Math.max(upper, other.upper));
        }

        /** What {@code count} copies cover, the first at {@code displacement}. */
        Span repeated(long count, long stride, long displacement) {
            long last = addExact(displacement, multiplyExact(count - 1, stride));
            return new Span(
                    addExact(lower, Math.min(displacement, last)), addExact(upper, Math.max(displacement, last)));
        }

        Span paddedTo(int alignment) {
            long excess = extent() % alignment;
            return excess == 0 ? this : new Span(lower, addExact(upper, alignment - excess));
        }
    }

    static Layout of(Primitive primitive) {
        Span span = new Span(0, primitive.sizeBytes());
        return new Layout(new TypeMap.Leaf(primitive), span, span, primitive.sizeBytes(), false);
    }

    long extentBytes() {
        return bounds.extent();
    }

    boolean isEmpty() {
        return map.sizeBytes() == 0;
    }

    Layout resized(long lbBytes, long extentBytes, Datatype.Resizing resizing) {
        Span span = new Span(lbBytes, addExact(lbBytes, extentBytes));
        return new Layout(map, span, trueBounds, alignmentBytes, resizing == Datatype.Resizing.INHERITED);
    }

    /** Collects blocks in order. Like {@code opal_datatype_add} it pads after each one, so the order matters. */
    static final class Builder {
        private final List<TypeMap.Part> parts = new ArrayList<>();
        private Span bounds = EMPTY.bounds;
        private Span trueBounds = EMPTY.trueBounds;
        private int alignmentBytes = 1;
        private boolean explicit;
        private boolean started;

        /** Adds copies that lie one extent apart. */
        Builder add(long count, Layout item, long displacementBytes) {
            return add(count, item, displacementBytes, item.extentBytes());
        }

        Builder add(long count, Layout item, long displacementBytes, long strideBytes) {
            if (count == 0) {
                return this;
            }
            Span block = item.bounds.repeated(count, strideBytes, displacementBytes);
            if (!started || (item.explicit && !explicit)) {
                bounds = block;
            } else if (item.explicit == explicit) {
                bounds = bounds.union(block);
            }
            started = true;
            explicit |= item.explicit;
            alignmentBytes = Math.max(alignmentBytes, item.alignmentBytes);
            if (!explicit) {
                bounds = bounds.paddedTo(alignmentBytes);
            }
            if (!item.isEmpty()) {
                Span data = item.trueBounds.repeated(count, strideBytes, displacementBytes);
                trueBounds = parts.isEmpty() ? data : trueBounds.union(data);
                parts.add(new TypeMap.Part(displacementBytes, TypeMap.repeat(count, strideBytes, item.map)));
            }
            return this;
        }

        Layout build() {
            boolean bare = parts.size() == 1 && parts.get(0).displacementBytes() == 0;
            TypeMap map = bare ? parts.get(0).map() : new TypeMap.Sequence(parts);
            return new Layout(map, bounds, trueBounds, alignmentBytes, explicit);
        }
    }
}
