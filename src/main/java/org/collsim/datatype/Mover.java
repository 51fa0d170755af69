package org.collsim.datatype;

/** Moves bytes between memory, addressed from the buffer pointer, and a fragment of the packed stream. */
interface Mover {
    void move(long memory, int packed, int length);

    /** Moves {@code items} runs of equal length. */
    default void moveColumn(long memory, long memoryStride, int packed, int packedStride, int length, int items) {
        for (int i = 0; i < items; i++) {
            move(memory + i * memoryStride, packed + i * packedStride, length);
        }
    }
}
