package org.collsim.check.search;

import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.COUNT;
import static org.collsim.select.Measure.TYPE_BYTES;

import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.check.Finding.Witness;
import org.collsim.check.search.CheckContext.View;
import org.collsim.check.search.FindingGroups.Wording;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.CallTree;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.Interval;
import org.collsim.select.Region;

/** What the checks of failing calls have in common: the order of their calls, their words and their witnesses. */
final class FailureWords {
    /** With smaller elements, a wrong order may happen to give the right bytes. */
    static final int NON_COMMUTATIVE_TYPE_BYTES = 16;

    private static final int BYTES_BITS = 31;
    private static final int MOST_LETTERS = 32;

    private FailureWords() {}

    /** The call of a region that is easiest to try for real. */
    static Call plainest(Region region) {
        boolean ordered = !region.interval(COMMUTATIVE).contains(1);
        Call call = region.atLeast(TYPE_BYTES, ordered ? NON_COMMUTATIVE_TYPE_BYTES : 1)
                .smallestCall()
                .or(region::smallestCall)
                .orElseThrow();
        // The blocks' displacements have to fit in an int.
        Interval counts = Interval.upTo(Integer.MAX_VALUE / call.commSize());
        return call.collective().takesCounts() && !counts.contains(call.count())
                ? region.narrow(COUNT, counts).smallestCall().orElse(call)
                : call;
    }

    /** Orders calls: those whose failure a real run is sure to show first, then by ranks, then by bytes. */
    static long size(Call call) {
        long bytes = Math.min(Integer.MAX_VALUE, call.blockBytes());
        boolean shows = call.commutative() || call.typeBytes() >= NON_COMMUTATIVE_TYPE_BYTES;
        return (shows && (bytes > 0 || call.collective() == BARRIER) ? 0 : 1L << 62)
                + ((long) Math.min(call.commSize(), 1 << 28) << BYTES_BITS)
                + bytes;
    }

    /** The same; but through han, a call that meets the failure directly and with a sure outcome comes first. */
    static long size(Call call, CallFailure failure) {
        boolean roundabout = failure.path().size() > 1 || failure.outcomes().size() > 1;
        return size(call) + (roundabout && passesHan(failure) ? 1L << 60 : 0);
    }

    /** Such as {@code allgather of 16 B on 3 ranks aborts with MPI_ERR_ARG}. */
    static String failure(Call call, Set<Outcome> outcomes) {
        return call(call) + " "
                + (outcomes.size() > 3
                        ? "fails in one of several ways"
                        : Words.list(outcomes.stream().map(FailureWords::verb).toList(), "or"));
    }

    static String call(Call call) {
        String size = call.blockBytes() > 0
                ? Sizes.format(call.blockBytes())
                : Words.count(call.significant(call.root()).recvCount(), "element") + " of size 0";
        return (call.commutative() ? "" : "a non-commutative ") + call.name()
                + (call.collective() == BARRIER ? "" : call.hasEvenBlocks() ? " of " + size : " of uneven counts")
                + " on " + call.commSize() + " ranks" + nodes(call);
    }

    /** Such as {@code (nodes aabb, root 2)} after a space; nothing on one node. */
    private static String nodes(Call call) {
        int size = call.commSize();
        if (!call.spansNodes()) {
            return "";
        }
        return " ("
                + call.layout()
                        .letters(size)
                        .filter(letters -> size <= MOST_LETTERS)
                        .map(letters -> "nodes " + letters)
                        .orElseGet(() -> Words.count(call.layout().nodes(size), "node"))
                + (call.root() == 0 ? "" : ", root " + call.root()) + ")";
    }

    /** The call with its layout. One that the user did not give is spelt out, since it is meant for this call alone. */
    static Call placed(View view, Call call) {
        Call placed = call.placed(view.layout());
        return view.drawn
                        && !view.layout().isCreated()
                        && call.layout().listedRanks().isEmpty()
                ? placed.layout()
                        .letters(call.commSize())
                        .map(Layout::parse)
                        .map(call::withLayout)
                        .orElse(placed)
                : placed;
    }

    /** The finding of a call whose tree has failure. */
    static Wording wording(View view, Call failing, String remedy) {
        return wording(view, failing, Optional.empty(), remedy);
    }

    /** @param ofRegion stands in if the example of a failing region is too large to be modelled */
    static Wording wording(View view, Call failing, Optional<CallFailure> ofRegion, String remedy) {
        Call call = placed(view, failing);
        CallTree tree = CallTree.of(view.selector, call);
        CallFailure failure = tree.failure().or(() -> ofRegion).orElseThrow();
        Release release = view.selector.release();
        String algorithm = tree.root().running().orElse(null) instanceof HanChoice han
                ? " in han's " + han.nameIn(release)
                : tree.root()
                        .executed()
                        .filter(choice -> !choice.algorithm().isTwoProc())
                        .map(choice -> " in " + choice.nameIn(release))
                        .orElse("");
        String where = failure.isDirect()
                ? algorithm + ": " + failure.why()
                : passesHan(failure)
                        ? ": " + failure.account()
                        : " too, in the " + failure.collective() + " that its algorithm calls";
        String kind = call.rootArguments().inPlace()
                ? "with MPI_IN_PLACE, "
                : call.isUniform() ? "" : "if the ranks' arguments differ, ";
        return new Wording(
                view.proviso() + kind + failure(call, failure.outcomes()) + where, remedy, witness(view, tree));
    }

    static boolean passesHan(CallFailure failure) {
        return failure.path().stream().anyMatch(sub -> !sub.isOnAllRanks() || sub.extent() == Extent.SET_UP);
    }

    /** The call as a witness, if it fails with the configuration as it is. */
    static Optional<Witness> witness(View view, CallTree tree) {
        return view.real ? Witness.of(view.selector, tree) : Optional.empty();
    }

    private static String verb(Outcome outcome) {
        return switch (outcome) {
            case OK -> "works";
            case WRONG -> "gives a wrong result";
            case HANG -> "hangs";
            case CRASH -> "crashes";
            default -> "aborts with " + outcome;
        };
    }
}
