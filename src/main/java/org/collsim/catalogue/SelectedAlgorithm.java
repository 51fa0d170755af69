package org.collsim.catalogue;

import java.util.List;
import java.util.Optional;
import org.collsim.catalogue.Choice.Fallback;
import org.collsim.catalogue.HanChoice.Misrouted;
import org.collsim.mpi.Call;
import org.collsim.release.Release;

/** An algorithm of any component, with the arguments that it is given: what is known of it without running it. */
public sealed interface SelectedAlgorithm
        permits Choice, HanChoice, Misrouted, NbcChoice, BasicAlgorithm, SelectedAlgorithm.Self {
    /** The algorithm's name, as that release's parameters spell it. */
    String nameIn(Release release);

    /** The name and the arguments that matter. */
    default String describe(Release release) {
        return nameIn(release);
    }

    /** The elements in each segment, if it cuts a vector into segments. */
    default int elementsPerSegment(int count, long typeBytes) {
        return count;
    }

    /** The algorithms that one rank turns to in its place, in order. */
    default List<Fallback> fallbacks(Release release, Call call, int rank) {
        return List.of();
    }

    /** How it fails by itself, if it is what runs. */
    default Optional<AlgorithmFailure> failure(Release release, Call call) {
        return Optional.empty();
    }

    /** Whether it can fail when ranks describe the same bytes by different counts and datatypes. */
    default boolean needsEqualCounts(Release release) {
        return true;
    }

    /** What it does for this call that collsim does not model, if anything. */
    default Optional<String> unmodelled(Release release, Call call) {
        return TypeCoverage.gap(release, call);
    }

    /** The collectives that it calls, in order, if it is what runs. */
    default List<SubCall> subCalls(Release release, Call call) {
        return List.of();
    }

    /** What coll/self does for a communicator of one rank. */
    enum Self implements SelectedAlgorithm {
        COPY;

        @Override
        public String nameIn(Release release) {
            return "copy";
        }
    }
}
