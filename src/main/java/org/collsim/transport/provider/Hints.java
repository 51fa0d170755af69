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
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.collsim.io.InputException;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.release.Release;
import org.collsim.transport.provider.Answer.Unmet;
import org.collsim.transport.provider.Hint.HintKind;
import org.collsim.transport.provider.Listing.Entry;
import org.jspecify.annotations.Nullable;

/**
 * What a program asks of {@code fi_getinfo}. Immutable. Flags are written as for {@code fi_info}: {@code
 * "FI_MSG|FI_RMA"}; commas, lower case and names without their prefix work too. A hint that is not given accepts
 * everything, as in {@code fi_info}.
 */
public final class Hints {
    /** No hints, so that every entry is returned. */
    public static final Hints NONE = new Hints(new EnumMap<>(HintKind.class));

    private final Map<HintKind, Hint> hints;

    private Hints(Map<HintKind, Hint> hints) {
        this.hints = hints;
    }

    /** A name such as {@code tcp}, {@code verbs;ofi_rxm} or {@code ^sockets}. */
    public Hints withProvider(String name) {
        return with(ProviderName.hint(name.strip()));
    }

    public Hints withEndpointType(String type) {
        Set<String> types = FlagKind.ENDPOINT_TYPE.parse(type);
        if (types.size() > 1) {
            throw new InputException("hints hold one endpoint type, not " + type);
        }
        String value = FlagKind.join(types);
        return with(Hint.of(
                HintKind.EP_TYPE,
                value,
                entry -> types.isEmpty() || types.contains(entry.endpointType()),
                entry -> "is not " + value));
    }

    /** Capabilities that an entry must offer. */
    public Hints withCaps(String flags) {
        Set<String> wanted = FlagKind.CAPABILITY.parse(flags);
        return with(Hint.ofFlags(
                HintKind.CAPS,
                wanted,
                (entry, all) -> FlagKind.objection(
                        "lacks ",
                        wanted,
                        cap -> entry.caps().contains(cap)
                                // ofi_rxm lists these only when they are asked for.
                                || (entry.provider().endsWith(";ofi_rxm")
                                        && cap.matches("FI_(ATOMIC|SOURCE|DIRECTED_RECV)")))));
    }

    /** Demands that the program accepts. */
    public Hints withMode(String flags) {
        Set<String> accepted = FlagKind.MODE.parse(flags);
        return with(Hint.ofFlags(HintKind.MODE, accepted, (entry, all) -> FlagKind.unaccepted(entry.mode(), accepted)));
    }

    /** Demands on memory registration that the program accepts, or one of the two older modes that it insists on. */
    public Hints withMrMode(String flags) {
        Set<String> accepted = FlagKind.MR_MODE.parse(flags);
        return with(Hint.ofFlags(HintKind.MR_MODE, accepted, new MrMode(accepted)::objection));
    }

    Hints with(Hint hint) {
        Map<HintKind, Hint> more = new EnumMap<>(hints);
        more.put(hint.kind(), hint);
        return new Hints(more);
    }

    /** Each hint's value, by kind. */
    public Map<HintKind, String> describe() {
        Map<HintKind, String> values = new EnumMap<>(HintKind.class);
        hints.forEach((kind, hint) -> values.put(kind, hint.value()));
        return Collections.unmodifiableMap(values);
    }

    Set<String> caps() {
        Hint caps = hints.get(HintKind.CAPS);
        return caps == null ? Set.of() : caps.flags();
    }

    boolean acceptsMode(String flag) {
        Hint mode = hints.get(HintKind.MODE);
        return mode == null || mode.flags().contains(flag);
    }

    List<Unmet> rejections(Entry entry) {
        List<Unmet> rejections = new ArrayList<>();
        for (Hint hint : hints.values()) {
            hint.objection().apply(entry, this).ifPresent(reason -> rejections.add(new Unmet(hint.kind(), reason)));
        }
        if (entry.needsSharedContext() && !hints.isEmpty()) {
            rejections.add(new Unmet(HintKind.CONTEXT, "is offered only to hints with FI_SHARED_CONTEXT"));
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
                    .with(Hint.of(
                            HintKind.MSG_ORDER, "FI_ORDER_SAS", Entry::ordersSends, entry -> "lacks FI_ORDER_SAS"))
                    .with(filter(release, parameters));
            return release.has(OFI_NEEDS_CQ_DATA)
                    ? hints.with(Hint.of(
                            HintKind.CQ_DATA_SIZE,
                            "4",
                            entry -> entry.cqDataBytes().orElse(4) >= 4,
                            entry -> "carries " + entry.cqDataBytes().orElseThrow() + " bytes, not 4"))
                    : hints;
        }

        /** mtl/ofi sifts what {@code fi_getinfo} returned by a list. An item matches every name that begins with it. */
        private static Hint filter(Release release, Parameters parameters) {
            String include =
                    list(parameters, "include").orElse(release.has(OFI_INCLUDES_BY_DEFAULT) ? "psm,psm2,gni" : "");
            boolean includes = !include.isEmpty();
            String list = includes ? include : list(parameters, "exclude").orElse(excludedByDefault(release));
            return Hint.of(
                    HintKind.FILTER,
                    (includes ? "include " : "exclude ") + list,
                    entry -> includes
                            == Stream.of(StringUtils.split(list, ','))
                                    .anyMatch(item -> entry.provider().regionMatches(true, 0, item, 0, item.length())),
                    entry -> includes ? "is not in mtl_ofi_provider_include" : "is in mtl_ofi_provider_exclude");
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
