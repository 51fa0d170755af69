package org.collsim.datatype;

import java.util.List;
import org.collsim.io.InputException;

/**
 * An MPI datatype as Open MPI lays it out. It is immutable, and its memory depends on the length of its
 * expression only.
 *
 * <pre>{@code
 * Datatype column = Datatype.parse("vector(100,1,100,double)");
 * column.sizeBytes();                 // 800
 * column.times(3).fieldAt(1000);      // element 1, field 25
 * }</pre>
 */
public final class Datatype {
    /** What an enclosing type makes of the bounds that {@code resized} and {@code subarray} set. */
    public enum Resizing {
        /** They stay explicit: they override other blocks and are not padded. So MPI says, and Open MPI from 4.0.6. */
        INHERITED,
        /** They count like any other bounds. */
        FORGOTTEN
    }

    private final String expression;
    private final TypeLayout layout;
    private final List<String> notes;

    Datatype(String expression, TypeLayout layout, List<String> notes) {
        this.expression = expression;
        this.layout = layout;
        this.notes = notes;
    }

    /**
     * Reads an expression such as {@code struct(1*int32@0,2*double@8)}.
     *
     * @throws InputException with the column, if it is malformed, nested too deep or overflows 64 bits
     */
    public static Datatype parse(String expression) {
        return parse(expression, Resizing.INHERITED);
    }

    /** As {@link #parse(String)}, for any release. The size is the same either way. */
    public static Datatype parse(String expression, Resizing resizing) {
        return TypeParser.parse(expression, resizing);
    }

    /** The bytes of data in one element, as {@code MPI_Type_size} gives them. */
    public long sizeBytes() {
        return layout.map().sizeBytes();
    }

    public long lbBytes() {
        return layout.bounds().lower();
    }

    /** The distance in memory from one element to the next. */
    public long extentBytes() {
        return layout.extentBytes();
    }

    public long trueLbBytes() {
        return layout.trueBounds().lower();
    }

    public long trueExtentBytes() {
        return layout.trueBounds().extent();
    }

    /** The primitives in one element. */
    public long fieldCount() {
        return layout.map().fieldCount();
    }

    /** Where Open MPI, and therefore this type, departs from the MPI standard. */
    public List<String> notes() {
        return notes;
    }

    /**
     * A message of {@code count} elements.
     *
     * @throws InputException if the count is negative, or the message's size or span overflows 64 bits
     */
    public TypedMessage times(long count) {
        if (count < 0) {
            throw new InputException("the count cannot be negative, but is " + count);
        }
        try {
            return new TypedMessage(this, layout, count);
        } catch (ArithmeticException overflow) {
            throw new InputException(
                    count + " elements of size " + sizeBytes() + " and extent " + extentBytes() + " overflow 64 bits");
        }
    }

    /** The expression that was parsed. */
    @Override
    public String toString() {
        return expression;
    }
}
