import static org.collsim.testkit.CollsimAssertions.assertThat;

import java.nio.file.Path;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.sim.machine.MachineFile;
import org.junit.jupiter.api.Test;

class SiteSpeedTest {
    @Test
    void ourLargeAllreduceIsPredictedToLoseNothing() {
        Configuration site = Configuration.of("4.1.6").withRules(Path.of("site.rules"));
        Call call = Call.of(Collective.ALLREDUCE, 48, 100_000, Double.BYTES);

        assertThat(site)
                .selects(call, TunedAlgorithm.ALLREDUCE_RABENSEIFNER)
                .isNoSlowerThan(site.withoutRules(), MachineFile.find("infiniband"), call);
    }
}
