package org.collsim.batch.table;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.datatype.Datatype;
import org.collsim.datatype.Datatype.Resizing;
import org.collsim.datatype.TypedMessage;
import org.collsim.io.InputException;
import org.collsim.io.files.Tsv;
import org.collsim.io.text.Words;
import org.collsim.mca.Parameters;
import org.collsim.mca.source.ParameterSources;
import org.collsim.release.Release;
import org.collsim.release.trait.TransportTrait;
import org.collsim.report.layer.TransportReport;
import org.collsim.transport.Route;
import org.collsim.transport.Route.Peer;
import org.collsim.transport.Site;
import org.collsim.transport.Transports;
import org.collsim.transport.provider.Answer;
import org.collsim.transport.provider.Hints;
import org.collsim.transport.provider.Listing;
import org.jspecify.annotations.Nullable;

/** The tables of {@code datatype}, {@code transport} and {@code provider}. */
public final class LayerBatches {
    private static final String UNSET = "(unset)";

    private LayerBatches() {}

    /** Adds bounds and a checksum to the columns type and count. */
    public static void datatypes(Resizing resizing, InputStream in, Writer out) throws IOException {
        answer(in, List.of("type", "count"), out, "size\tlb\textent\ttrue_lb\ttrue_extent\tpack_crc32", row -> {
            try {
                TypedMessage message = Datatype.parse(row.getFirst().strip(), resizing)
                        .times(Long.parseLong(row.get(1).strip()));
                Datatype type = message.type();
                return Stream.of(
                        type,
                        message.count(),
                        type.sizeBytes(),
                        type.lbBytes(),
                        type.extentBytes(),
                        type.trueLbBytes(),
                        type.trueExtentBytes(),
                        HexFormat.of().toHexDigits((int) message.patternCrc32()));
            } catch (NumberFormatException e) {
                throw new InputException("count is '" + row.get(1).strip() + "', not a whole number below 2^63");
            }
        });
    }

    /** Answers the columns version and btl, for two ranks on a node of the site that each release is given. */
    public static void transports(ParameterSources sources, Function<Release, Site> site, InputStream in, Writer out)
            throws IOException {
        answer(in, List.of("version", "btl"), out, "outcome\tsame_node\tself", row -> {
            String version = row.getFirst().strip();
            String btl = row.get(1);
            Release release = Release.of(version);
            Parameters common = sources.parameters(release);
            Parameters parameters = btl.strip().equals(UNSET) ? common : common.with("btl", btl);
            Transports chosen = Transports.of(parameters, site.apply(release));
            Function<Peer, String> label =
                    peer -> chosen.route(peer).map(Route::label).orElse("-");
            return Stream.of(
                    version,
                    btl,
                    new TransportReport(chosen).outcome(),
                    label.apply(Peer.SAME_NODE),
                    label.apply(Peer.SELF));
        });
    }

    /** Answers the columns provider, ep_type and caps, which refine the common hints. */
    public static void providers(Listing listing, Hints common, InputStream in, Writer out) throws IOException {
        answer(in, List.of("provider", "ep_type", "caps"), out, "answer", raw -> {
            List<String> row = raw.stream().map(String::strip).toList();
            Hints hints = common.refined(given(row.getFirst()), given(row.get(1)), given(row.get(2)));
            List<String> pairs = listing.query(hints).pairs();
            return Stream.of(
                    row.getFirst(), row.get(1), row.get(2), pairs.isEmpty() ? Answer.NO_DATA : String.join(",", pairs));
        });
    }

    private static @Nullable String given(String field) {
        return field.isEmpty() || field.equals("-") ? null : field;
    }

    private static void answer(
            InputStream in, List<String> columns, Writer out, String added, Function<List<String>, Stream<?>> answer)
            throws IOException {
        Tsv rows = new Tsv("standard input", in, columns);
        out.write(String.join("\t", columns) + "\t" + added + "\n");
        while (rows.next()) {
            List<String> fields =
                    IntStream.range(0, columns.size()).mapToObj(rows::raw).toList();
            try {
                out.write(answer.apply(fields)
                        .map(field -> Words.printable(field.toString()))
                        .collect(joining("\t", "", "\n")));
            } catch (InputException e) {
                throw rows.error("" + e.getMessage());
            }
        }
    }

    public static Resizing resizing(Release release) {
        return release.has(TransportTrait.EXPLICIT_BOUNDS_INHERITED) ? Resizing.INHERITED : Resizing.FORGOTTEN;
    }
}
