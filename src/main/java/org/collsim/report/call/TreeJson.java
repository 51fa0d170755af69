package org.collsim.report.call;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.catalogue.Routine;
import org.collsim.io.Json;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Outcome;
import org.collsim.report.CallView;
import org.collsim.report.ChoiceColumns;
import org.collsim.select.Configuration;
import org.collsim.select.Handover;
import org.collsim.select.Origin;
import org.collsim.select.Prognosis;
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
            Optional<?> handover,
            Optional<?> failure,
            Optional<?> ranks,
            Stream<Record> nested,
            Optional<?> setup) {}

    private record HandoverView(Handover.Reason reason, String why, Optional<?> line) {}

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

    Record tree(Prognosis prognosis) {
        Stream<RankPart> ranks = prognosis.parts().stream().map(part -> new RankPart(part.rank(), part(part)));
        return new TreeView(
                CallView.of(prognosis.call()),
                prognosis.madeAs().map(sub -> sub.on().level()),
                Json.when(prognosis.call().buffers() == BufferKind.GPU, prognosis.copiedToHost()),
                prognosis.madeAs().filter(sub -> sub.extent().isSync()).map(sub -> "sync"),
                part(prognosis.root()),
                prognosis
                        .handover()
                        .map(how -> new HandoverView(
                                how.reason(),
                                how.reason().clause(),
                                how.origin().flatMap(origin -> origin.line(configuration)))),
                prognosis
                        .trouble()
                        .filter(trouble ->
                                trouble.path().isEmpty() && prognosis.madeAs().isPresent())
                        .map(trouble -> new FailureView(trouble.outcomes(), trouble.why())),
                Json.when(!prognosis.ranksAgree(), ranks),
                prognosis.nested().stream().map(this::tree),
                Json.when(
                        !prognosis.setUp().isEmpty(), prognosis.setUp().stream().map(this::tree)));
    }

    PartView part(Prognosis.Part part) {
        Selection selection = part.selection();
        return new PartView(
                selection.component().isEmpty() ? null : selection.component(),
                selection.routine().map(this::name).orElse(null),
                part.selected().map(this::name).orElse(null),
                ChoiceColumns.knobs(configuration.release(), selection),
                selection.decidedBy().map(Origin::kind).orElse(null),
                selection.decidedBy().flatMap(origin -> origin.line(configuration)),
                part.fallbacks().stream().map(next -> new FallbackView(name(next.to()), next.condition())),
                part.executed().map(this::name).orElse(null));
    }

    private String name(Routine routine) {
        return routine.nameIn(configuration.release());
    }
}
