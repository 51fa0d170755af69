import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.collsim.Collsim;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.CheckResult;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.select.Configuration;
import org.junit.jupiter.api.Test;

class WithoutTheKitTest {
    private final Collsim site = Collsim.of(Configuration.of("4.1.6").withRules(Path.of("site.rules")));

    @Test
    void noLegalCallFails() {
        CheckResult result = site.check();

        assertTrue(result.passes(/* strict= */ true), result.findings().toString());
    }

    @Test
    void ourLargeAllreduceRunsRabenseifnerAndIsRight() {
        Call call = Call.of(Collective.ALLREDUCE, 48, 100_000, Double.BYTES);

        assertEquals(
                TunedAlgorithm.ALLREDUCE_RABENSEIFNER,
                site.explain(call).executed().orElseThrow().algorithm());
        assertEquals(Outcome.OK, site.verify(call).outcome());
    }
}
