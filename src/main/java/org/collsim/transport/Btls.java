package org.collsim.transport;

import static org.collsim.release.trait.TransportTrait.EXTENDED_MATCH_HEADER;
import static org.collsim.release.trait.TransportTrait.FIRST_GENERATION_BTLS;
import static org.collsim.release.trait.TransportTrait.HAS_BTL_OFI;
import static org.collsim.release.trait.TransportTrait.HAS_BTL_OPENIB;
import static org.collsim.release.trait.TransportTrait.HAS_BTL_SCIF;
import static org.collsim.release.trait.TransportTrait.HAS_BTL_UCT;
import static org.collsim.release.trait.TransportTrait.HAS_BTL_UGNI;
import static org.collsim.release.trait.TransportTrait.SM_REMOVED;
import static org.collsim.release.trait.TransportTrait.VADER_IS_ALIAS;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.release.Release;
import org.collsim.transport.Btl.Limits;
import org.collsim.transport.Route.Peer;

/** The transports in a release's source, with their default limits unless parameters change them. */
final class Btls {
    private static final long KIB = 1024;
    private static final int HIGH = 65536;
    private static final int DEFAULT = 1024;
    private static final Set<Peer> LOCAL = Set.of(Peer.SAME_NODE);
    private static final Set<Peer> REMOTE = Set.of(Peer.OTHER_NODE);
    private static final Set<Peer> ANY_OTHER = Set.of(Peer.SAME_NODE, Peer.OTHER_NODE);
    private static final Set<String> WITHOUT_DEVICE = Set.of("self", "vader", "sm", "smcuda", "tcp");

    private final Release release;
    private final Parameters parameters;
    final List<Btl> all = new ArrayList<>();

    Btls(Parameters parameters) {
        this.parameters = parameters;
        release = parameters.release();
        if (release.has(FIRST_GENERATION_BTLS)) {
            addFirstGeneration();
        } else {
            addCurrent();
        }
        add("tcp", 100, ANY_OTHER, 64, 64, 128);
        if (release.has(HAS_BTL_OPENIB)) {
            add("openib", DEFAULT, ANY_OTHER, 12, 12, 64);
        }
    }

    /** The component that a name in a list stands for. */
    static String canonical(Release release, String name) {
        return name.equals("vader") && release.has(VADER_IS_ALIAS) ? "sm" : name;
    }

    static String sharedMemory(Release release) {
        return release.has(SM_REMOVED) ? "vader" : "sm";
    }

    private void addCurrent() {
        add("self", HIGH, Set.of(Peer.SELF), 1, 128, 16);
        add(sharedMemory(release), HIGH, LOCAL, 4, 32, 32);
        add("smcuda", 0, LOCAL, 4, 4, 32);
        if (release.has(HAS_BTL_UCT)) {
            add("uct", HIGH, ANY_OTHER, 8, 8, 64);
        }
        if (release.has(HAS_BTL_OFI)) {
            // In its default mode, btl/ofi serves one-sided operations only.
            addSizedByDevice("ofi", HIGH - 50, parameters.integer("btl_ofi_mode", 0) == 0 ? Set.of() : ANY_OTHER);
        }
        if (release.has(HAS_BTL_UGNI)) {
            addSizedByDevice("ugni", HIGH - 2, ANY_OTHER);
        }
        if (release.has(HAS_BTL_SCIF)) {
            addSizedByDevice("scif", HIGH - 1, LOCAL);
        }
        addSizedByDevice("usnic", DEFAULT, REMOTE);
        add("portals4", 100, ANY_OTHER, 32, 32, 64);
    }

    private void addFirstGeneration() {
        add("self", HIGH, Set.of(Peer.SELF), 128, 128, 256);
        add("sm", HIGH - 1, LOCAL, 4, 4, 32);
        for (String name : List.of("mx", "gm", "elan", "udapl", "ofud")) {
            addSizedByDevice(name, DEFAULT, ANY_OTHER);
        }
        addSizedByDevice("portals", 60, ANY_OTHER);
        addSizedByDevice("sctp", 0, ANY_OTHER);
    }

    private void addSizedByDevice(String name, int exclusivity, Set<Peer> reach) {
        add(name, exclusivity, reach, 0, 0, 0);
    }

    /** The default limits are in KiB, and 0 if the device sets them. */
    private void add(String name, int exclusivity, Set<Peer> reach, int eager, int rndvEager, int maxSend) {
        Limits limits = new Limits(
                number(name, "eager_limit", eager * KIB),
                number(name, "rndv_eager_limit", rndvEager == 0 ? Integer.MAX_VALUE : rndvEager * KIB),
                number(name, "max_send_size", maxSend * KIB),
                headerBytes());
        boolean known = eager > 0 || limits.eagerLimitBytes() > 0;
        all.add(new Btl(
                name,
                number(name, "exclusivity", exclusivity),
                reach,
                !WITHOUT_DEVICE.contains(name),
                known ? Optional.of(limits) : Optional.empty()));
    }

    private long number(String btl, String parameter, long fallback) {
        String name = "btl_" + btl + "_" + parameter;
        String alias = "btl_vader_" + parameter;
        boolean byAlias = btl.equals("sm") && release.has(VADER_IS_ALIAS) && strength(alias) > strength(name);
        long value = parameters.size(byAlias ? alias : name, fallback);
        return value < 0 ? Long.MAX_VALUE : value; // The parameters are unsigned.
    }

    private int strength(String name) {
        return parameters.find(name).map(Setting::source).map(Enum::ordinal).orElse(-1);
    }

    /** The size of {@code mca_pml_ob1_hdr_t}. */
    private int headerBytes() {
        if (release.has(FIRST_GENERATION_BTLS)) {
            return 72;
        }
        return release.has(EXTENDED_MATCH_HEADER) ? 80 : 56;
    }
}
