package org.collsim.datatype;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.CRC32;
import org.collsim.datatype.CopyPlan.CopyRun;
import org.collsim.datatype.CopyPlan.PlacedCopy;
import org.collsim.datatype.TypeLayout.ByteSpan;
import org.collsim.io.InputException;

/**
 * A count of elements of one datatype, seen as the stream of bytes that {@code MPI_Pack} makes of them. Any range of
 * the stream can be packed or unpacked by itself. No position is kept between calls, so fragments may come in any order
 * and from any thread; finding a position costs one division or binary search per level of nesting.
 */
public final class TypedMessage {
    /** The longest message that {@link #patternCrc32} takes: 16 GiB. */
    public static final long MAX_CHECKSUM_BYTES = 1L << 34;

    private static final int CHECKSUM_FRAGMENT_BYTES = 1 << 14;
    private static final int PATTERN_MULTIPLIER = 0x9E3779B1;

    private final Datatype type;
    private final TypeMap map;
    private final long count;
    private final long sizeBytes;
    private final ByteSpan data;
    private final boolean elementIsOneRun;
    private final PlacedCopy plan;

    TypedMessage(Datatype type, TypeLayout layout, long count) {
        this.type = type;
        this.count = count;
        map = layout.map();
        sizeBytes = Math.multiplyExact(count, map.sizeBytes());
        data = sizeBytes == 0
                ? TypeLayout.EMPTY.trueBounds()
                : layout.trueBounds().repeated(count, layout.extentBytes(), 0);
        PlacedCopy element = map.plan();
        elementIsOneRun = element.plan() instanceof CopyRun;
        plan = count > 1 ? element.repeated(count, layout.extentBytes()) : element;
    }

    public Datatype type() {
        return type;
    }

    public long count() {
        return count;
    }

    /** The length of the packed stream. */
    public long sizeBytes() {
        return sizeBytes;
    }

    /** The lowest offset from the buffer pointer that holds data; it may be negative. */
    public long trueLbBytes() {
        return data.lower();
    }

    /** The distance from the lowest byte of data in memory to just past the highest. */
    public long trueExtentBytes() {
        return data.extent();
    }

    /** Whether memory already holds the packed stream. */
    public boolean isContiguous() {
        return sizeBytes == 0 || plan.plan() instanceof CopyRun;
    }

    /** The runs of bytes in packing order, with those that touch made one; empty if there are more than the limit. */
    Optional<List<ByteSpan>> runs(int limit) {
        List<ByteSpan> runs = new ArrayList<>();
        boolean all = plan.plan().visitRuns(plan.displacementBytes(), run -> {
            boolean touches = !runs.isEmpty() && runs.getLast().upper() == run.lower();
            runs.add(touches ? runs.removeLast().union(run) : run);
            return runs.size() <= limit;
        });
        return all ? Optional.of(runs) : Optional.empty();
    }

    /** The field that holds a byte of the packed stream. */
    public Field fieldAt(long packedByte) {
        Objects.checkIndex(packedByte, sizeBytes);
        long element = packedByte / map.sizeBytes();
        long bytesBefore = element * map.sizeBytes();
        Field field = map.fieldAt(packedByte - bytesBefore);
        return new Field(
                element,
                field.index(),
                field.primitive(),
                field.displacementBytes(),
                bytesBefore + field.packedOffsetBytes());
    }

    /**
     * Where Open MPI's sender ends a fragment that has room up to {@code packedByte}. It stops at a whole primitive,
     * unless the element is contiguous or it has merged the primitive with a neighbour of another type.
     */
    public long cutAtOrBefore(long packedByte) {
        if (packedByte >= sizeBytes) {
            return sizeBytes;
        }
        return elementIsOneRun ? packedByte : packedByte - plan.plan().bytesIntoUnit(packedByte);
    }

    /** The fields of the first element, or the first {@code limit} of them. */
    public List<Field> firstFields(int limit) {
        List<Field> fields = new ArrayList<>();
        long packedByte = 0;
        while (packedByte < map.sizeBytes() && fields.size() < limit) {
            Field field = map.fieldAt(packedByte);
            fields.add(field);
            packedByte = field.packedEndBytes();
        }
        return fields;
    }

    /**
     * Fills {@code fragment} with the packed stream from {@code fromByte} on.
     *
     * @param origin the index in {@code buffer} that the buffer pointer stands for
     * @throws IndexOutOfBoundsException if the buffer cannot hold the message, or the fragment passes its end
     */
    public void pack(byte[] buffer, int origin, long fromByte, byte[] fragment) {
        transfer(buffer, origin, fromByte, fragment, true);
    }

    /**
     * The reverse of {@link #pack}. Gaps in the buffer are left alone. MPI forbids receiving into a type whose fields
     * overlap; if they do, which of them is written last is not defined.
     */
    public void unpack(byte[] buffer, int origin, long fromByte, byte[] fragment) {
        transfer(buffer, origin, fromByte, fragment, false);
    }

    private void transfer(byte[] buffer, int origin, long fromByte, byte[] fragment, boolean packing) {
        Objects.checkFromIndexSize(fromByte, fragment.length, sizeBytes);
        if (fragment.length > 0) {
            Objects.checkFromIndexSize(origin + data.lower(), data.extent(), buffer.length);
            move(new ArrayMover(buffer, origin, fragment, packing), fromByte, fragment.length);
        }
    }

    private void move(Mover mover, long fromByte, int length) {
        plan.plan().moveRange(mover, plan.displacementBytes(), fromByte, 0, length);
    }

    /** What the test buffer of {@link #patternCrc32} holds at a signed offset from the buffer pointer. */
    public static byte patternByte(long offset) {
        return (byte) (((int) offset * PATTERN_MULTIPLIER) >>> 24);
    }

    /**
     * The CRC-32 of the stream packed from a buffer of {@link #patternByte}s, which is never allocated.
     *
     * @throws InputException past {@link #MAX_CHECKSUM_BYTES}
     */
    public long patternCrc32() {
        if (sizeBytes > MAX_CHECKSUM_BYTES) {
            throw new InputException("a message of " + sizeBytes + " bytes is past the checksum limit of 16 GiB");
        }
        byte[] fragment = new byte[(int) Math.min(sizeBytes, CHECKSUM_FRAGMENT_BYTES)];
        Mover fromPattern = (memory, packed, length) -> {
            for (int i = 0; i < length; i++) {
                fragment[packed + i] = patternByte(memory + i);
            }
        };
        CRC32 crc = new CRC32();
        for (long done = 0; done < sizeBytes; done += fragment.length) {
            int length = (int) Math.min(fragment.length, sizeBytes - done);
            move(fromPattern, done, length);
            crc.update(fragment, 0, length);
        }
        return crc.getValue();
    }

    /**
     * One primitive of a message.
     *
     * @param element which of the message's elements holds it, from 0
     * @param index its place among the primitives of that element in packing order, from 0
     * @param primitive its type
     * @param displacementBytes where it lies in memory, from the start of its element
     * @param packedOffsetBytes where it starts in the packed message
     */
    public record Field(long element, long index, Primitive primitive, long displacementBytes, long packedOffsetBytes) {
        /** Where the next field starts in the packed message. */
        public long packedEndBytes() {
            return packedOffsetBytes + primitive.sizeBytes();
        }

        Field within(long fieldsBefore, long shiftBytes, long packedBytesBefore) {
            return new Field(
                    element,
                    index + fieldsBefore,
                    primitive,
                    displacementBytes + shiftBytes,
                    packedOffsetBytes + packedBytesBefore);
        }
    }
}
