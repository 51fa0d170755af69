package org.collsim.datatype;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.collsim.datatype.TypeLayout.ByteSpan;
import org.collsim.datatype.TypeMap.Sequence;

/**
 * How a type's bytes move between memory and the packed stream. Whole items are moved column by column (one run of many
 * items, then the next run), so the inner loop has a fixed width and two fixed strides.
 */
sealed interface CopyPlan {
    /** Items moved together: few enough to stay in the first-level cache from one column to the next. */
    int ITEMS_PER_TILE = 64;

    long sizeBytes();

    /** How far a packed byte lies into a unit of its run. */
    long bytesIntoUnit(long packedByte);

    /** Moves whole items, evenly spaced on both sides. */
    void moveItems(Mover mover, long memory, long memoryStride, int packed, int packedStride, int items);

    /** Moves {@code length} bytes of one item, from its packed byte {@code from}, without visiting what lies before. */
    void moveRange(Mover mover, long memory, long from, int packed, int length);

    /** Gives each run of bytes in packing order, until the visitor returns false. Returns whether it never did. */
    boolean visitRuns(long memory, Predicate<ByteSpan> visitor);

    /** A plan at a displacement. */
    record PlacedCopy(long displacementBytes, CopyPlan plan) {
        PlacedCopy shifted(long bytes) {
            return new PlacedCopy(displacementBytes + bytes, plan);
        }

        PlacedCopy repeated(long count, long strideBytes) {
            return new PlacedCopy(
                    displacementBytes,
                    switch (plan) {
                        case CopyRun run
                        when run.sizeBytes == strideBytes -> new CopyRun(count * strideBytes, run.unit);
                        case CopyLoop loop
                        when loop.count * loop.strideBytes == strideBytes ->
                            CopyLoop.of(count * loop.count, loop.strideBytes, loop.item);
                        default -> CopyLoop.of(count, strideBytes, plan);
                    });
        }
    }

    /** The plans one after another, with runs that touch in memory made one. */
    static PlacedCopy join(List<PlacedCopy> plans) {
        List<PlacedCopy> joined = new ArrayList<>();
        for (PlacedCopy next : plans) {
            if (!joined.isEmpty()
                    && joined.getLast() instanceof PlacedCopy(long start, CopyRun first)
                    && next.plan instanceof CopyRun second
                    && start + first.sizeBytes == next.displacementBytes) {
                Primitive unit = first.unit == second.unit ? first.unit : Primitive.BYTE;
                joined.set(
                        joined.size() - 1,
                        new PlacedCopy(start, new CopyRun(first.sizeBytes + second.sizeBytes, unit)));
            } else {
                joined.add(next);
            }
        }
        return joined.size() == 1 ? joined.getFirst() : new PlacedCopy(0, new CopySeries(joined));
    }

    /** Bytes that are contiguous in memory; their unit is {@code BYTE} if they hold different primitives. */
    record CopyRun(long sizeBytes, Primitive unit) implements CopyPlan {
        @Override
        public boolean visitRuns(long memory, Predicate<ByteSpan> visitor) {
            return visitor.test(new ByteSpan(memory, memory + sizeBytes));
        }

        @Override
        public long bytesIntoUnit(long packedByte) {
            return packedByte % unit.sizeBytes();
        }

        @Override
        public void moveItems(Mover mover, long memory, long memoryStride, int packed, int packedStride, int items) {
            mover.moveColumn(memory, memoryStride, packed, packedStride, (int) sizeBytes, items);
        }

        @Override
        public void moveRange(Mover mover, long memory, long from, int packed, int length) {
            mover.move(memory + from, packed, length);
        }
    }

    record CopyLoop(long count, long strideBytes, CopyPlan item, long sizeBytes) implements CopyPlan {
        static CopyLoop of(long count, long strideBytes, CopyPlan item) {
            return new CopyLoop(count, strideBytes, item, count * item.sizeBytes());
        }

        @Override
        public boolean visitRuns(long memory, Predicate<ByteSpan> visitor) {
            return LongStream.range(0, count).allMatch(i -> item.visitRuns(memory + i * strideBytes, visitor));
        }

        @Override
        public long bytesIntoUnit(long packedByte) {
            return item.bytesIntoUnit(packedByte % item.sizeBytes());
        }

        @Override
        public void moveItems(Mover mover, long memory, long memoryStride, int packed, int packedStride, int items) {
            int itemBytes = (int) item.sizeBytes();
            if (count >= Math.min(items, ITEMS_PER_TILE / 4)) {
                for (int i = 0; i < items; i++) {
                    item.moveItems(
                            mover, memory + i * memoryStride, strideBytes, packed + i * packedStride, itemBytes, (int)
                                    count);
                }
                return;
            }
            // A short loop is cheaper as the outer one.
            for (int first = 0, tile; first < items; first += tile) {
                tile = Math.min(ITEMS_PER_TILE, items - first);
                for (int i = 0; i < count; i++) {
                    long source = memory + first * memoryStride + i * strideBytes;
                    int target = packed + first * packedStride + i * itemBytes;
                    item.moveItems(mover, source, memoryStride, target, packedStride, tile);
                }
            }
        }

        @Override
        public void moveRange(Mover mover, long memory, long from, int packed, int length) {
            long itemBytes = item.sizeBytes();
            long next = memory + from / itemBytes * strideBytes;
            long intoItem = from % itemBytes;
            int done = 0;
            if (intoItem > 0) {
                done = (int) Math.min(length, itemBytes - intoItem);
                item.moveRange(mover, next, intoItem, packed, done);
                next += strideBytes;
            }
            int whole = (int) ((length - done) / itemBytes);
            if (whole > 0) {
                item.moveItems(mover, next, strideBytes, packed + done, (int) itemBytes, whole);
                done += whole * (int) itemBytes;
                next += whole * strideBytes;
            }
            if (done < length) {
                item.moveRange(mover, next, 0, packed + done, length - done);
            }
        }
    }

    final class CopySeries implements CopyPlan {
        private final CopyPlan[] parts;
        private final long[] displacements;
        private final long[] starts;
        private final boolean onlyRuns;

        CopySeries(List<PlacedCopy> placed) {
            parts = new CopyPlan[placed.size()];
            displacements = new long[parts.length];
            starts = new long[parts.length + 1];
            boolean runs = true;
            for (int i = 0; i < parts.length; i++) {
                parts[i] = placed.get(i).plan();
                displacements[i] = placed.get(i).displacementBytes();
                starts[i + 1] = starts[i] + parts[i].sizeBytes();
                runs &= parts[i] instanceof CopyRun;
            }
            onlyRuns = runs;
        }

        @Override
        public long sizeBytes() {
            return starts[parts.length];
        }

        @Override
        public boolean visitRuns(long memory, Predicate<ByteSpan> visitor) {
            return IntStream.range(0, parts.length)
                    .allMatch(i -> parts[i].visitRuns(memory + displacements[i], visitor));
        }

        @Override
        public long bytesIntoUnit(long packedByte) {
            int i = Sequence.partHolding(starts, packedByte);
            return sharesStride(i, i - 1) || sharesStride(i, i + 1)
                    ? 0
                    : parts[i].bytesIntoUnit(packedByte - starts[i]);
        }

        /** Open MPI folds two runs of one length into one strided run, which is plain bytes if their units differ. */
        private boolean sharesStride(int part, int neighbour) {
            return neighbour >= 0
                    && neighbour < parts.length
                    && parts[part] instanceof CopyRun run
                    && parts[neighbour] instanceof CopyRun other
                    && run.sizeBytes() == other.sizeBytes()
                    && run.unit() != other.unit();
        }

        @Override
        public void moveItems(Mover mover, long memory, long memoryStride, int packed, int packedStride, int items) {
            if (items == 1) {
                moveParts(mover, memory, 0, parts.length, packed);
                return;
            }
            for (int first = 0, tile; first < items; first += tile) {
                tile = Math.min(ITEMS_PER_TILE, items - first);
                for (int i = 0; i < parts.length; i++) {
                    long source = memory + first * memoryStride + displacements[i];
                    int target = packed + first * packedStride + (int) starts[i];
                    parts[i].moveItems(mover, source, memoryStride, target, packedStride, tile);
                }
            }
        }

        @Override
        public void moveRange(Mover mover, long memory, long from, int packed, int length) {
            int first = Sequence.partHolding(starts, from);
            int last = Sequence.partHolding(starts, from + length - 1);
            int head = (int) Math.min(length, starts[first + 1] - from);
            parts[first].moveRange(mover, memory + displacements[first], from - starts[first], packed, head);
            if (last > first) {
                moveParts(mover, memory, first + 1, last, packed + head);
                int done = (int) (starts[last] - from);
                parts[last].moveRange(mover, memory + displacements[last], 0, packed + done, length - done);
            }
        }

        private void moveParts(Mover mover, long memory, int first, int end, int packed) {
            int target = packed;
            for (int i = first; i < end; i++) {
                int length = (int) (starts[i + 1] - starts[i]);
                if (onlyRuns) {
                    mover.move(memory + displacements[i], target, length);
                } else {
                    parts[i].moveItems(mover, memory + displacements[i], 0, target, 0, 1);
                }
                target += length;
            }
        }
    }
}
