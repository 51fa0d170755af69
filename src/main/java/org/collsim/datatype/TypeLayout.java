package org.collsim.datatype;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.subtractExact;

import java.util.ArrayList;
import java.util.List;
import org.collsim.datatype.Datatype.Resizing;
import org.collsim.datatype.TypeMap.Sequence;
import org.collsim.datatype.TypeMap.TypeLeaf;
import org.collsim.datatype.TypeMap.TypePart;

/**
 * A type's data and bounds. Every operation throws {@link ArithmeticException} when a size or bound overflows.
 *
 * @param map the primitives
 * @param bounds lb and ub
 * @param trueBounds the bounds of the data alone
 * @param alignmentBytes the largest alignment of any primitive
 * @param explicit whether {@code resized} or {@code subarray} set the bounds, here or further in
 */
record TypeLayout(TypeMap map, ByteSpan bounds, ByteSpan trueBounds, int alignmentBytes, boolean explicit) {
    static final TypeLayout EMPTY =
            new TypeLayout(new Sequence(List.of()), new ByteSpan(0, 0), new ByteSpan(0, 0), 1, false);

    /** A lower and an upper bound in bytes. After {@code resized} the upper one may be the smaller. */
    record ByteSpan(long lower, long upper) {
        ByteSpan {
            subtractExact(upper, lower);
        }

        long extent() {
            return upper - lower;
        }

        ByteSpan union(ByteSpan other) {
            return new ByteSpan(Math.min(lower, other.lower), Math.max(upper, other.upper));
        }

        /** What {@code count} copies cover, the first at {@code displacement}. */
        ByteSpan repeated(long count, long stride, long displacement) {
            long last = addExact(displacement, multiplyExact(count - 1, stride));
            return new ByteSpan(
                    addExact(lower, Math.min(displacement, last)), addExact(upper, Math.max(displacement, last)));
        }

        ByteSpan paddedTo(int alignment) {
            long excess = extent() % alignment;
            return excess == 0 ? this : new ByteSpan(lower, addExact(upper, alignment - excess));
        }
    }

    static TypeLayout of(Primitive primitive) {
        ByteSpan span = new ByteSpan(0, primitive.sizeBytes());
        return new TypeLayout(new TypeLeaf(primitive), span, span, primitive.sizeBytes(), false);
    }

    long extentBytes() {
        return bounds.extent();
    }

    /** So many copies, the first at displacement 0. */
    TypeLayout repeated(long count, long strideBytes) {
        return new Builder().add(count, this, 0, strideBytes).build();
    }

    boolean isEmpty() {
        return map.sizeBytes() == 0;
    }

    TypeLayout resized(long lbBytes, long extentBytes, Resizing resizing) {
        ByteSpan span = new ByteSpan(lbBytes, addExact(lbBytes, extentBytes));
        return new TypeLayout(map, span, trueBounds, alignmentBytes, resizing == Resizing.INHERITED);
    }

    /** Collects blocks in order. Like {@code opal_datatype_add} it pads after each one, so the order matters. */
    static final class Builder {
        private final List<TypePart> parts = new ArrayList<>();
        private ByteSpan bounds = EMPTY.bounds;
        private ByteSpan trueBounds = EMPTY.trueBounds;
        private int alignmentBytes = 1;
        private boolean explicit;
        private boolean started;

        /** Adds copies that lie one extent apart. */
        Builder add(long count, TypeLayout item, long displacementBytes) {
            return add(count, item, displacementBytes, item.extentBytes());
        }

        Builder add(long count, TypeLayout item, long displacementBytes, long strideBytes) {
            if (count == 0) {
                return this;
            }
            ByteSpan block = item.bounds.repeated(count, strideBytes, displacementBytes);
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
                ByteSpan data = item.trueBounds.repeated(count, strideBytes, displacementBytes);
                trueBounds = parts.isEmpty() ? data : trueBounds.union(data);
                parts.add(new TypePart(displacementBytes, TypeMap.repeat(count, strideBytes, item.map)));
            }
            return this;
        }

        TypeLayout build() {
            boolean bare = parts.size() == 1 && parts.getFirst().displacementBytes() == 0;
            TypeMap map = bare ? parts.getFirst().map() : new Sequence(parts);
            return new TypeLayout(map, bounds, trueBounds, alignmentBytes, explicit);
        }
    }
}
