package org.collsim.catalogue;

import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.jspecify.annotations.Nullable;

/**
 * An algorithm with the arguments that its function is given, as the 32-bit values that Open MPI passes.
 *
 * @param fanout a chain's fanout, or the radix of a k-nomial tree
 * @param segmentBytes 0 for unsegmented; every algorithm but gather's reads it as unsigned
 * @param maxRequests 0 for unlimited
 */
public record Choice(TunedAlgorithm algorithm, int fanout, int segmentBytes, int maxRequests)
        implements SelectedAlgorithm {
    /** The algorithm with all arguments 0. */
    public static Choice of(TunedAlgorithm algorithm) {
        return new Choice(algorithm, 0, 0, 0);
    }

    /** Sets the arguments that the algorithm is not given to 0, so that equal choices mean equal calls. */
    public static Choice of(Release release, TunedAlgorithm algorithm, int fanout, int segmentBytes, int maxRequests) {
        return new Choice(
                algorithm,
                algorithm.takes(Knob.FANOUT, release) ? fanout : 0,
                algorithm.takes(Knob.SEGMENT_SIZE, release) ? segmentBytes : 0,
                algorithm.takes(Knob.MAX_REQUESTS, release) ? maxRequests : 0);
    }

    /** An argument as the algorithm reads it. */
    public long value(Knob knob) {
        return switch (knob) {
            case FANOUT -> fanout;
            case SEGMENT_SIZE ->
                algorithm == TunedAlgorithm.GATHER_LINEAR_SYNC ? segmentBytes : Integer.toUnsignedLong(segmentBytes);
            case MAX_REQUESTS -> maxRequests;
        };
    }

    // The generated equals and hashCode would cost a short command a tenth of its time to link.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Choice that
                && algorithm == that.algorithm
                && fanout == that.fanout
                && segmentBytes == that.segmentBytes
                && maxRequests == that.maxRequests;
    }

    @Override
    public int hashCode() {
        return ((algorithm.ordinal() * 31 + fanout) * 31 + segmentBytes) * 31 + maxRequests;
    }

    /** The name and the arguments that are not 0, such as {@code chain (fanout 4, segment size 1024)}. */
    @Override
    public String describe(Release release) {
        StringJoiner arguments = new StringJoiner(", ", " (", ")").setEmptyValue("");
        for (Knob knob : Knob.values()) {
            if (value(knob) != 0) {
                arguments.add(knob + " " + value(knob));
            }
        }
        return algorithm.nameIn(release) + arguments;
    }

    @Override
    public String nameIn(Release release) {
        return algorithm.nameIn(release);
    }

    @Override
    public List<Fallback> fallbacks(Release release, Call call, int rank) {
        return Fallbacks.chain(release, this, call, rank);
    }

    @Override
    public Optional<AlgorithmFailure> failure(Release release, Call call) {
        return Hazards.of(release, this, call);
    }

    @Override
    public List<SubCall> subCalls(Release release, Call call) {
        return NestedCalls.of(this, call);
    }

    @Override
    public int elementsPerSegment(int count, long typeBytes) {
        return Segmenting.elementsPerSegment(this, count, typeBytes);
    }

    @Override
    public boolean needsEqualCounts(Release release) {
        return Hazards.needsEqualCounts(release, this);
    }

    @Override
    public Optional<String> unmodelled(Release release, Call call) {
        return TypeCoverage.gap(release, call)
                .or(() -> call.isContiguous() || !isUntestedWithTypes(release)
                        ? Optional.empty()
                        : TypeCoverage.untested(call, "this release's " + nameIn(release)))
                .filter(why -> failure(release, call).isEmpty());
    }

    /** The algorithms that are new or rewritten in 6.0, which was not run with derived types. */
    private boolean isUntestedWithTypes(Release release) {
        return !algorithm.existsIn(Release.newest())
                || (algorithm == TunedAlgorithm.ALLGATHER_BRUCK && algorithm.takes(Knob.FANOUT, release));
    }

    /**
     * One algorithm handing a call to another, without a warning.
     *
     * @param condition why, as a clause such as {@code the number of ranks is odd}
     */
    public record Fallback(Choice from, Choice to, String condition) {}

    /** How it stops a rank before that posts anything, if it does. */
    public Optional<AlgorithmFailure> refusal(Release release, Call call, int rank) {
        return Hazards.beforeAnyMessage(release, this, call, rank);
    }
}
