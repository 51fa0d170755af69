package org.collsim.datatype;

import java.util.Arrays;
import java.util.List;
import org.collsim.datatype.CopyPlan.CopyRun;
import org.collsim.datatype.CopyPlan.PlacedCopy;
import org.collsim.datatype.TypedMessage.Field;

/** The primitives of a type in packing order, as a tree that grows with the expression and not with its counts. */
sealed interface TypeMap {

    long sizeBytes();

    long fieldCount();

    /** The field that holds a packed byte of element 0. */
    Field fieldAt(long packedByte);

    /** The same bytes with the primitives forgotten and neighbours joined. */
    PlacedCopy plan();

    /** One or more copies of an item that is not empty. */
    static TypeMap repeat(long count, long strideBytes, TypeMap item) {
        if (count == 1) {
            return item;
        }
        return new Repeat(
                count, strideBytes, item, Math.multiplyExact(count, item.sizeBytes()), count * item.fieldCount());
    }

    /** A type map at a displacement. */
    record TypePart(long displacementBytes, TypeMap map) {}

    record TypeLeaf(Primitive primitive) implements TypeMap {
        @Override
        public long sizeBytes() {
            return primitive.sizeBytes();
        }

        @Override
        public long fieldCount() {
            return 1;
        }

        @Override
        public Field fieldAt(long packedByte) {
            return new Field(0, 0, primitive, 0, 0);
        }

        @Override
        public PlacedCopy plan() {
            return new PlacedCopy(0, new CopyRun(sizeBytes(), primitive));
        }
    }

    record Repeat(long count, long strideBytes, TypeMap item, long sizeBytes, long fieldCount) implements TypeMap {
        @Override
        public Field fieldAt(long packedByte) {
            long before = packedByte / item.sizeBytes();
            long bytesBefore = before * item.sizeBytes();
            return item.fieldAt(packedByte - bytesBefore)
                    .within(before * item.fieldCount(), before * strideBytes, bytesBefore);
        }

        @Override
        public PlacedCopy plan() {
            return item.plan().repeated(count, strideBytes);
        }
    }

    /** Parts, none of them empty, one after another. */
    final class Sequence implements TypeMap {
        private final List<TypePart> parts;
        private final long[] bytesBefore;
        private final long[] fieldsBefore;

        Sequence(List<TypePart> parts) {
            this.parts = List.copyOf(parts);
            bytesBefore = new long[parts.size() + 1];
            fieldsBefore = new long[parts.size() + 1];
            for (int i = 0; i < parts.size(); i++) {
                bytesBefore[i + 1] =
                        Math.addExact(bytesBefore[i], parts.get(i).map().sizeBytes());
                fieldsBefore[i + 1] = fieldsBefore[i] + parts.get(i).map().fieldCount();
            }
        }

        /** The last index whose start is not above the byte. */
        static int partHolding(long[] starts, long packedByte) {
            int found = Arrays.binarySearch(starts, packedByte);
            return found >= 0 ? found : -found - 2;
        }

        @Override
        public long sizeBytes() {
            return bytesBefore[parts.size()];
        }

        @Override
        public long fieldCount() {
            return fieldsBefore[parts.size()];
        }

        @Override
        public Field fieldAt(long packedByte) {
            int i = partHolding(bytesBefore, packedByte);
            TypePart part = parts.get(i);
            return part.map()
                    .fieldAt(packedByte - bytesBefore[i])
                    .within(fieldsBefore[i], part.displacementBytes(), bytesBefore[i]);
        }

        @Override
        public PlacedCopy plan() {
            return CopyPlan.join(parts.stream()
                    .map(part -> part.map().plan().shifted(part.displacementBytes()))
                    .toList());
        }
    }
}
