package org.collsim.report;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.check.map.DecisionMap;
import org.collsim.io.text.Json;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.report.RegionView.Bounds;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;

/** Decision maps as JSON. */
final class MapJson {
    private record Maps(Record configurationFields, Stream<MapView> maps) {}

    private record MapView(Collective collective, String size, long typeSize, Stream<RowView> rows) {}

    private record RowView(
            Bounds ranks, boolean sample, Optional<Bounds> nodes, Optional<?> fillFields, Stream<SpanView> spans) {}

    /** A reader that knows nothing of fills is still right about {@code ranks}, which then names the first alone. */
    private record FillView(String fill, Bounds fillRanks) {}

    private record SubCallView(String name, Record selectionFields) {}

    private record SpanView(
            Bounds bytes,
            Record selectionFields,
            Optional<?> failure,
            Optional<?> ifNonCommutative,
            Optional<?> nested) {}

    private MapJson() {}

    static Record of(Configuration configuration, List<DecisionMap> maps) {
        Stream<MapView> views = maps.stream()
                .map(map -> new MapView(
                        map.collective(),
                        Words.lowerCase(map.axis().measure()),
                        map.axis().typeBytes(),
                        map.rows().stream().map(row -> view(configuration.release(), row))));
        return new Maps(SelectionWords.view(configuration), views);
    }

    private static RowView view(Release release, DecisionMap.Row row) {
        Stream<SpanView> spans = row.spans().stream().map(span -> view(release, span));
        boolean filled = row.fill() != DecisionMap.Fill.ANY;
        Interval exact = filled ? Interval.of(row.ranks().min()) : row.ranks();
        return new RowView(
                Bounds.ofRanks(exact),
                row.sample() || !exact.equals(row.ranks()),
                Json.when(row.layout().isKnown(), Bounds.ofRanks(row.nodes())),
                Json.when(filled, new FillView(Words.lowerCase(row.fill()), Bounds.ofRanks(row.ranks()))),
                spans);
    }

    private static SpanView view(Release release, DecisionMap.Span span) {
        Record selection = SelectionWords.view(release, span);
        return new SpanView(
                Bounds.of(span.bytes()),
                selection,
                span.failure(),
                span.risk(),
                Json.unlessEmpty(span.subCalls().stream()
                        .map(sub -> new SubCallView(sub.name(), SelectionWords.view(release, sub)))
                        .toList()));
    }
}
