package org.collsim.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Failure;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.Hazard;
import org.collsim.catalogue.Hazards;
import org.collsim.catalogue.Knob;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.select.Condition;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Region;

/**
 * Finds the smallest call of a region on which a hazard strikes. This knows only where each hazard is to be looked for;
 * whether it strikes is the catalogue's word.
 */
final class HazardSearch {
    /** With smaller elements, a wrong order may happen to give the right bytes. */
    static final int NON_COMMUTATIVE_TYPE_BYTES = 16;

    private final Release release;
    private final Map<Choice, List<Hazard>> possible = new HashMap<>();

    HazardSearch(Release release) {
        this.release = release;
    }

    /** The hazards that a choice has anywhere. Most have none, and their regions need no search. */
    List<Hazard> hazardsOf(Choice choice) {
        return possible.computeIfAbsent(choice, key -> {
            List<Hazard> found = new ArrayList<>(List.of(Hazard.values()));
            found.removeIf(hazard ->
                    find(hazard, key, Region.all(key.algorithm().collective())).isEmpty());
            return found;
        });
    }

    Optional<Call> find(Hazard hazard, Choice choice, Region region) {
        for (Call call : candidates(hazard, choice, region)) {
            Optional<Failure> failure = Hazards.of(release, Fallbacks.executed(release, choice, call, 0), call);
            if (failure.isPresent() && failure.get().hazard() == hazard) {
                return Optional.of(call);
            }
        }
        return Optional.empty();
    }

    /** The part of a region in which a hazard of plain or non-commutative calls can strike. */
    static Region narrow(Hazard hazard, Region region) {
        return switch (hazard) {
            case NON_COMMUTATIVE_UNSAFE -> region.narrow(Condition.NON_COMMUTATIVE);
            case EMPTY_TYPE_DIVIDES -> region.narrow(Measure.TYPE_BYTES, Interval.of(0));
            case RADIX_BELOW_TWO, SEND_COUNT_MISUSED, IN_PLACE_UNSUPPORTED, SEGMENT_PRODUCT_WRAPS -> region;
            default -> region.narrow(Measure.RANKS, Interval.from(3)); // the others need a third rank
        };
    }

    /** The smallest calls of a region, of each kind that a fallback may tell apart. */
    static List<Call> smallestCalls(Region region) {
        List<Call> calls = new ArrayList<>();
        boolean ordered = !region.interval(Measure.COMMUTATIVE).contains(1);
        for (int typeBytes : ordered ? List.of(NON_COMMUTATIVE_TYPE_BYTES, 1) : List.of(0)) {
            Region typed = region.narrow(Measure.TYPE_BYTES, Interval.from(typeBytes));
            typed.smallestCall().ifPresent(calls::add);
            typed.narrow(Condition.Line.COUNT_BELOW_RANKS.negate())
                    .smallestCall()
                    .ifPresent(calls::add);
        }
        return calls;
    }

    private static List<Call> candidates(Hazard hazard, Choice choice, Region region) {
        return switch (hazard) {
            case IN_PLACE_UNSUPPORTED -> List.of(); // no setting causes or cures it
            case SEND_COUNT_MISUSED -> withOtherSendArguments(region);
            case SEGMENT_PRODUCT_WRAPS -> withWrappingProduct(choice, region);
            default -> smallestCalls(narrow(hazard, region));
        };
    }

    /** Calls that still land in the region: in place if it holds size 0, and with a receive type of single bytes. */
    private static List<Call> withOtherSendArguments(Region region) {
        Collective collective = region.collective();
        List<Call> calls = new ArrayList<>();
        if (collective != Collective.ALLGATHER && collective != Collective.ALLGATHERV) {
            return calls;
        }
        region.narrow(Measure.TYPE_BYTES, Interval.of(0))
                .smallestCall()
                .ifPresent(empty ->
                        calls.add(Call.of(collective, empty.commSize(), 1, 4).inPlace()));
        region.narrow(Measure.TYPE_BYTES, Interval.from(2)).smallestCall().ifPresent(call -> {
            Arguments own = call.common();
            // Allgatherv looks up the send type times the receive counts, so there the send side must shrink instead.
            if (collective == Collective.ALLGATHER && own.recvBytes() <= Integer.MAX_VALUE) {
                calls.add(call.withCommon(own.withRecv((int) own.recvBytes(), 1)));
            }
        });
        region.narrow(Measure.TYPE_BYTES, Interval.of(2))
                .narrow(Measure.COUNT, Interval.from(2))
                .smallestCall()
                .filter(call -> collective == Collective.ALLGATHERV)
                .ifPresent(call -> {
                    int count = (call.common().recvCount() + 1) / 2 * 2;
                    Call even = Call.of(collective, call.commSize(), Math.max(2, count), 2);
                    if (region.contains(even)) {
                        calls.add(even.withCommon(new Arguments(count / 2, 2, count, 1, false)));
                    }
                });
        return calls;
    }

    /** Ranks times elements per segment reaches 2^31 or 2^32: at each power of two of ranks, with the fewest elements. */
    private static List<Call> withWrappingProduct(Choice choice, Region region) {
        List<Call> calls = new ArrayList<>();
        long segmentBytes = choice.value(Knob.SEGMENT_SIZE);
        if (choice.algorithm().collective() != Collective.ALLREDUCE) {
            return calls;
        }
        for (long ranks = 2; ranks <= Math.min(1 << 30, region.ranks().max()); ranks *= 2) {
            for (long elements : List.of((1L << 31) / ranks, (1L << 32) / ranks)) {
                if (ranks >= region.ranks().min() && (segmentBytes == 0 || segmentBytes >= elements)) {
                    Region at = region.narrow(Measure.RANKS, Interval.of(ranks));
                    at.narrow(Measure.COUNT, Interval.of(elements))
                            .smallestCall()
                            .ifPresent(calls::add);
                    at.narrow(Measure.COUNT, Interval.from(elements))
                            .smallestCall()
                            .ifPresent(calls::add);
                }
            }
        }
        return calls;
    }
}
