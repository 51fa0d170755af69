package org.collsim.mpi;

import org.collsim.datatype.TypeShape;
import org.collsim.io.InputException;
import org.jspecify.annotations.Nullable;

/**
 * The counts and datatypes that one rank passes, including those that MPI tells it to ignore: tuned looks at some
 * of them anyway. Bcast and the reductions have one count and type, which stand on both sides. Counts are per block.
 *
 * @param sendTypeBytes 0 for {@code MPI_DATATYPE_NULL}, or {@link #NULL_POINTER}
 * @param inPlace whether this rank passes {@code MPI_IN_PLACE}: as the receive buffer of scatter, else the send buffer
 */
public record Arguments(
        int sendCount,
        long sendTypeBytes,
        int recvCount,
        long recvTypeBytes,
        boolean inPlace,
        TypeShape sendShape,
        TypeShape recvShape) {
    /** In place of a type's size: the program passes a C null pointer for a datatype that MPI ignores. */
    public static final long NULL_POINTER = -1;

    public Arguments {
        if (sendCount < 0 || recvCount < 0) {
            throw new InputException("a count cannot be negative");
        }
        if (sendTypeBytes < NULL_POINTER || recvTypeBytes < NULL_POINTER) {
            throw new InputException("a type size cannot be negative");
        }
        if (overflows(sendCount, sendTypeBytes) || overflows(recvCount, recvTypeBytes)) {
            throw new InputException("count times type size is past the limit of 2^63-1 bytes");
        }
    }

    /** With contiguous types. */
    public Arguments(int sendCount, long sendTypeBytes, int recvCount, long recvTypeBytes, boolean inPlace) {
        this(sendCount, sendTypeBytes, recvCount, recvTypeBytes, inPlace, TypeShape.CONTIGUOUS, TypeShape.CONTIGUOUS);
    }

    /** The same count and contiguous type on both sides. */
    public static Arguments of(int count, long typeBytes) {
        return of(count, typeBytes, TypeShape.CONTIGUOUS);
    }

    public static Arguments of(int count, long typeBytes, TypeShape shape) {
        return new Arguments(count, typeBytes, count, typeBytes, false, shape, shape);
    }

    /** With a contiguous send type. */
    public Arguments withSend(int count, long typeBytes) {
        return withSend(count, typeBytes, TypeShape.CONTIGUOUS);
    }

    public Arguments withSend(int count, long typeBytes, TypeShape shape) {
        return new Arguments(count, typeBytes, recvCount, recvTypeBytes, inPlace, shape, recvShape);
    }

    /** With a contiguous receive type. */
    public Arguments withRecv(int count, long typeBytes) {
        return withRecv(count, typeBytes, TypeShape.CONTIGUOUS);
    }

    public Arguments withRecv(int count, long typeBytes, TypeShape shape) {
        return new Arguments(sendCount, sendTypeBytes, count, typeBytes, inPlace, sendShape, shape);
    }

    /** So many elements of the send type, on both sides. */
    public Arguments ofSendType(int count) {
        return of(count, sendTypeBytes, sendShape);
    }

    /** So many elements of the receive type, on both sides. */
    public Arguments ofRecvType(int count) {
        return of(count, recvTypeBytes, recvShape);
    }

    public Arguments withInPlace(boolean passesInPlace) {
        return new Arguments(sendCount, sendTypeBytes, recvCount, recvTypeBytes, passesInPlace, sendShape, recvShape);
    }

    /** Whether so many blocks lie in memory in the same way under the send type as under the receive type. */
    public boolean sidesLieAlike(int blocks) {
        return sendShape.laysOutLike(sendTypeBytes, recvShape, recvTypeBytes, (long) ((double) recvBytes() * blocks));
    }

    public boolean isContiguous() {
        return sendShape.isContiguous() && recvShape.isContiguous();
    }

    /** As programs usually pass {@code MPI_IN_PLACE}: with count 0 and {@code MPI_DATATYPE_NULL} on the ignored side. */
    public Arguments inPlaceFor(Collective collective) {
        Arguments marked = withInPlace(true);
        if (!collective.hasTwoSides()) {
            return marked;
        }
        return collective.scatters() ? marked.withRecv(0, 0) : marked.withSend(0, 0);
    }

    public long sendBytes() {
        return sendCount * Math.max(0, sendTypeBytes);
    }

    public long recvBytes() {
        return recvCount * Math.max(0, recvTypeBytes);
    }

    // The generated equals and hashCode would cost a short command a tenth of its time to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Arguments that
                && sendCount == that.sendCount
                && sendTypeBytes == that.sendTypeBytes
                && recvCount == that.recvCount
                && recvTypeBytes == that.recvTypeBytes
                && inPlace == that.inPlace
                && sendShape.equals(that.sendShape)
                && recvShape.equals(that.recvShape);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(sendBytes() * 31 + recvBytes()) * 31 + recvCount;
    }

    private static boolean overflows(int count, long typeBytes) {
        return typeBytes > 0 && (Math.multiplyHigh(count, typeBytes) != 0 || count * typeBytes < 0);
    }
}
