package org.collsim.transport.provider;

import static org.collsim.release.TransportTrait.HAS_MTL_OFI;
import static org.collsim.release.TransportTrait.OFI_ACCEPTS_CONTEXT2;
import static org.collsim.release.TransportTrait.OFI_EXCLUDES_NET;
import static org.collsim.release.TransportTrait.OFI_EXCLUDES_USNIC;
import static org.collsim.release.TransportTrait.OFI_INCLUDES_BY_DEFAULT;
import static org.collsim.release.TransportTrait.OFI_NEEDS_CQ_DATA;
import static org.collsim.release.TransportTrait.OFI_NEEDS_DIRECTED_RECV;
import static org.collsim.release.TransportTrait.OFI_NEEDS_MSG;

import java.util.Optional;
import org.collsim.io.InputException;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.release.Release;

/** What Open MPI's mtl/ofi asks of libfabric. */
public final class MtlOfi {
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
        String include = list(parameters, "include").orElse(release.has(OFI_INCLUDES_BY_DEFAULT) ? "psm,psm2,gni" : "");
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
