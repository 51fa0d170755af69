package org.collsim.datatype;

import static java.util.Comparator.comparingLong;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.commons.lang3.Strings;
import org.collsim.datatype.TypeLayout.ByteSpan;
import org.hipparchus.util.ArithmeticUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where a datatype's bytes lie in memory, as far as that can change how a collective call ends. All contiguous types
 * share one shape, whatever their size. Immutable.
 */
public final class TypeShape {
    /** The elements follow one another from the buffer's address, without gaps, as with every predefined type. */
    public static final TypeShape CONTIGUOUS = new TypeShape("", null);

    /** Contiguous too, but some releases reduce it as if it were signed. */
    public static final TypeShape UNSIGNED_LONG = new TypeShape("unsigned_long", null);

    /** A type of which it is only known that it has gaps. */
    public static final TypeShape UNDESCRIBED = new TypeShape("a type with gaps", null);

    /** The layout of a type with more separate runs of bytes than this is not examined. */
    private static final int MAX_RUNS = 1 << 20;

    private final String expression;
    private final @Nullable Datatype type;
    private long capacity = -1;

    private TypeShape(String expression, @Nullable Datatype type) {
        this.expression = expression;
        this.type = type;
    }

    public static TypeShape of(Datatype type) {
        if (Strings.CI.equalsAny(type.toString(), "unsigned_long", "mpi_unsigned_long")) {
            return UNSIGNED_LONG;
        }
        boolean contiguous = type.sizeBytes() == 0
                || (type.lbBytes() == 0
                        && type.trueLbBytes() == 0
                        && type.extentBytes() == type.sizeBytes()
                        && type.times(1).isContiguous());
        return contiguous ? CONTIGUOUS : new TypeShape(type.toString(), type);
    }

    public boolean isContiguous() {
        return equals(CONTIGUOUS) || equals(UNSIGNED_LONG);
    }

    /** The type itself; empty if it is contiguous or was not described. */
    public Optional<Datatype> derived() {
        return Optional.ofNullable(type);
    }

    /**
     * How many consecutive elements fit in one buffer before two of them share a byte. That is the number of columns
     * for a matrix column with a reduced extent, and unlimited for most other types. It is 0 if the fields of one
     * element overlap, the extent is not positive, or the layout is unknown.
     */
    public synchronized long capacity() {
        if (capacity < 0) {
            capacity = isContiguous()
                    ? Long.MAX_VALUE
                    : type == null || type.extentBytes() <= 0
                            ? 0
                            : type.times(1)
                                    .runs(MAX_RUNS)
                                    .map(runs -> capacity(runs, type.extentBytes()))
                                    .orElse(0L);
        }
        return capacity;
    }

    /** Whether so many bytes, written to a buffer through one of the two types, read the same through the other. */
    public boolean laysOutLike(long sizeBytes, TypeShape other, long otherSizeBytes, long bytes) {
        if (equals(other) || (isContiguous() && other.isContiguous()) || sizeBytes <= 0 || otherSizeBytes <= 0) {
            return true;
        }
        // Both layouts repeat after the least common multiple of the sizes, so two such periods tell.
        long repeats = sizeBytes / ArithmeticUtils.gcd(sizeBytes, otherSizeBytes);
        long compared = Math.min(bytes, (long) (2.0 * repeats * otherSizeBytes));
        Optional<List<ByteSpan>> runs =
                orBytes(sizeBytes).times(compared / sizeBytes).runs(MAX_RUNS);
        return runs.isPresent()
                && runs.equals(other.orBytes(otherSizeBytes)
                        .times(compared / otherSizeBytes)
                        .runs(MAX_RUNS));
    }

    /** Whether the first byte of data lies before or after the buffer's address, which a temporary buffer must allow for. */
    public boolean isOffset() {
        return type != null && type.trueLbBytes() != 0;
    }

    private Datatype orBytes(long sizeBytes) {
        return type != null ? type : Datatype.parse("contiguous(" + sizeBytes + ",byte)");
    }

    /** Two bytes collide if they are a whole number of extents apart, and the smallest such number is the answer. */
    private static long capacity(List<ByteSpan> runs, long extentBytes) {
        record Edge(long withinExtent, boolean opens, long extents) {}
        List<ByteSpan> sorted = new ArrayList<>(runs);
        sorted.sort(comparingLong(ByteSpan::lower));
        for (int i = 1; i < sorted.size(); i++) {
            if (sorted.get(i).lower() < sorted.get(i - 1).upper()) {
                return 0;
            }
        }
        if (sorted.getLast().upper() - sorted.getFirst().lower() <= extentBytes) {
            return Long.MAX_VALUE;
        }
        List<Edge> edges = new ArrayList<>();
        for (ByteSpan run : sorted) {
            if (run.extent() > extentBytes) {
                return 1;
            }
            for (long from = run.lower(); from < run.upper(); ) {
                long extents = Math.floorDiv(from, extentBytes);
                long start = extents * extentBytes;
                edges.add(new Edge(from - start, true, extents));
                from = Math.min(run.upper(), start + extentBytes);
                edges.add(new Edge(from - start, false, extents));
            }
        }
        edges.sort(comparingLong(Edge::withinExtent).thenComparing(Edge::opens));
        TreeSet<Long> open = new TreeSet<>();
        long nearest = Long.MAX_VALUE;
        for (Edge edge : edges) {
            open.remove(edge.extents);
            if (edge.opens) {
                for (Long neighbour : Arrays.asList(open.lower(edge.extents), open.higher(edge.extents))) {
                    nearest = neighbour == null ? nearest : Math.min(nearest, Math.abs(neighbour - edge.extents));
                }
                open.add(edge.extents);
            }
        }
        return nearest;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TypeShape that && expression.equals(that.expression);
    }

    @Override
    public int hashCode() {
        return expression.hashCode();
    }

    /** The type's expression; empty text for {@link #CONTIGUOUS}. */
    @Override
    public String toString() {
        return expression;
    }
}
