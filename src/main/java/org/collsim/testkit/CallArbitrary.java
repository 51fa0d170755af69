package org.collsim.testkit;

import static org.collsim.mpi.Collective.BARRIER;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.arbitraries.ArbitraryDecorator;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;

/**
 * Legal calls, whose sizes lie on and beside powers of two and the thresholds of {@link Any#ruleFile()}. Each method
 * returns a changed copy.
 */
@SuppressWarnings("exports") // See module-info.
public final class CallArbitrary extends ArbitraryDecorator<Call> {
    /** What a drawn size measures. */
    private enum Unit {
        BLOCK_BYTES,
        TOTAL_BYTES,
        ELEMENTS
    }

    private static final int MAX_ORDINARY_BYTES = 1 << 22;

    private List<Collective> collectives = List.of(Collective.values());
    private List<CallKind> kinds = List.of(CallKind.values());
    private int minRanks = 2;
    private int maxRanks = 64;
    private long maxBytes = MAX_ORDINARY_BYTES;
    private List<Integer> typeBytes = List.of(1, 1, 1, 2, 4, 4, 8, 16, 24, 5000);
    private int minCount = 1;
    private List<Boolean> blocking = List.of(true);
    private List<Boolean> placed = List.of(false);
    private boolean derived;

    CallArbitrary() {}

    public CallArbitrary of(Collective... only) {
        return changed(copy -> copy.collectives = List.of(only));
    }

    /** Only these kinds; a collective that has none of them gets plain calls. */
    public CallArbitrary kinds(CallKind... only) {
        return changed(copy -> copy.kinds = List.of(only));
    }

    /** All ranks pass the same count and type; an operation need not commute. */
    public CallArbitrary ordinary() {
        return kinds(CallKind.PLAIN, CallKind.NON_COMMUTATIVE);
    }

    /** From {@code min} to {@code max} ranks. Small numbers are likeliest, and above 256 only some are drawn. */
    public CallArbitrary ranks(int min, int max) {
        if (min < 1 || max < min) {
            throw new IllegalArgumentException("there is no communicator of " + min + " to " + max + " ranks");
        }
        return changed(copy -> {
            copy.minRanks = min;
            copy.maxRanks = max;
        });
    }

    /**
     * About the largest block, or one element if that is more; 4 MiB unless said. Up to that default, all blocks
     * together stay below 2 GiB.
     */
    public CallArbitrary maxBytes(long most) {
        if (most < 1) {
            throw new IllegalArgumentException("the largest block has at least 1 byte, not " + most);
        }
        return changed(copy -> copy.maxBytes = most);
    }

    public CallArbitrary typeBytes(int... sizes) {
        if (IntStream.of(sizes).anyMatch(size -> size < 1)) {
            throw new IllegalArgumentException("a type has at least 1 byte; CallKind.EMPTY_TYPE has those of size 0");
        }
        return changed(copy -> copy.typeBytes = IntStream.of(sizes).boxed().toList());
    }

    /**
     * In derived datatypes: with gaps, moved bounds, reordered fields or as matrix columns, and often another one for sending
     * than for receiving, or on the root than elsewhere. Their elements are ints, so other {@link #typeBytes} stay contiguous.
     */
    public CallArbitrary derivedTypes() {
        return typeBytes(4, 4, 8, 8, 12, 16, 24, 400).changed(copy -> copy.derived = true);
    }

    /** Now and then the count is 0. */
    public CallArbitrary orEmpty() {
        return changed(copy -> copy.minCount = 0);
    }

    /** Now and then in the {@code MPI_I...} form. */
    public CallArbitrary orNonBlocking() {
        return changed(copy -> copy.blocking = List.of(true, true, true, true, true, false));
    }

    /** Each has a layout of its own, as from {@link Any#layout}. */
    public CallArbitrary acrossNodes() {
        return changed(copy -> copy.placed = List.of(true));
    }

    /** Half of the calls have a layout of their own. */
    public CallArbitrary orAcrossNodes() {
        return changed(copy -> copy.placed = List.of(false, true));
    }

    /** Lists of so many calls on average, for a costly file that should meet many. They shrink to the one that fails. */
    public Arbitrary<List<Call>> about(int calls) {
        return list().ofMaxSize(2 * calls)
                .withSizeDistribution(RandomDistribution.uniform())
                .withoutEdgeCases();
    }

    List<Collective> collectives() {
        return collectives;
    }

    @Override
    protected Arbitrary<Call> arbitrary() {
        Arbitrary<Call> calls = Combinators.combine(
                        Arbitraries.of(collectives),
                        ranks(),
                        sizes(),
                        Arbitraries.of(typeBytes),
                        Arbitraries.of(Unit.class),
                        Arbitraries.of(0, 0, -1, 1),
                        Any.of(IntStream.range(-32, 64).map(root -> root < -8 ? 0 : root)),
                        Any.of(IntStream.range(0, 120)))
                .as(this::call);
        if (derived) {
            calls = Combinators.combine(Typing.any(), calls).as(Typing::apply);
        }
        if (blocking.contains(false)) {
            calls = Combinators.combine(calls, Arbitraries.of(blocking))
                    .as((call, blocks) -> blocks ? call : call.nonBlocking());
        }
        if (placed.contains(true)) {
            calls = Combinators.combine(calls, Arbitraries.of(placed), Seating.any())
                    .as((call, seated, seating) -> seated ? call.withLayout(seating.layout(call.commSize())) : call);
        }
        return calls.withoutEdgeCases();
    }

    private Call call(Collective collective, int ranks, long size, int type, Unit unit, int nudge, int root, int kind) {
        if (collective == BARRIER) {
            return Call.of(collective, ranks, 0, 0);
        }
        long most = maxBytes > MAX_ORDINARY_BYTES ? Integer.MAX_VALUE : Integer.MAX_VALUE / ranks / type;
        long elements = switch (unit) {
            case BLOCK_BYTES -> size / type;
            case TOTAL_BYTES -> size / type / ranks;
            case ELEMENTS -> Math.min(size, maxBytes / type);
        };
        long count = Math.max(minCount, Math.min(most, elements + nudge));
        Call plain = Call.of(collective, ranks, (int) count, type)
                .withRoot(collective.isRooted() ? Math.floorMod(root, ranks) : 0);
        List<CallKind> own =
                kinds.stream().filter(each -> each.appliesTo(collective)).toList();
        return own.isEmpty() ? plain : own.get(kind % own.size()).apply(plain);
    }

    /** Half are among the smallest eight, where most exceptions are. */
    private Arbitrary<Integer> ranks() {
        int[] all = LongStream.concat(
                        LongStream.iterate(
                                minRanks, ranks -> ranks <= maxRanks, ranks -> ranks + (ranks < 256 ? 1 : ranks / 64)),
                        LongStream.range(3 * 8, 3 * 31).map(step -> (1L << (step / 3)) + step % 3 - 1))
                .filter(ranks -> ranks >= minRanks && ranks < maxRanks)
                .mapToInt(ranks -> (int) ranks)
                .toArray();
        IntStream small = IntStream.range(0, all.length).map(index -> all[index % Math.min(8, all.length)]);
        return Any.of(IntStream.concat(IntStream.concat(IntStream.of(all), small), IntStream.of(maxRanks))
                .sorted());
    }

    private Arbitrary<Long> sizes() {
        return Arbitraries.of(Stream.concat(
                        RuleSketch.SIZES.stream(),
                        LongStream.range(0, 41).map(bits -> 1L << bits).boxed())
                .filter(bytes -> bytes <= maxBytes)
                .sorted()
                .toList());
    }

    private CallArbitrary changed(Consumer<CallArbitrary> change) {
        // Not typedClone, whose copy would keep the generator of an original that has been used.
        CallArbitrary copy = new CallArbitrary();
        copy.collectives = collectives;
        copy.kinds = kinds;
        copy.minRanks = minRanks;
        copy.maxRanks = maxRanks;
        copy.maxBytes = maxBytes;
        copy.typeBytes = typeBytes;
        copy.minCount = minCount;
        copy.blocking = blocking;
        copy.placed = placed;
        copy.derived = derived;
        change.accept(copy);
        return copy;
    }
}
