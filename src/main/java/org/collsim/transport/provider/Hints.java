package org.collsim.transport.provider;

import static org.collsim.release.trait.TransportTrait.HAS_MTL_OFI;
import static org.collsim.release.trait.TransportTrait.OFI_ACCEPTS_CONTEXT2;
import static org.collsim.release.trait.TransportTrait.OFI_EXCLUDES_NET;
import static org.collsim.release.trait.TransportTrait.OFI_EXCLUDES_USNIC;
import static org.collsim.release.trait.TransportTrait.OFI_INCLUDES_BY_DEFAULT;
import static org.collsim.release.trait.TransportTrait.OFI_NEEDS_CQ_DATA;
import static org.collsim.release.trait.TransportTrait.OFI_NEEDS_DIRECTED_RECV;
import static org.collsim.release.trait.TransportTrait.OFI_NEEDS_MSG;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.collsim.io.InputException;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.release.Release;
import org.collsim.transport.provider.Listing.Entry;
import org.jspecify.annotations.Nullable;

/**
 * What a program asks of {@code fi_getinfo}. Immutable. Flags are written as for {@code fi_info}: {@code
 * "FI_MSG|FI_RMA"}; commas, lower case and names without their prefix work too. A hint that is not given accepts
 * everything, as in {@code fi_info}.
 */
public final class Hints {
    /** No hints, so that every entry is returned. */
    public static final Hints NONE = new Hints(new EnumMap<>(Hint.HintKind.class));

    private final Map<Hint.HintKind, Hint> hints;

    private Hints(Map<Hint.HintKind, Hint> hints) {
        this.hints = hints;
    }

    /** A name such as {@code tcp}, {@code verbs;ofi_rxm} or {@code ^sockets}. */
    public Hints withProvider(String name) {
        return with(ProviderName.parse(name));
    }

    public Hints withEndpointType(String type) {
        Set<String> types = FlagKind.ENDPOINT_TYPE.parse(type);
        if (types.size() > 1) {
            throw new InputException("hints hold one endpoint type, not " + type);
        }
        return with(new Hint.EndpointType(types));
    }

    /** Capabilities that an entry must offer. */
    public Hints withCaps(String flags) {
        return with(new Hint.Caps(FlagKind.CAPABILITY.parse(flags)));
    }

    /** Demands that the program accepts. */
    public Hints withMode(String flags) {
        return with(new Hint.Mode(FlagKind.MODE.parse(flags)));
    }

    /** Demands on memory registration that the program accepts, or one of the two older modes that it insists on. */
    public Hints withMrMode(String flags) {
        return with(new MrMode(FlagKind.MR_MODE.parse(flags)));
    }

    Hints with(Hint hint) {
        Map<Hint.HintKind, Hint> more = new EnumMap<>(hints);
        more.put(hint.kind(), hint);
        return new Hints(more);
    }

    /** Each hint's value, by kind. */
    public Map<Hint.HintKind, String> describe() {
        Map<Hint.HintKind, String> values = new EnumMap<>(Hint.HintKind.class);
        hints.forEach((kind, hint) -> values.put(kind, hint.value()));
        return Collections.unmodifiableMap(values);
    }

    Set<String> caps() {
        return hints.get(Hint.HintKind.CAPS) instanceof Hint.Caps caps ? caps.wanted() : Set.of();
    }

    boolean acceptsMode(String flag) {
        return !(hints.get(Hint.HintKind.MODE) instanceof Hint.Mode mode)
                || mode.accepted().contains(flag);
    }

    List<Answer.Unmet> rejections(Entry entry) {
        List<Answer.Unmet> rejections = new ArrayList<>();
        for (Hint hint : hints.values()) {
            hint.objection(entry, this).ifPresent(reason -> rejections.add(new Answer.Unmet(hint.kind(), reason)));
        }
        if (entry.needsSharedContext() && !hints.isEmpty()) {
            rejections.add(new Answer.Unmet(Hint.HintKind.CONTEXT, "is offered only to hints with FI_SHARED_CONTEXT"));
        }
        return rejections;
    }

    /** With those of the three that are given. */
    public Hints refined(@Nullable String provider, @Nullable String endpointType, @Nullable String caps) {
        Hints hints = provider == null ? this : withProvider(provider);
        hints = endpointType == null ? hints : hints.withEndpointType(endpointType);
        return caps == null ? hints : hints.withCaps(caps);
    }

    /** What Open MPI's mtl/ofi asks of libfabric. */
    public static final class MtlOfi {
        private MtlOfi() {}

        /**
         * The hints of a release, with its provider filter. From 5.0 it first asks for {@code FI_HMEM} as well and then
         * tries again without; these are the hints of that second try.
         */
        public static Hints hints(Parameters parameters) {
            Release release = parameters.release();
            if (!release.has(HAS_MTL_OFI)) {
                throw new InputException("Open MPI " + release + " has no mtl/ofi");
            }
            Hints hints = Hints.NONE
                    .withEndpointType("FI_EP_RDM")
                    .withCaps((release.has(OFI_NEEDS_MSG) ? "FI_MSG|" : "")
                            + "FI_TAGGED"
                            + (release.has(OFI_NEEDS_DIRECTED_RECV)
                                    ? "|FI_LOCAL_COMM|FI_REMOTE_COMM|FI_DIRECTED_RECV"
                                    : ""))
                    .withMode(release.has(OFI_ACCEPTS_CONTEXT2) ? "FI_CONTEXT|FI_CONTEXT2" : "FI_CONTEXT")
                    .with(new Hint.SendOrder())
                    .with(filter(release, parameters));
            return release.has(OFI_NEEDS_CQ_DATA) ? hints.with(new Hint.CqData(Integer.BYTES)) : hints;
        }

        private static ProviderFilter filter(Release release, Parameters parameters) {
            String include =
                    list(parameters, "include").orElse(release.has(OFI_INCLUDES_BY_DEFAULT) ? "psm,psm2,gni" : "");
            if (!include.isEmpty()) {
                return new ProviderFilter(true, include);
            }
            return new ProviderFilter(false, list(parameters, "exclude").orElse(excludedByDefault(release)));
        }

        private static Optional<String> list(Parameters parameters, String which) {
            return parameters
                    .find("mtl_ofi_provider_" + which)
                    .or(() -> parameters.find("opal_common_ofi_provider_" + which))
                    .map(Setting::value);
        }

        private static String excludedByDefault(Release release) {
            if (release.has(OFI_INCLUDES_BY_DEFAULT)) {
                return "";
            }
            return "shm,sockets,tcp,udp,rstream"
                    + (release.has(OFI_EXCLUDES_USNIC) ? ",usnic" : "")
                    + (release.has(OFI_EXCLUDES_NET) ? ",net" : "");
        }
    }
}
