package org.collsim.report.layer;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.io.text.Json;
import org.collsim.io.text.Words;
import org.collsim.report.Report;
import org.collsim.report.TextPage;
import org.collsim.report.TextTable;
import org.collsim.transport.Btl;
import org.collsim.transport.Btl.Limits;
import org.collsim.transport.Route;
import org.collsim.transport.Transports;
import org.collsim.transport.Transports.InitFailure;

/**
 * The transport to each kind of peer, and why the others lost.
 *
 * @param transports what was chosen
 */
public record TransportReport(Transports transports) implements Report {

    @Override
    public String verdict() {
        return transports.failure().isPresent()
                ? "The job does not start: MPI_Init stops"
                        + (transports.failure().get().onlyWithSharedNode() ? " if two ranks share a node." : ".")
                : transports.routes().isEmpty()
                        ? "Messages go through pml " + transports.pml() + ", which chooses its own transports."
                        : "Messages go over "
                                + Words.list(
                                        transports.routes().stream()
                                                .map(Route::label)
                                                .distinct()
                                                .toList(),
                                        "and") + ".";
    }

    @Override
    public void details(TextPage out) {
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
            out.line("error: MPI_Init stops" + when + failure.cause() + " [" + failure.kind() + "]");
            out.hanging("  help: ", failure.remedy());
        }
        notes.forEach(out::note);
    }

    private void writeRoutes(TextPage out) {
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

    @Override
    public Record view() {
        record StopView(String cause, String remedy) {}
        record TransportsView(
                String ompi,
                String pml,
                String outcome,
                Optional<?> stopFields,
                Map<?, ?> routeFields,
                List<?> notes) {}
        Optional<?> stop = transports.failure().map(failure -> new StopView(failure.cause(), failure.remedy()));
        Map<?, ?> routes = Json.object(transports.routes(), route -> Words.lowerCase(route.peer()), this::view);
        String release = transports.release().toString();
        return new TransportsView(release, transports.pml(), outcome(), stop, routes, transports.notes());
    }

    private Record view(Route route) {
        record EagerView(long eagerLimit, long eagerPayload) {}
        record RouteView(Stream<String> transports, Optional<EagerView> eagerFields, Map<?, ?> notUsed) {}
        Optional<EagerView> eager = route.limits()
                .filter(known -> transports.eagerPayloadBytes(route.peer()).isPresent())
                .map(known -> new EagerView(known.eagerLimitBytes(), known.eagerPayloadBytes()));
        Map<?, ?> losers = Json.object(route.losers(), Route.Loser::name, Route.Loser::reason);
        return new RouteView(route.carriers().stream().map(Btl::name), eager, losers);
    }

    /** {@code ok}, or how {@code MPI_Init} stops. */
    public String outcome() {
        return transports.failure().map(failure -> failure.kind().toString()).orElse("ok");
    }
}
