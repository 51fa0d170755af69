package org.collsim.datatype;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import java.util.List;
import org.collsim.datatype.Datatype.Resizing;

/** MPI's type constructors, with Open MPI's treatment of empty types. */
final class Constructors {
    /** {@code opal_datatype_add} takes this stride to mean "one extent", whatever the caller meant by it. */
    static final long DEFAULT_STRIDE_MARKER = -1;

    /** {@code length} copies of a type at a displacement, in the unit of the constructor. */
    record TypeBlock(long length, long displacement) {}


    private Constructors() {}

    static TypeLayout contiguous(long count, TypeLayout item) {
        return item.isEmpty() ? TypeLayout.EMPTY : item.repeated(count, item.extentBytes());
    }

    static TypeLayout hvector(long count, long blockLength, long strideBytes, TypeLayout item) {
        if (count == 0 || blockLength == 0) {
            return TypeLayout.EMPTY;
        }
        if (strideBytes == multiplyExact(blockLength, item.extentBytes())) {
            return item.repeated(multiplyExact(count, blockLength), item.extentBytes());
        }
        TypeLayout block = blockLength == 1 ? item : item.repeated(blockLength, item.extentBytes());
        return block.repeated(count, strideBytes == DEFAULT_STRIDE_MARKER ? block.extentBytes() : strideBytes);
    }

    static TypeLayout indexed(List<TypeBlock> blocks, boolean inBytes, TypeLayout item) {
        TypeLayout.Builder builder = new TypeLayout.Builder();
        for (TypeBlock block : blocks) {
            builder.add(block.length(), item, multiplyExact(block.displacement(), inBytes ? 1 : item.extentBytes()));
        }
        return builder.build();
    }

}
