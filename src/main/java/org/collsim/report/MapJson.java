package org.collsim.report;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.check.map.DecisionMap;
import org.collsim.io.Json;
import org.collsim.io.Words;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.report.RegionView.Bounds;
import org.collsim.select.Configuration;

/** Decision maps as JSON. */
public final class MapJson {
    private record Maps(Record configurationFields, Stream<MapView> maps) {}

    private record MapView(Collective collective, String size, long typeSize, Stream<RowView> rows) {}

    private record RowView(Bounds ranks, boolean sample, Stream<SpanView> spans) {}

    private record SpanView(Bounds bytes, Record selectionFields, Optional<?> failure, Optional<?> ifNonCommutative) {}

    private MapJson() {}

    public static void write(Writer out, Configuration configuration, List<DecisionMap> maps) throws IOException {
        Stream<MapView> views = maps.stream().map(map -> view(configuration.release(), map));
        Json.write(out, new Maps(SelectionWords.view(configuration), views));
    }

    private static MapView view(Release release, DecisionMap map) {
        Stream<RowView> rows = map.rows().stream().map(row -> view(release, row));
        return new MapView(
                map.collective(),
                Words.lowerCase(map.axis().measure()),
                map.axis().typeBytes(),
                rows);
    }

    private static RowView view(Release release, DecisionMap.Row row) {
        Stream<SpanView> spans = row.spans().stream().map(span -> view(release, span));
        return new RowView(Bounds.ofRanks(row.ranks()), row.sample(), spans);
    }

    private static SpanView view(Release release, DecisionMap.Span span) {
        Record selection = SelectionWords.view(release, span.selection(), span.source());
        return new SpanView(Bounds.of(span.bytes()), selection, span.failure(), span.risk());
    }
}
