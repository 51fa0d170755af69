package org.collsim.transport.provider;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.collsim.io.InputException;
import org.collsim.mca.Parameters;
import org.collsim.release.Release;
import org.collsim.transport.provider.Hints.MtlOfi;
import org.collsim.transport.provider.Listing.Entry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListingTest {
    private static final Listing CLUSTER = Listing.read(Path.of("docs/examples/fi_info-cluster.txt"));
    private static final Listing SOFTWARE = Listing.read(Path.of("src/test/resources/listings/software-providers.txt"));
    private static final String RECORD = """
            fi_info:
                caps: [ FI_MSG, FI_READ, FI_RMA ]
                fi_ep_attr:
                    type: FI_EP_MSG
                fi_domain_attr:
                    caps: [ FI_LOCAL_COMM ]
                    mr_mode: [ FI_MR_LOCAL, FI_MR_VIRT_ADDR ]
                    cq_data_size: 4
                fi_fabric_attr:
                    prov_name: verbs
            """;

    @Test
    void gniRefusesScalableRegistrationButOffersMsgEndpoints() {
        Listing cray = Listing.read(Path.of("docs/examples/fi_info-gni.txt"));
        Hints gni = Hints.NONE.withProvider("gni");

        Answer rma = cray.query(gni.withEndpointType("rdm").withCaps("msg,rma").withMrMode("FI_MR_SCALABLE"));

        assertThat(rma.isNoData()).isTrue();
        assertThat(rma.verdicts().get(0).rejections())
                .containsExactly(new Answer.Unmet(Hint.HintKind.MR_MODE, "offers FI_MR_BASIC, not FI_MR_SCALABLE"));
        assertThat(cray.query(gni.withEndpointType("FI_EP_MSG")).pairs()).containsExactly("gni/FI_EP_MSG");
    }

    @Test
    void aModeIsWhatTheCallerAccepts() {
        Hints psm2 = Hints.NONE.withProvider("psm2");
        assertThat(CLUSTER.query(psm2.withMode("FI_CONTEXT|FI_MSG_PREFIX")).pairs())
                .hasSize(1);
        assertThat(CLUSTER.query(psm2.withMode("none")).verdicts().get(0).rejections())
                .containsExactly(new Answer.Unmet(Hint.HintKind.MODE, "demands FI_CONTEXT"));
    }

    @ParameterizedTest
    @CsvSource({
        "rma, local|virt_addr, none, true",
        "rma, local, none, false",
        "msg, local, none, true",
        "rma|read, local, none, true",
        "msg, virt_addr, none, false",
        "rma, basic, local_mr, true",
        "rma, basic, none, false",
        "rma, basic|local, local_mr, false",
        "rma, scalable, local_mr, false",
        "rma, none, none, false"
    })
    void mrModeDependsOnWhatIsAsked(String caps, String mrMode, String mode, boolean matches) {
        Hints hints = Hints.NONE.withCaps(caps).withMrMode(mrMode).withMode(mode);
        assertThat(Listing.parse("listing", RECORD).query(hints).isNoData()).isNotEqualTo(matches);
    }

    @Test
    void shmDoesWithoutTheVirtualAddressesThatItLists() {
        assertThat(CLUSTER.query(Hints.NONE.withProvider("shm").withMrMode("scalable"))
                        .pairs())
                .hasSize(1);
    }

    @Test
    void presetsFollowTheReleaseAndItsParameters() {
        assertThat(preset(Parameters.none(Release.of("3.1.2"))).pairs()).isEmpty();
        assertThat(preset(Parameters.none(Release.of("4.1.4"))).pairs())
                .containsExactly("net/FI_EP_RDM", "net;ofi_rxm/FI_EP_RDM");

        Parameters current = Parameters.none(Release.of("5.0.11"));
        assertThat(preset(current).pairs()).isEmpty();
        assertThat(preset(current).isNoData()).isFalse();
        assertThat(preset(current.with("mtl_ofi_provider_include", "tcp,shm")).pairs())
                .containsExactly("tcp;ofi_rxm/FI_EP_RDM");
    }

    @Test
    void mailedAndWindowsCopiesReadTheSame() {
        List<Entry> clean = Listing.parse("listing", RECORD).entries();
        for (String copy : List.of(
                RECORD.replace("\n", "\r\n"),
                RECORD.replace("    ", ""),
                RECORD.replace(", ", ",\n"),
                RECORD.replaceAll("(?m)^", "> "),
                RECORD + "user@login ~ $ \n")) {
            assertThat(Listing.parse("listing", copy).entries()).isEqualTo(clean);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            fi_info:         | provider: tcp     | listing:1: no 'fi_info:' record
            FI_RMA ]         | FI_RMA            | listing:2: this list has no closing
            FI_RMA ]         | RMA ]             | listing:2: expected flags
            type: FI_EP_MSG  | type FI_EP_MSG    | listing:4: expected 'name: value'
            type: FI_EP_MSG  | type: 7           | listing:4: expected an endpoint type
            fi_domain_attr:  | type: FI_EP_RDM   | listing:5: type is given twice
            size: 4          | size: four        | listing:8: expected a whole number
            prov_name: verbs | ''                | listing:1: this record has no fi_fabric_attr.prov_name
            """)
    void namesTheLineOfAnError(String good, String bad, String message) {
        assertThatThrownBy(() -> Listing.parse("listing", RECORD.replace(good, bad)))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith(message);
    }

    @Test
    void aMisspeltFlagIsAnErrorAndNotARefusal() {
        assertThatThrownBy(() -> Hints.NONE.withCaps("FI_TAGED")).hasMessageContaining("did you mean FI_TAGGED?");
    }

    private static Answer preset(Parameters parameters) {
        return SOFTWARE.query(MtlOfi.hints(parameters));
    }
}
