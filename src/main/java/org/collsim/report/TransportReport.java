package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.collsim.io.Json;
import org.collsim.io.Words;
import org.collsim.transport.Btl;
import org.collsim.transport.InitFailure;
import org.collsim.transport.Limits;
import org.collsim.transport.Peer;
import org.collsim.transport.Route;
import org.collsim.transport.Transports;

/**
 * The transport to each kind of peer, and why the others lost.
 *
 * @param transports what was chosen
 */
public record TransportReport(Transports transports) {

    public void writeText(Writer out) throws IOException {
        out.write("Open MPI " + transports.release() + " ("
                + transports.release().evidence() + "), pml " + transports.pml() + "\n");
        if (!transports.routes().isEmpty()) {
            writeRoutes(out);
        }
        InitFailure failure = transports.failure().orElse(null);
        List<String> notes = transports.notes();
        if (failure != null || !notes.isEmpty()) {
            out.write("\n");
        }
        if (failure != null) {
            String when = failure.onlyWithSharedNode() ? " if two ranks share a node: " : ": ";
            out.write(
                    "error: MPI_Init stops" + when + Words.printable(failure.cause()) + " [" + failure.kind() + "]\n");
            out.write("  help: " + failure.remedy() + "\n");
        }
        for (String note : notes) {
            out.write("note: " + Words.printable(note) + "\n");
        }
    }

    private void writeRoutes(Writer out) throws IOException {
        TextTable chosen = new TextTable("peer", "transport", "eager limit", "largest eager payload");
        TextTable lost = new TextTable("peer", "not used", "because it");
        boolean anyLost = false;
        for (Route route : transports.routes()) {
            Optional<Limits> limits = route.limits().filter(known -> known.eagerPayloadBytes() >= 0);
            if (limits.isPresent()) {
                chosen.add(
                        route.peer(),
                        route.label(),
                        limits.get().eagerLimitBytes(),
                        limits.get().eagerPayloadBytes());
            } else {
                boolean byDevice = route.limits().isEmpty() && !route.carriers().isEmpty();
                chosen.add(route.peer(), route.label(), byDevice ? "set by the device" : "-", "-");
            }
            for (Route.Loser loser : route.losers()) {
                lost.add(route.peer(), loser.name(), loser.reason());
                anyLost = true;
            }
        }
        out.write("\n" + chosen + (anyLost ? "\n" + lost : ""));
    }

    public void writeJson(Writer out) throws IOException {
        Json.write(out, json -> {
            json.writeStartObject();
            json.writeStringField("ompi", transports.release().toString());
            json.writeStringField("pml", transports.pml());
            json.writeStringField("outcome", outcome());
            InitFailure failure = transports.failure().orElse(null);
            if (failure != null) {
                json.writeStringField("cause", failure.cause());
                json.writeStringField("remedy", failure.remedy());
            }
            for (Route route : transports.routes()) {
                writeRoute(json, route);
            }
            Json.strings(json, "notes", transports.notes());
            json.writeEndObject();
        });
    }

    private void writeRoute(JsonGenerator json, Route route) throws IOException {
        json.writeObjectFieldStart(route.peer().name().toLowerCase(Locale.ROOT));
        Json.strings(
                json, "transports", route.carriers().stream().map(Btl::name).toList());
        if (transports.eagerPayloadBytes(route.peer()).isPresent()) {
            Limits limits = route.limits().orElseThrow();
            json.writeNumberField("eager_limit", limits.eagerLimitBytes());
            json.writeNumberField("eager_payload", limits.eagerPayloadBytes());
        }
        json.writeObjectFieldStart("not_used");
        for (Route.Loser loser : route.losers()) {
            json.writeStringField(loser.name(), loser.reason());
        }
        json.writeEndObject();
        json.writeEndObject();
    }

    /** The columns of {@link #batchRow}. */
    public static String batchHeader() {
        return "version\tbtl\toutcome\tsame_node\tself\n";
    }

    /** One line of a batch, which repeats its input as it was written. */
    public String batchRow(String version, String btl) {
        return version + "\t" + Words.printable(btl) + "\t" + outcome() + "\t" + label(Peer.SAME_NODE) + "\t"
                + label(Peer.SELF) + "\n";
    }

    private String outcome() {
        return transports.failure().map(failure -> failure.kind().toString()).orElse("ok");
    }

    private String label(Peer peer) {
        return transports.route(peer).map(Route::label).orElse("-");
    }
}
