package org.collsim.datatype;

import static java.util.stream.Collectors.joining;

import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Small random type expressions, with negative strides and extents, zero-length blocks and overlaps. */
final class RandomTypes {
    private final Random random;

    RandomTypes(long seed) {
        random = new Random(seed);
    }

    /** No long_double, whose padding Open MPI 5.0 sometimes skips; and no empty type inside another. */
    String next(int depth) {
        if (depth == 0) {
            return Primitive.values()[random.nextInt(Primitive.LONG_DOUBLE.ordinal())].label();
        }
        return switch (random.nextInt(9)) {
            case 0 -> "contiguous(" + length() + "," + inner(depth) + ")";
            case 1 -> "vector(" + length() + "," + length() + "," + offset(6) + "," + inner(depth) + ")";
            case 2 -> "hvector(" + length() + "," + length() + "," + offset(40) + "," + inner(depth) + ")";
            case 3 -> "indexed([" + blocks(12) + "]," + inner(depth) + ")";
            case 4 -> "hindexed([" + blocks(90) + "]," + inner(depth) + ")";
            case 5 -> "indexed_block(" + length() + ",[" + some(() -> "" + offset(12)) + "]," + inner(depth) + ")";
            case 6 -> "struct(" + some(() -> length() + "*" + inner(depth) + "@" + offset(90)) + ")";
            case 7 -> "resized(" + offset(16) + "," + offset(60) + "," + inner(depth) + ")";
            default ->
                "subarray([5,4],[" + length() + ",2],[1," + random.nextInt(3) + "],"
                        + (random.nextBoolean() ? "c," : "fortran,") + inner(depth) + ")";
        };
    }

    private String inner(int depth) {
        return next(random.nextInt(depth));
    }

    private int length() {
        return 1 + random.nextInt(4);
    }

    private int offset(int largest) {
        return random.nextInt(-largest / 2, largest);
    }

    private String blocks(int largest) {
        return some(() -> random.nextInt(4) + "@" + offset(largest)) + "," + length() + "@" + offset(largest);
    }

    private String some(Supplier<String> item) {
        return Stream.generate(item).limit(length()).collect(joining(","));
    }
}
