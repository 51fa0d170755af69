package org.collsim;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.collsim.check.compare.Converter;
import org.collsim.check.map.DecisionMap;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.sim.machine.MachineFile;
import org.collsim.timings.Measurements;
import org.collsim.timings.ReadOptions;
import org.collsim.tune.Tuning;
import org.junit.jupiter.api.Test;

class CollsimTest {
    private static final Configuration PLAIN = Configuration.of("4.1.6");

    @Test
    void aFileGoesFromTimingsToAnotherRelease() {
        Measurements timings = Measurements.read(
                List.of(Path.of("docs/examples/cluster-simulated.csv")), ReadOptions.of(PLAIN.release()));
        Tuning tuning = Collsim.of(PLAIN).tune(timings);
        Collsim tuned = Collsim.of(tuning.configuration());

        assertThat(tuned.score(timings).gain()).isGreaterThan(1.05);
        assertThat(tuned.map(Scope.ALL)).isNotEmpty().noneMatch(DecisionMap::fails);
        assertThat(tuned.diff(PLAIN, Scope.ALL).of(Collective.BCAST)).isNotEmpty();
        assertThat(tuned.convert(Converter.to(Release.of("6.0"))).text()).contains("\"bcast\"");
        assertThat(tuned.verify(Call.ofBytes(Collective.BCAST, 12, 4096)).outcome())
                .isEqualTo(Outcome.OK);
    }

    @Test
    void aRankingLeavesOutTheSegmentSizesOfHanThatCostMost() {
        Call call = Call.ofBytes(Collective.BCAST, 96, 1L << 30).withLayout(new Layout(8));
        Configuration configuration = Configuration.of("5.0.11").with("coll_han_bcast_segsize", "1048576");
        assertThat(Collsim.of(configuration)
                        .simulate(MachineFile.standard(), call)
                        .candidates())
                .map(each -> each.selection().describe(configuration.release()))
                .contains("coll/han simple", "coll/han intra (segment size 262144)")
                .doesNotContain("coll/han intra (segment size 16384)");
    }
}
