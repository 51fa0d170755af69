package org.collsim.report.call;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.mpi.Call;
import org.collsim.mpi.Layout;
import org.collsim.select.Components.Component;
import org.collsim.select.Explanation;
import org.collsim.select.HanFallback;
import org.collsim.select.Selector;

/** For a call that han gives up because its nodes are uneven: the nearest layouts on which han keeps it. */
final class EvenLayouts {
    private EvenLayouts() {}

    /** Each as options, such as {@code --np 600 --ppn 120 (5 nodes)}: the same ranks on more nodes, and then other rank counts. */
    static List<String> near(Explanation explanation) {
        Call call = explanation.call();
        if (explanation
                .tree()
                .hanFallback()
                .filter(how -> how.reason() == HanFallback.Reason.UNEVEN)
                .isEmpty()) {
            return List.of();
        }
        int ranks = call.commSize();
        int most = call.layout().ranksPerNode();
        int nodes = call.layout().nodes(ranks);
        Selector selector = Selector.of(explanation.configuration());
        return Stream.concat(
                        IntStream.iterate(most, each -> 2 * each > most, each -> each - 1)
                                .filter(each -> ranks % each == 0)
                                .limit(2)
                                .mapToObj(each -> new long[] {ranks / each, each}),
                        Stream.of(
                                new long[] {nodes, ranks / nodes}, new long[] {nodes, most}, new long[] {nodes - 1, most
                                }))
                .filter(shape -> shape[0] > 1
                        && shape[1] > 1
                        && shape[0] * shape[1] <= Integer.MAX_VALUE
                        && selector.select(Call.of(call.collective(), (int) (shape[0] * shape[1]), 1, 1)
                                        .withLayout(new Layout((int) shape[1])))
                                .isBy(Component.HAN))
                .map(shape -> "--np %s --ppn %s (%s nodes)".formatted(shape[0] * shape[1], shape[1], shape[0]))
                .distinct()
                .toList();
    }
}
