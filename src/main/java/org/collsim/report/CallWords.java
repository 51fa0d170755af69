package org.collsim.report;

import static java.util.stream.Collectors.joining;
import static org.collsim.mpi.Collective.BARRIER;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.collsim.catalogue.SubCall;
import org.collsim.catalogue.SubCall.Extent;
import org.collsim.datatype.TypeShape;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.select.HanFallback;

/** A call in words, and as options. */
public final class CallWords {
    private CallWords() {}

    /** Such as {@code allreduce on 6 ranks, 2048 x 4 B = 8 KiB}. */
    public static String describe(Call call) {
        Collective collective = call.collective();
        Arguments data = data(call);
        String size = "";
        if (!call.hasEvenBlocks()) {
            size = ", uneven counts of " + Sizes.format(data.recvTypeBytes()) + " elements";
        } else if (collective != BARRIER) {
            size = ", " + data.recvCount() + " x " + Sizes.format(data.recvTypeBytes())
                    + (data.recvCount() == 1 ? "" : " = " + Sizes.format(data.recvBytes()))
                    + (collective.hasBlockPerRank() ? " per rank" : "");
        }
        return call.name() + " on " + Words.count(call.commSize(), "rank") + size
                + (collective.isRooted() && call.root() != 0 ? ", root " + call.root() : "")
                + (collective.isReduction() && !call.commutative() ? ", non-commutative" : "")
                + (call.rootArguments().inPlace() ? ", in place" : "");
    }

    /** Such as {@code 8 nodes of 64 ranks}. */
    public static String nodes(Call call) {
        Layout layout = call.layout();
        int size = call.commSize();
        return Words.count(layout.nodes(size), "node") + " of " + (layout.isEven(size) ? "" : "up to ")
                + Words.count(
                        layout.isListed()
                                ? layout.ranksPerNode()
                                : layout.low(0, size).size(),
                        "rank")
                + (layout.isConsecutive(size) ? "" : ", not consecutive");
    }

    /** Such as {@code ireduce across 8 nodes, 64 KiB}; just the name for one that tuned or basic makes. */
    public static String describe(SubCall sub) {
        Call call = sub.call();
        String ranks = Words.count(call.commSize(), "rank");
        if (sub.isOnAllRanks() && sub.extent() != Extent.SET_UP) {
            return call.name() + (sub.extent() == Extent.RETRY ? " again" : "");
        }
        return call.name()
                + (sub.isAcrossNodes()
                        ? " across " + Words.count(call.commSize(), "node")
                        : sub.isWithinNode() ? " within a node of " + ranks : " on all " + ranks)
                + (call.collective() == BARRIER ? "" : ", " + Sizes.format(call.blockBytes()))
                + (call.collective().hasBlockPerRank() ? " per rank" : "")
                + (sub.extent() == Extent.LAST_SEGMENT ? " (the last segment)" : "");
    }

    /** Why han passes a call on, and for how long. */
    public static String describe(HanFallback how, Configuration configuration) {
        return "passes it on, because " + how.reason().clause()
                + how.origin()
                        .filter(any -> how.isBySetting())
                        .map(origin -> ", " + origin.describe(configuration))
                        .orElse("")
                + (how.isForAll()
                        ? "; it leaves this communicator for good"
                        : how.followsSetUp() ? "; so it does with every later call of this collective" : "");
    }

    /** The options that give this call. */
    public static String options(Call call) {
        Arguments data = data(call);
        List<String> words = new ArrayList<>(List.of("--collective " + call.name(), "--np " + call.commSize()));
        if (call.collective() != BARRIER) {
            words.add(
                    call.hasEvenBlocks()
                            ? "--count " + data.recvCount()
                            : "--counts "
                                    + call.counts().stream()
                                            .map(String::valueOf)
                                            .collect(joining(",")));
            words.add(
                    data.recvShape().equals(TypeShape.CONTIGUOUS)
                            ? "--type-size " + data.recvTypeBytes()
                            : "--type " + Words.shellQuote(data.recvShape().toString()));
        }
        if (call.root() != 0) {
            words.add("--root " + call.root());
        }
        if (!call.commutative()) {
            words.add("--non-commutative");
        }
        if (call.buffers() == BufferKind.GPU) {
            words.add("--buffers gpu");
        }
        if (!call.common().equals(data)) {
            boolean rootIsPlain = call.rootArguments().equals(data);
            words.add(rankOption(rootIsPlain ? "others" : "all", changes(call.collective(), data, call.common())));
        }
        new TreeMap<>(call.byRank()).forEach((rank, own) -> {
            if (rank != call.root() || !own.equals(data)) {
                words.add(rankOption("" + rank, changes(call.collective(), call.common(), own)));
            }
        });
        return String.join(" ", words);
    }

    private static String rankOption(String who, String changes) {
        return "--rank " + (changes.contains("(") ? Words.shellQuote(who + ":" + changes) : who + ":" + changes);
    }

    /** The count and type of the side that matters on the root. */
    static Arguments data(Call call) {
        Arguments root = call.rootArguments();
        return call.collective().scatters() ? root.ofSendType(root.sendCount()) : root.ofRecvType(root.recvCount());
    }

    private static String changes(Collective collective, Arguments before, Arguments after) {
        List<String> keys = new ArrayList<>();
        Arguments base = before;
        if (after.inPlace() && !before.inPlace()) {
            keys.add("in-place");
            base = before.inPlaceFor(collective);
        }
        boolean twoSides = collective.hasTwoSides();
        Arguments sent = after.ofSendType(after.sendCount());
        if (twoSides && !sent.equals(base.ofSendType(base.sendCount()))) {
            keys.add(side("send-", sent));
        }
        Arguments received = after.ofRecvType(after.recvCount());
        if (!received.equals(base.ofRecvType(base.recvCount()))) {
            keys.add(side(twoSides ? "recv-" : "", received));
        }
        return String.join(",", keys);
    }

    private static String side(String prefix, Arguments side) {
        long typeBytes = side.recvTypeBytes();
        return prefix + "count=" + side.recvCount() + "," + prefix
                + (side.recvShape().equals(TypeShape.CONTIGUOUS)
                        ? "type-size=" + (typeBytes == Arguments.NULL_POINTER ? "null" : Long.toString(typeBytes))
                        : "type=" + side.recvShape());
    }
}
