package org.collsim.datatype;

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
