import static org.collsim.testkit.CollsimAssertions.assertThat;

import java.nio.file.Path;
import net.jqwik.api.*;
import org.collsim.mpi.*;
import org.collsim.select.Configuration;
import org.collsim.testkit.Any;

class SiteRulesTest {
    final Configuration site = Configuration.of("4.1.6").withRules(Path.of("site.rules"));

    @Example
    void theFileLoadsAndBreaksNoCall() {
        assertThat(site).loads().neverFails();
    }

    @Property(seed = "1")
    void everyAllreduceIsRight(@ForAll("allreduces") Call call) {
        assertThat(site).succeeds(call);
    }

    @Provide
    Arbitrary<Call> allreduces() {
        return Any.call().of(Collective.ALLREDUCE).ranks(2, 512).orAcrossNodes();
    }
}
