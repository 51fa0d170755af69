package org.collsim.catalogue;

import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.release.Release;
import org.collsim.release.trait.MessageTrait;

/** The arithmetic by which algorithms turn a segment size into elements. Fallbacks and algorithms both rest on it. */
public final class Segmenting {
    private Segmenting() {}

    /** The segment size in whole elements, to the nearest; all elements if it is below one or covers them all. */
    public static int elementsPerSegment(Choice choice, int count, long typeBytes) {
        return elementsPerSegment(choice.value(Knob.SEGMENT_SIZE), count, typeBytes);
    }

    public static int elementsPerSegment(long segmentBytes, int count, long typeBytes) {
        if (segmentBytes < typeBytes || segmentBytes >= typeBytes * count) {
            return count;
        }
        return (int) (segmentBytes / typeBytes) + (segmentBytes % typeBytes > typeBytes / 2 ? 1 : 0);
    }

    /** The first of the two messages in which gather's linear_sync moves a block. */
    public static long firstSegmentBytes(Choice choice, int count, long typeBytes) {
        return typeBytes <= 0 ? 0 : elementsPerSegment(choice, count, typeBytes) * typeBytes;
    }

    /** Positive if a sender's first segment is longer than the root's, else negative if one is shorter, else 0. */
    static int gatherMismatch(Choice choice, Call call) {
        Arguments root = call.rootArguments();
        long postedBytes = firstSegmentBytes(choice, root.recvCount(), root.recvTypeBytes());
        int mismatch = 0;
        for (int rank : call.distinctRanks()) {
            Arguments own = call.arguments(rank);
            long sentBytes = firstSegmentBytes(choice, own.sendCount(), own.sendTypeBytes());
            if (rank != call.root() && sentBytes != postedBytes && mismatch <= 0) {
                mismatch = Long.compare(sentBytes, postedBytes);
            }
        }
        return mismatch;
    }

    /** The elements that one phase of the segmented ring covers, wrapped to 32 bits where Open MPI wraps it. */
    static long elementsPerPhase(Release release, Choice choice, int commSize, Arguments arguments) {
        long product = (long) commSize * elementsPerSegment(choice, arguments.recvCount(), arguments.recvTypeBytes());
        return release.has(MessageTrait.RING_PRODUCT_IS_WIDE) ? product : (int) product;
    }

    /** How often the segmented ring goes round to reduce. Only a wrapped product gives less than 1. */
    public static int ringPhases(Release release, Choice choice, int commSize, Arguments arguments) {
        long perPhase = elementsPerPhase(release, choice, commSize, arguments);
        if (perPhase == 0) {
            return 0;
        }
        long rest = arguments.recvCount() % perPhase;
        return (int) (arguments.recvCount() / perPhase) + (rest >= commSize && rest > perPhase / 2 ? 1 : 0);
    }
}
