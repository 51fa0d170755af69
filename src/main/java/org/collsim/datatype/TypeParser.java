package org.collsim.datatype;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.collsim.datatype.Datatype.Resizing;
import org.collsim.io.files.InputFiles;

/** Reads type expressions, and builds each type as Open MPI's constructor of that name does. */
final class TypeParser {
    /** {@code opal_datatype_add} takes this stride to mean "one extent", whatever the caller meant by it. */
    private static final long DEFAULT_STRIDE_MARKER = -1;

    /** {@code length} copies of a type at a displacement, in the unit of the constructor. */
    private record TypeBlock(long length, long displacement) {}

    private final TypeScanner in;
    private final Set<String> notes = new LinkedHashSet<>();
    private final Resizing resizing;
    private int depth;

    private TypeParser(String text, Resizing resizing) {
        this.resizing = resizing;
        in = new TypeScanner(text);
    }

    static Datatype parse(String text, Resizing resizing) {
        TypeParser parser = new TypeParser(text, resizing);
        TypeLayout layout = parser.type();
        parser.in.expectEnd();
        return new Datatype(text.strip(), layout, List.copyOf(parser.notes));
    }

    private TypeLayout type() {
        int start = in.position();
        String name = in.name("a type");
        Optional<Primitive> primitive = Primitive.named(name);
        if (primitive.isPresent()) {
            return TypeLayout.of(primitive.get());
        }
        if (++depth > InputFiles.MAX_NESTING) {
            throw in.error(start, "constructors are nested past the limit of " + InputFiles.MAX_NESTING);
        }
        try {
            TypeLayout layout = constructor(name, start);
            in.expect(')');
            if (--depth > 0 && layout.isEmpty()) {
                notes.add(
                        "an empty type lies inside another: Open MPI may report other true bounds and pack other bytes");
            }
            return layout;
        } catch (ArithmeticException overflow) {
            throw in.error(start, "the size or a bound of this " + name + " overflows 64 bits");
        }
    }

    private TypeLayout constructor(String name, int start) {
        return switch (name) {
            case "contiguous" -> {
                long count = in.expect('(').count("the count");
                TypeLayout item = lastArgument();
                yield item.isEmpty() ? TypeLayout.EMPTY : item.repeated(count, item.extentBytes());
            }
            case "vector" -> vector(false);
            case "hvector" -> vector(true);
            case "indexed" -> indexed(false);
            case "hindexed" -> indexed(true);
            case "indexed_block" -> indexedBlock(false);
            case "hindexed_block" -> indexedBlock(true);
            case "struct" -> struct();
            case "resized" -> {
                long lbBytes = in.expect('(').number("the lower bound");
                long extentBytes = in.expect(',').number("the extent");
                yield lastArgument().resized(lbBytes, extentBytes, resizing);
            }
            case "subarray" -> subarray();
            default ->
                throw in.error(
                        start,
                        "unknown type; use byte, char, int8 to int64, uint8 to uint64, float, double, long_double,"
                                + " contiguous, vector, hvector, indexed, hindexed, indexed_block, hindexed_block,"
                                + " struct, resized or subarray");
        };
    }

    private TypeLayout vector(boolean inBytes) {
        long count = in.expect('(').count("the count");
        long blockLength = in.expect(',').count("the block length");
        int strideAt = in.expect(',').position();
        long stride = in.number("the stride");
        TypeLayout item = lastArgument();
        long strideBytes = inBytes ? stride : multiplyExact(stride, item.extentBytes());
        if (strideBytes == DEFAULT_STRIDE_MARKER && count > 1 && blockLength > 0) {
            notes.add("Open MPI takes the stride of -1 byte at column " + (strideAt + 1)
                    + " to mean one extent, and packs forwards where MPI says backwards");
        }
        if (count == 0 || blockLength == 0) {
            return TypeLayout.EMPTY;
        }
        if (strideBytes == multiplyExact(blockLength, item.extentBytes())) {
            return item.repeated(multiplyExact(count, blockLength), item.extentBytes());
        }
        TypeLayout block = blockLength == 1 ? item : item.repeated(blockLength, item.extentBytes());
        return block.repeated(count, strideBytes == DEFAULT_STRIDE_MARKER ? block.extentBytes() : strideBytes);
    }

    private TypeLayout indexed(boolean inBytes) {
        List<TypeBlock> blocks = in.expect('(')
                .list(() ->
                        new TypeBlock(in.count("a block length"), in.expect('@').number("a displacement")));
        TypeLayout item = lastArgument();
        return item.isEmpty() ? TypeLayout.EMPTY : placed(blocks, inBytes, item);
    }

    private TypeLayout indexedBlock(boolean inBytes) {
        long blockLength = in.expect('(').count("the block length");
        return placed(
                in.expect(',').list(() -> new TypeBlock(blockLength, in.number("a displacement"))),
                inBytes,
                lastArgument());
    }

    private static TypeLayout placed(List<TypeBlock> blocks, boolean inBytes, TypeLayout item) {
        TypeLayout.Builder builder = new TypeLayout.Builder();
        for (TypeBlock block : blocks) {
            builder.add(block.length, item, multiplyExact(block.displacement, inBytes ? 1 : item.extentBytes()));
        }
        return builder.build();
    }

    private TypeLayout struct() {
        TypeLayout.Builder builder = new TypeLayout.Builder();
        in.expect('(');
        do {
            long blockLength = in.count("a block length, as in 1*int32@0");
            in.expect('*');
            TypeLayout item = type();
            builder.add(blockLength, item, in.expect('@').number("a displacement"));
        } while (in.accept(','));
        return builder.build();
    }

    private TypeLayout subarray() {
        int start = in.expect('(').position();
        List<Long> sizes = in.list(() -> in.count("a size"));
        List<Long> subsizes = in.expect(',').list(() -> in.count("a subsize"));
        List<Long> starts = in.expect(',').list(() -> in.count("a start"));
        if (sizes.isEmpty() || subsizes.size() != sizes.size() || starts.size() != sizes.size()) {
            throw in.error(start, "sizes, subsizes and starts need one number each for every dimension");
        }
        List<Integer> dimensions = new ArrayList<>();
        for (int i = 0; i < sizes.size(); i++) {
            if (subsizes.get(i) < 1 || starts.get(i) > sizes.get(i) - subsizes.get(i)) {
                throw in.error(
                        start, "dimension " + (i + 1) + " needs a subsize of at least 1, and start + subsize <= size");
            }
            dimensions.add(i);
        }
        int orderAt = in.expect(',').position();
        switch (in.name("the order, c or fortran")) {
            case "c", "order_c" -> Collections.reverse(dimensions);
            case "fortran", "order_fortran" -> {}
            default -> throw in.error(orderAt, "expected the order, c or fortran");
        }
        // From here on, the dimension that varies fastest comes first.
        TypeLayout selected = lastArgument();
        long strideBytes = selected.extentBytes();
        long startBytes = 0;
        for (int i : dimensions) {
            selected = selected.repeated(subsizes.get(i), strideBytes);
            startBytes = addExact(startBytes, multiplyExact(starts.get(i), strideBytes));
            strideBytes = multiplyExact(strideBytes, sizes.get(i));
        }
        return new TypeLayout.Builder().add(1, selected, startBytes).build().resized(0, strideBytes, resizing);
    }

    private TypeLayout lastArgument() {
        in.expect(',');
        return type();
    }
}
