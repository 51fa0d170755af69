package org.collsim.mpi;

import org.collsim.io.InputException;
import org.jspecify.annotations.Nullable;

/**
 * The counts and datatype sizes that one rank passes, including those that MPI tells it to ignore: tuned looks at some
 * of them anyway. Bcast and the reductions have one count and type, which stand on both sides. Counts are per block.
 *
 * @param sendTypeBytes 0 for {@code MPI_DATATYPE_NULL}, or {@link #NULL_POINTER}
 * @param inPlace whether this rank passes {@code MPI_IN_PLACE}: as the receive buffer of scatter, else the send buffer
 */
public record Arguments(int sendCount, long sendTypeBytes, int recvCount, long recvTypeBytes, boolean inPlace) {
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

    /** The same count and type on both sides. */
    public static Arguments of(int count, long typeBytes) {
        return new Arguments(count, typeBytes, count, typeBytes, false);
    }

    public Arguments withSend(int count, long typeBytes) {
        return new Arguments(count, typeBytes, recvCount, recvTypeBytes, inPlace);
    }

    public Arguments withRecv(int count, long typeBytes) {
        return new Arguments(sendCount, sendTypeBytes, count, typeBytes, inPlace);
    }

    public Arguments withInPlace(boolean passesInPlace) {
        return new Arguments(sendCount, sendTypeBytes, recvCount, recvTypeBytes, passesInPlace);
    }

    /** As programs usually pass {@code MPI_IN_PLACE}: with count 0 and {@code MPI_DATATYPE_NULL} on the ignored side. */
    public Arguments inPlaceFor(Collective collective) {
        Arguments marked = withInPlace(true);
        if (!collective.hasTwoSides()) {
            return marked;
        }
        return collective == Collective.SCATTER ? marked.withRecv(0, 0) : marked.withSend(0, 0);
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
                && inPlace == that.inPlace;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(sendBytes() * 31 + recvBytes()) * 31 + recvCount;
    }

    private static boolean overflows(int count, long typeBytes) {
        return typeBytes > 0 && (Math.multiplyHigh(count, typeBytes) != 0 || count * typeBytes < 0);
    }
}
