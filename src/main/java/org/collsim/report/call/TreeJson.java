package org.collsim.report.call;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.catalogue.Routine;
import org.collsim.io.Json;
import org.collsim.report.CallView;
import org.collsim.report.ChoiceColumns;
import org.collsim.select.Configuration;
import org.collsim.select.Origin;
import org.collsim.select.Prognosis;
import org.collsim.select.Selection;
import org.jspecify.annotations.Nullable;

/** Makes the views of a call and its sub-calls. */
record TreeJson(Configuration configuration) {
    private record TreeView(CallView call, PartView rootFields, Optional<?> ranks, Stream<Record> nested) {}

    private record RankPart(int rank, PartView partFields) {}

    record PartView(
            @Nullable String component,
            @Nullable String selected,
            Map<?, ?> knobFields,
            @Nullable String source,
            Stream<FallbackView> fallbacks,
            @Nullable String executed) {}

    private record FallbackView(String to, String because) {}

    Record tree(Prognosis prognosis) {
        Stream<RankPart> ranks = prognosis.parts().stream().map(part -> new RankPart(part.rank(), part(part)));
        return new TreeView(
                CallView.of(prognosis.call()),
                part(prognosis.root()),
                Json.when(!prognosis.ranksAgree(), ranks),
                prognosis.nested().stream().map(this::tree));
    }

    PartView part(Prognosis.Part part) {
        Selection selection = part.selection();
        return new PartView(
                selection.component().isEmpty() ? null : selection.component(),
                part.selected().map(this::name).orElse(null),
                ChoiceColumns.knobs(configuration.release(), selection),
                selection.decidedBy().map(Origin::kind).orElse(null),
                part.fallbacks().stream().map(next -> new FallbackView(name(next.to()), next.condition())),
                part.executed().map(this::name).orElse(null));
    }

    private String name(Routine routine) {
        return routine.nameIn(configuration.release());
    }
}
