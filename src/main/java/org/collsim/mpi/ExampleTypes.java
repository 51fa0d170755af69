package org.collsim.mpi;

import org.collsim.datatype.Datatype;
import org.collsim.datatype.TypeShape;
import org.collsim.io.collect.Memo;

/** Derived datatypes of a given size, one for each way in which a layout is known to matter. */
final class ExampleTypes {
    /** A larger element is left contiguous, since its example's bounds might not fit. */
    private static final long MAX_BYTES = 1 << 28;

    private static final Memo<String, TypeShape> SHAPES = new Memo<>();

    private ExampleTypes() {}

    /** The second of a struct's two members. */
    static TypeShape member(long bytes) {
        return shape(bytes, "resized(0," + 2 * bytes + ",hindexed([" + bytes + "@" + bytes + "],byte))");
    }

    /** Without gaps, but the data lies two whole blocks after the buffer's address, or as far before it. */
    static TypeShape shifted(Arguments own, int sign) {
        long bytes = own.recvTypeBytes();
        return shape(bytes, "hindexed([" + bytes + "@" + 2L * sign * own.recvBytes() + "],byte)");
    }

    /** A column of a matrix of two rows, which has just as many columns as that side of the call needs. */
    static TypeShape column(Call call, boolean sendSide) {
        long bytes = call.common().recvTypeBytes();
        boolean oneBlock =
                !call.collective().exchanges() && sendSide != call.collective().scatters();
        long columns = (long) call.common().recvCount() * (oneBlock ? 1 : call.commSize());
        long upper = (bytes + 1) / 2;
        return bytes < 2 || columns < 1 || columns > Integer.MAX_VALUE
                ? member(bytes)
                : shape(
                        bytes,
                        "resized(0," + upper + ",hindexed([" + upper + "@0," + (bytes - upper) + "@" + columns * upper
                                + "],byte))");
    }

    private static TypeShape shape(long bytes, String expression) {
        return bytes < 1 || bytes > MAX_BYTES
                ? TypeShape.CONTIGUOUS
                : SHAPES.get(expression, () -> TypeShape.of(Datatype.parse(expression)));
    }
}
