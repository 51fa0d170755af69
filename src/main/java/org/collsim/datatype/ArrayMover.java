package org.collsim.datatype;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Packs or unpacks between two arrays. Short runs go by single loads and stores, which beat a call to arraycopy. */
@SuppressWarnings("ArrayRecordComponent") // It works on the caller's arrays, and is never compared.
record ArrayMover(byte[] buffer, int origin, byte[] fragment, boolean packing) implements Mover {
    private static final VarHandle SHORTS =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.nativeOrder());
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    @Override
    public void move(long memory, int packed, int length) {
        int address = origin + (int) memory;
        if (packing) {
            copy(buffer, address, fragment, packed, length);
        } else {
            copy(fragment, packed, buffer, address, length);
        }
    }

    @Override
    public void moveColumn(long memory, long memoryStride, int packed, int packedStride, int length, int items) {
        int address = origin + (int) memory;
        if (packing) {
            copyColumn(buffer, address, (int) memoryStride, fragment, packed, packedStride, length, items);
        } else {
            copyColumn(fragment, packed, packedStride, buffer, address, (int) memoryStride, length, items);
        }
    }

    private static void copy(byte[] source, int from, byte[] target, int to, int length) {
        if (length >= Long.BYTES && length <= 2 * Long.BYTES) {
            int tail = length - Long.BYTES;
            LONGS.set(target, to, (long) LONGS.get(source, from));
            LONGS.set(target, to + tail, (long) LONGS.get(source, from + tail));
        } else if (length > 2 * Long.BYTES && length <= 4 * Long.BYTES) {
            int tail = length - 2 * Long.BYTES;
            LONGS.set(target, to, (long) LONGS.get(source, from));
            LONGS.set(target, to + Long.BYTES, (long) LONGS.get(source, from + Long.BYTES));
            LONGS.set(target, to + tail, (long) LONGS.get(source, from + tail));
            LONGS.set(target, to + tail + Long.BYTES, (long) LONGS.get(source, from + tail + Long.BYTES));
        } else if (length >= Integer.BYTES && length < Long.BYTES) {
            int tail = length - Integer.BYTES;
            INTS.set(target, to, (int) INTS.get(source, from));
            INTS.set(target, to + tail, (int) INTS.get(source, from + tail));
        } else {
            System.arraycopy(source, from, target, to, length);
        }
    }

    private static void copyColumn(
            byte[] source, int from, int fromStride, byte[] target, int to, int toStride, int length, int items) {
        switch (length) {
            case Byte.BYTES -> {
                for (int i = 0; i < items; i++, from += fromStride, to += toStride) {
                    target[to] = source[from];
                }
            }
            case Short.BYTES -> {
                for (int i = 0; i < items; i++, from += fromStride, to += toStride) {
                    SHORTS.set(target, to, (short) SHORTS.get(source, from));
                }
            }
            case Integer.BYTES -> {
                for (int i = 0; i < items; i++, from += fromStride, to += toStride) {
                    INTS.set(target, to, (int) INTS.get(source, from));
                }
            }
            case Long.BYTES -> {
                for (int i = 0; i < items; i++, from += fromStride, to += toStride) {
                    LONGS.set(target, to, (long) LONGS.get(source, from));
                }
            }
            default -> {
                for (int i = 0; i < items; i++, from += fromStride, to += toStride) {
                    copy(source, from, target, to, length);
                }
            }
        }
    }
}
