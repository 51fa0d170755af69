package org.collsim.transport;

import static org.collsim.release.trait.TransportTrait.CRASHES_WITHOUT_BTL;
import static org.collsim.release.trait.TransportTrait.SM_REMOVED;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mca.Parameters;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.transport.Btl.Limits;
import org.collsim.transport.Route.Peer;
import org.collsim.transport.Transports.InitFailure.InitCause;

/**
 * Which transport carries point-to-point messages to each kind of peer, given the {@code btl} and {@code pml}
 * parameters, and whether {@code MPI_Init} gets that far.
 */
public final class Transports {
    private final Release release;
    private final Site site;
    private final List<Btl> btls;
    private final Request request;
    private final Set<String> built;
    private final Pmls pmls;
    private final Map<Peer, Route> routes = new EnumMap<>(Peer.class);
    private final Optional<InitFailure> failure;

    private Transports(Parameters parameters, Site site) {
        release = parameters.release();
        this.site = site;
        btls = new Btls(parameters).all;
        request = Request.of("btl", parameters);
        built = (site.built().isPresent()
                        ? site
                        : parameters.built("btl").map(site::withBuilt).orElse(site))
                .built(release, request.included());
        pmls = Pmls.of(parameters);
        Optional<InitFailure> early = pmls.failure().or(this::listFailure);
        if (early.isEmpty() && pmls.ob1Allowed()) {
            for (Peer peer : Peer.values()) {
                routes.put(peer, choose(peer));
            }
            early = unreachable().or(this::eagerLimitFailure);
        }
        failure = early;
    }

    /** The transports on {@link Site#ASSUMED}. */
    public static Transports of(Parameters parameters) {
        return of(parameters, Site.ASSUMED);
    }

    /** The transports on a site; throws {@link InputException} if it names a device that the release cannot use. */
    public static Transports of(Parameters parameters, Site site) {
        Transports transports = new Transports(parameters, site);
        site.devices().orElse(Set.of()).forEach(transports::btl);
        return transports;
    }

    public Release release() {
        return release;
    }

    /** The pml that is taken to run: {@code ob1}, or else what the {@code pml} list leaves. */
    public String pml() {
        return pmls.label();
    }

    /** Whether the job stops only for want of a btl, which pml ucx or cm does not need where it finds its network. */
    public boolean mayBeSparedByAnotherPml() {
        return failure.isPresent()
                && failure.get().kind() == InitCause.UNREACHABLE
                && !pmls.rivals().isEmpty();
    }

    /** Why {@code MPI_Init} stops, if it does. */
    public Optional<InitFailure> failure() {
        return failure;
    }

    /** Empty if no transport is ever chosen: a list is refused, or the pml is not ob1. */
    public Optional<Route> route(Peer peer) {
        return Optional.ofNullable(routes.get(peer));
    }

    /** The routes to self, the same node and other nodes; empty when {@link #route} is. */
    public List<Route> routes() {
        return List.copyOf(routes.values());
    }

    /** The transports with known limits that carry messages to other ranks, on the same node or not. */
    public List<Btl> carriersToOthers() {
        return btls.stream()
                .filter(btl -> btl.limits().isPresent())
                .filter(btl -> carriers(Peer.SAME_NODE).contains(btl)
                        || carriers(Peer.OTHER_NODE).contains(btl))
                .toList();
    }

    /** The largest message sent without waiting for its receive; empty if no transport with known limits carries it. */
    public OptionalLong eagerPayloadBytes(Peer peer) {
        return route(peer).flatMap(Route::limits).stream()
                .mapToLong(Limits::eagerPayloadBytes)
                .filter(bytes -> bytes >= 0)
                .findAny();
    }

    /** A transport of this release by name, chosen or not; throws {@link InputException} if there is none. */
    public Btl btl(String name) {
        return find(name)
                .orElseThrow(() -> new InputException("Open MPI " + release + " has no transport " + name + "; it has "
                        + Words.list(names(), "and")));
    }

    /** What the answer assumes, and what else could change it. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>(pmls.notes());
        if (routes.isEmpty()) {
            return notes;
        }
        for (Btl btl : btls) {
            boolean carries =
                    routes.values().stream().anyMatch(route -> route.carriers().contains(btl));
            if (carries && btl.needsDevice() && site.devices().isEmpty()) {
                notes.add("the list names " + btl.name() + ", so it is assumed to be built and to find its device");
            } else if (carries && btl.name().equals("smcuda") && site.built().isEmpty()) {
                notes.add("smcuda is assumed to be built, which is so only with CUDA support");
            } else if (btl.reach().isEmpty() && request.list().requests(btl.name())) {
                notes.add(
                        btl.name() + " serves only one-sided operations, unless btl_" + btl.name() + "_mode is 1 or 2");
            }
        }
        if (failure.isEmpty() && carriers(Peer.OTHER_NODE).isEmpty()) {
            notes.add("nothing reaches other nodes: a job that spans nodes aborts at its first message between them");
        }
        if (request.list().excludes() && request.list().names().contains("sm") && release.has(SM_REMOVED)) {
            notes.add("excluding sm does nothing in Open MPI " + release.line() + "; shared memory is called vader");
        }
        return notes;
    }

    private Optional<Btl> find(String name) {
        String component = Btls.canonical(release, name);
        return btls.stream().filter(btl -> btl.name().equals(component)).findFirst();
    }

    private List<String> names() {
        return btls.stream().map(Btl::name).toList();
    }

    private List<Btl> carriers(Peer peer) {
        return route(peer).map(Route::carriers).orElse(List.of());
    }

    private Route choose(Peer peer) {
        List<Btl> candidates = btls.stream()
                .filter(btl -> built.contains(btl.name()) && btl.reach().contains(peer))
                .toList();
        List<Btl> running =
                candidates.stream().filter(btl -> whyOff(btl).isEmpty()).toList();
        long highest = running.stream().mapToLong(Btl::exclusivity).max().orElse(0);
        List<Btl> carriers =
                running.stream().filter(btl -> btl.exclusivity() == highest).toList();
        return new Route(
                peer,
                carriers,
                candidates.stream()
                        .filter(btl -> !carriers.contains(btl))
                        .map(btl -> new Route.Loser(
                                btl.name(),
                                whyOff(btl).orElse("has exclusivity " + btl.exclusivity() + ", below " + highest)))
                        .toList());
    }

    /** Why a built transport does not start. */
    private Optional<String> whyOff(Btl btl) {
        boolean named = request.list().names().stream()
                .anyMatch(name -> Btls.canonical(release, name).equals(btl.name()));
        if (!request.list().names().isEmpty() && named == request.list().excludes()) {
            return Optional.of((named ? "is excluded by " : "is not in ") + request);
        }
        if (!btl.needsDevice()
                || site.devices().map(present -> present.contains(btl.name())).orElse(named)) {
            return Optional.empty();
        }
        return Optional.of(site.devices().isPresent() ? "has no device" : "is assumed to have no device");
    }

    private Optional<InitFailure> listFailure() {
        boolean smRemoved = release.has(SM_REMOVED);
        for (String name : request.included()) {
            boolean exists =
                    find(name).filter(btl -> built.contains(btl.name())).isPresent();
            if (!exists && !(smRemoved && name.equals("sm"))) {
                return Optional.of(request.notFound(name, release, names()));
            }
        }
        if (smRemoved && request.included().contains("sm")) {
            String cause = request + " includes sm, which Open MPI " + release.line() + " refuses";
            return Optional.of(new InitFailure(InitCause.SM_REMOVED, "btl", cause, "write vader instead of sm"));
        }
        return request.badNegation();
    }

    private Optional<InitFailure> unreachable() {
        boolean noSelf = carriers(Peer.SELF).isEmpty();
        boolean noNeighbour = carriers(Peer.SAME_NODE).isEmpty();
        if (!noSelf && !noNeighbour) {
            return Optional.empty();
        }
        // The transport to add, and the messages that need it.
        Map<String, String> missing = new LinkedHashMap<>();
        if (noSelf) {
            missing.put("self", "from a rank to itself");
        }
        if (noNeighbour) {
            missing.put(Btls.sharedMemory(release), "between ranks on one node");
        }
        boolean crashes = noSelf && noNeighbour && release.has(CRASHES_WITHOUT_BTL);
        String cause = request + " leaves pml ob1 no transport " + Words.list(missing.values(), "or")
                + (crashes ? ", and the job dies of a segmentation fault" : "");
        String remedy = request.included().isEmpty()
                ? "do not exclude " + Words.list(missing.keySet(), "or")
                : "add " + Words.list(missing.keySet(), "and") + " to the list";
        return Optional.of(new InitFailure(InitCause.UNREACHABLE, "btl", cause, remedy, !noSelf));
    }

    /** ob1 checks every transport that started, whether or not it was chosen. */
    private Optional<InitFailure> eagerLimitFailure() {
        for (Btl btl : btls) {
            Limits limits = btl.limits().orElse(null);
            if (limits != null
                    && limits.eagerPayloadBytes() < 0
                    && built.contains(btl.name())
                    && whyOff(btl).isEmpty()) {
                String parameter = "btl_" + btl.name() + "_eager_limit";
                return Optional.of(new InitFailure(
                        InitCause.EAGER_LIMIT_TOO_SMALL,
                        parameter,
                        parameter + " is " + limits.eagerLimitBytes() + ", too small for ob1's header",
                        "set it to at least " + limits.headerBytes()));
            }
        }
        return Optional.empty();
    }

    /**
     * Why {@code MPI_Init} stops.
     *
     * @param kind the way it fails
     * @param parameter the MCA parameter to change
     * @param cause what is wrong, in a sentence
     * @param remedy what to do about it
     * @param onlyWithSharedNode whether a job with one rank on each node is spared
     */
    public record InitFailure(
            InitCause kind, String parameter, String cause, String remedy, boolean onlyWithSharedNode) {
        /** The ways in which transport settings stop a job. */
        public enum InitCause {
            /** A {@code ^} stands elsewhere than at the start of a list. */
            BAD_NEGATION,
            /** A list includes a component that the install lacks. */
            NOT_FOUND,
            /** The list includes sm in a release that has only vader. */
            SM_REMOVED,
            /** No transport reaches the rank itself, or another on its node. */
            UNREACHABLE,
            /** An eager limit is smaller than the header. */
            EAGER_LIMIT_TOO_SMALL,
            /** The {@code pml} list leaves nothing that can carry messages. */
            NO_PML;

            /** Such as {@code bad-negation}. */
            @Override
            public String toString() {
                return Words.lowerCase(this).replace('_', '-');
            }
        }

        InitFailure(InitCause kind, String parameter, String cause, String remedy) {
            this(kind, parameter, cause, remedy, false);
        }

        /** Whether a job laid out like this is stopped; it is if the layout is unknown. */
        public boolean stops(Layout layout) {
            return !onlyWithSharedNode || layout.ranksPerNode() != 1;
        }
    }
}
