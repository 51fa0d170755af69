package org.collsim.datatype;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import java.util.List;

/** MPI's type constructors, with Open MPI's treatment of empty types. */
final class Constructors {
    /** {@code opal_datatype_add} takes this stride to mean "one extent", whatever the caller meant by it. */
    static final long DEFAULT_STRIDE_MARKER = -1;

    /** {@code length} copies of a type at a displacement, in the unit of the constructor. */
    record Block(long length, long displacement) {}

    /** One dimension of a subarray, in elements. */
    record Dimension(long size, long subsize, long start) {}

    private Constructors() {}

    static Layout contiguous(long count, Layout item) {
        return item.isEmpty()
                ? Layout.EMPTY
                : new Layout.Builder().add(count, item, 0).build();
    }

    static Layout hvector(long count, long blockLength, long strideBytes, Layout item) {
        if (count == 0 || blockLength == 0) {
            return Layout.EMPTY;
        }
        if (strideBytes == multiplyExact(blockLength, item.extentBytes())) {
            return new Layout.Builder()
                    .add(multiplyExact(count, blockLength), item, 0)
                    .build();
        }
        Layout block = blockLength == 1
                ? item
                : new Layout.Builder().add(blockLength, item, 0).build();
        long stride = strideBytes == DEFAULT_STRIDE_MARKER ? block.extentBytes() : strideBytes;
        return new Layout.Builder().add(count, block, 0, stride).build();
    }

    static Layout indexed(List<Block> blocks, long unitBytes, Layout item) {
        Layout.Builder builder = new Layout.Builder();
        for (Block block : blocks) {
            builder.add(block.length(), item, multiplyExact(block.displacement(), unitBytes));
        }
        return builder.build();
    }

    /** Dimensions come fastest first. */
    static Layout subarray(List<Dimension> dimensions, Layout item, Datatype.Resizing resizing) {
        Layout selected = item;
        long strideBytes = item.extentBytes();
        long startBytes = 0;
        for (Dimension dimension : dimensions) {
            selected = new Layout.Builder()
                    .add(dimension.subsize(), selected, 0, strideBytes)
                    .build();
            startBytes = addExact(startBytes, multiplyExact(dimension.start(), strideBytes));
            strideBytes = multiplyExact(strideBytes, dimension.size());
        }
        return new Layout.Builder().add(1, selected, startBytes).build().resized(0, strideBytes, resizing);
    }
}
