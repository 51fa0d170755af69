package org.collsim.report.call;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.io.text.Json;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Outcome;
import org.collsim.report.CallView;
import org.collsim.report.ChoiceColumns;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.HanFallback.Reason;
import org.collsim.select.Origin;
import org.collsim.select.Selection;
import org.jspecify.annotations.Nullable;

/** Makes the views of a call and its sub-calls. */
record TreeJson(Configuration configuration) {
    private record TreeView(
            CallView call,
            Optional<String> level,
            Optional<Boolean> copiedToHost,
            Optional<String> addedBy,
            PartView rootFields,
            Optional<?> hanFallback,
            Optional<?> failure,
            Optional<?> ranks,
            Stream<Record> nested,
            Optional<?> setup) {}

    private record HandoverView(Reason reason, String why, Optional<?> line) {}

    private record FailureView(Set<Outcome> outcomes, String why) {}

    private record RankPart(int rank, PartView partFields) {}

    record PartView(
            @Nullable String component,
            @Nullable String algorithm,
            @Nullable String selected,
            Map<?, ?> knobFields,
            @Nullable String source,
            Optional<Integer> line,
            Stream<FallbackView> fallbacks,
            @Nullable String executed) {}

    private record FallbackView(String to, String because) {}

    Record tree(CallTree tree) {
        Stream<RankPart> ranks = tree.parts().stream().map(part -> new RankPart(part.rank(), part(part)));
        return new TreeView(
                CallView.of(tree.call()),
                tree.madeAs().map(sub -> sub.on().level()),
                Json.when(tree.call().buffers() == BufferKind.GPU, tree.copiedToHost()),
                tree.madeAs().filter(sub -> sub.extent().isSync()).map(sub -> "sync"),
                part(tree.root()),
                tree.hanFallback()
                        .map(how -> new HandoverView(
                                how.reason(),
                                how.reason().clause(),
                                how.origin().flatMap(origin -> origin.line(configuration)))),
                tree.failure()
                        .filter(failure -> failure.isDirect() && tree.madeAs().isPresent())
                        .map(failure -> new FailureView(failure.outcomes(), failure.why())),
                Json.when(!tree.ranksAgree(), ranks),
                tree.nested().stream().map(this::tree),
                Json.when(!tree.setUp().isEmpty(), tree.setUp().stream().map(this::tree)));
    }

    PartView part(CallTree.Part part) {
        Selection selection = part.selection();
        return new PartView(
                selection.component().isEmpty() ? null : selection.component(),
                name(selection.algorithm()),
                name(part.selected()),
                ChoiceColumns.knobs(configuration.release(), selection),
                selection.decidedBy().map(Origin::kind).orElse(null),
                selection.decidedBy().flatMap(origin -> origin.line(configuration)),
                part.fallbacks().stream()
                        .map(next -> new FallbackView(next.to().nameIn(configuration.release()), next.condition())),
                name(part.executed()));
    }

    @Nullable
    String name(Optional<? extends SelectedAlgorithm> algorithm) {
        return algorithm.map(each -> each.nameIn(configuration.release())).orElse(null);
    }
}
