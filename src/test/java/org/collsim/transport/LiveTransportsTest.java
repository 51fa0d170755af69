package org.collsim.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.collsim.datatype.RealInstall;
import org.collsim.mca.Parameters;
import org.collsim.release.Release;
import org.collsim.transport.Route.Peer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_OMPI_PREFIX", matches = ".+")
class LiveTransportsTest {
    @Test
    void twoRanksUseThePredictedTransportsOrStop(@TempDir Path scratch) throws Exception {
        RealInstall install = new RealInstall(scratch);
        String program = install.buildPacker();
        String info =
                install.run("", RealInstall.tool("ompi_info"), "--parsable").out();
        Release release = Release.of(found("ompi:version:full:(\\S+)", info).get(0));
        Site site = Site.reference(release).withBuilt(found("mca:btl:(\\w+):version", info));

        for (String list :
                List.of("tcp,self,vader", "self,,tcp", "self,sm", "vader", "self", "self,^tcp", "self,Tcp")) {
            Transports ours = Transports.of(Parameters.none(release).with("btl", list), site);
            RealInstall.Run real = install.run(
                    "",
                    "env",
                    "OMPI_MCA_pml=ob1",
                    "OMPI_MCA_btl=" + list,
                    "OMPI_MCA_btl_tcp_if_include=lo",
                    "OMPI_MCA_btl_base_verbose=1",
                    RealInstall.tool("mpirun"),
                    "--allow-run-as-root",
                    "--oversubscribe",
                    "-np",
                    "2",
                    program);

            assertThat(real.status() != 0)
                    .as(list + "\n" + real.err())
                    .isEqualTo(ours.failure().isPresent());
            if (ours.failure().isEmpty()) {
                assertThat(found("Using (\\w+) btl for send", real.err()))
                        .containsOnly(
                                "self", ours.route(Peer.SAME_NODE).orElseThrow().label());
            }
        }
    }

    private static List<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
