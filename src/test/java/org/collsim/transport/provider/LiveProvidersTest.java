package org.collsim.transport.provider;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.collsim.datatype.RealInstall;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;

@Tag("live")
@EnabledIf("hasFiInfo")
class LiveProvidersTest {
    private static final List<String> PROVIDERS =
            List.of("tcp", "udp", "shm", "sockets", "net", "ofi_rxm", "tcp;ofi_rxm", "udp;ofi_rxd", "^tcp", "gni");
    private static final List<String> TYPES = List.of("FI_EP_UNSPEC", "FI_EP_RDM", "FI_EP_MSG", "FI_EP_DGRAM");
    private static final List<String> CAPS = List.of(
            "FI_MSG",
            "FI_RMA",
            "FI_TAGGED",
            "FI_ATOMIC",
            "FI_SOURCE",
            "FI_DIRECTED_RECV",
            "FI_REMOTE_COMM",
            "FI_FENCE");

    static boolean hasFiInfo() {
        return System.getenv("COLLSIM_OMPI_PREFIX") != null && Files.isExecutable(Path.of(RealInstall.tool("fi_info")));
    }

    @Test
    void theListingPredictsRandomQueries(@TempDir Path scratch) throws Exception {
        RealInstall install = new RealInstall(scratch);
        String fiInfo = RealInstall.tool("fi_info");
        Listing listing =
                Listing.parse("fi_info -v", install.run("", fiInfo, "-v").out());
        Random random = new Random(1);
        for (int i = 0; i < 25; i++) {
            String provider = pick(PROVIDERS, random);
            String type = pick(TYPES, random);
            String caps = pick(CAPS, random) + "|" + pick(CAPS, random);
            RealInstall.Run real = install.run("", fiInfo, "-v", "-p", provider, "-t", type, "-c", caps);
            List<String> expected = real.err().contains("fi_getinfo: -61")
                    ? List.of()
                    : Listing.parse("answer", real.out()).query(Hints.NONE).pairs();

            Hints hints =
                    Hints.NONE.withProvider(provider).withEndpointType(type).withCaps(caps);
            assertThat(listing.query(hints).pairs())
                    .as(hints.describe().toString())
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    private static String pick(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
