package org.collsim.datatype;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.FalsifiedSample;
import net.jqwik.api.lifecycle.PerProperty;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import org.collsim.datatype.TypedMessage.Field;

class PackingTest {
    private interface Unpacker {
        void unpack(byte[] buffer, int origin, long fromByte, byte[] fragment);
    }

    @Provide
    Arbitrary<String> types() {
        return Arbitraries.longs().map(seed -> new RandomTypes(seed).next(3));
    }

    @Provide
    Arbitrary<List<Integer>> cuts() {
        return Arbitraries.integers().between(0, 100_000).list().ofMaxSize(12);
    }

    @Property(tries = 300, seed = "1")
    void packGathersEveryFieldInOrder(@ForAll("types") String type, @ForAll @IntRange(max = 150) int count) {
        TypedMessage message = Datatype.parse(type).times(count);
        byte[] expected = new byte[(int) message.sizeBytes()];
        for (int i = 0; i < expected.length; i++) {
            expected[i] = TypedMessage.patternByte(address(message, i));
        }
        assertThat(packed(message, 0, expected.length)).isEqualTo(expected);
    }

    @Property(tries = 500, seed = "2")
    void fragmentsInAnyOrderEqualOneWholeUnpack(
            @ForAll("types") String type,
            @ForAll @IntRange(min = 1, max = 150) int count,
            @ForAll("cuts") List<Integer> cuts,
            @ForAll long order) {
        TypedMessage message = Datatype.parse(type).times(count);
        assertFragmentsEqualWhole(message, message::unpack, cuts, order);
    }

    @Property(seed = "3")
    @PerProperty(CaughtAndShrunk.class)
    void theSamePropertyCatchesThe2014Fault(
            @ForAll @IntRange(min = 1, max = 300) int count, @ForAll("cuts") List<Integer> cuts, @ForAll long order) {
        TypedMessage message = Datatype.parse("struct(1*int8@0,1*int32@4)").times(count);
        assertFragmentsEqualWhole(message, withOffsetSavedRelativeToElement(message), cuts, order);
    }

    /** Passes only if the property failed and its sample was reduced to a single cut. */
    static final class CaughtAndShrunk implements PerProperty.Lifecycle {
        @Override
        public void onSuccess() {
            throw new AssertionError("the faulty cursor was not caught");
        }

        @Override
        public PropertyExecutionResult onFailure(PropertyExecutionResult result) {
            FalsifiedSample shrunk = result.shrunkSample().orElseThrow();
            assertThat(shrunk.falsifyingError()).containsInstanceOf(AssertionError.class);
            assertThat((Integer) shrunk.parameters().get(0)).isLessThanOrEqualTo(3);
            assertThat((List<?>) shrunk.parameters().get(1)).hasSize(1);
            return result.mapToSuccessful();
        }
    }

    /** Open MPI's trunk of April 2014: the offset is read as relative to the buffer, so one field lands in element 0. */
    private static Unpacker withOffsetSavedRelativeToElement(TypedMessage message) {
        return (buffer, origin, fromByte, fragment) -> {
            Field resumed = message.fieldAt(fromByte);
            int misplaced = (int) Math.min(fragment.length, resumed.packedEndBytes() - fromByte);
            long savedOffset = resumed.displacementBytes() + fromByte - resumed.packedOffsetBytes();
            System.arraycopy(fragment, 0, buffer, origin + (int) savedOffset, misplaced);
            message.unpack(
                    buffer, origin, fromByte + misplaced, Arrays.copyOfRange(fragment, misplaced, fragment.length));
        };
    }

    private static void assertFragmentsEqualWhole(
            TypedMessage message, Unpacker unpacker, List<Integer> cuts, long order) {
        int size = (int) message.sizeBytes();
        int origin = (int) -message.trueLbBytes();
        byte[] whole = new byte[(int) message.trueExtentBytes()];
        message.unpack(whole, origin, 0, packed(message, 0, size));
        for (int i = 0; i < size; i += 7) {
            long address = address(message, i);
            assertThat(whole[origin + (int) address]).isEqualTo(TypedMessage.patternByte(address));
        }

        TreeSet<Integer> bounds = new TreeSet<>(Set.of(0, size));
        cuts.forEach(cut -> bounds.add(cut % size));
        List<Integer> starts = new ArrayList<>(bounds.headSet(size));
        Collections.shuffle(starts, new Random(order));
        byte[] pieced = new byte[whole.length];
        for (int start : starts) {
            unpacker.unpack(pieced, origin, start, packed(message, start, bounds.higher(start)));
        }
        assertThat(pieced).isEqualTo(whole);
    }

    private static long address(TypedMessage message, long packedByte) {
        Field field = message.fieldAt(packedByte);
        return field.element() * message.type().extentBytes()
                + field.displacementBytes()
                + (packedByte - field.packedOffsetBytes());
    }

    private static byte[] packed(TypedMessage message, int from, int to) {
        byte[] memory = new byte[(int) message.trueExtentBytes()];
        for (int i = 0; i < memory.length; i++) {
            memory[i] = TypedMessage.patternByte(message.trueLbBytes() + i);
        }
        byte[] fragment = new byte[to - from];
        message.pack(memory, (int) -message.trueLbBytes(), from, fragment);
        return fragment;
    }
}
