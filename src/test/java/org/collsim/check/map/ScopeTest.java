package org.collsim.check.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.REDUCE;

import java.util.List;
import org.collsim.check.walk.Mapper;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.junit.jupiter.api.Test;

class ScopeTest {
    @Test
    void ranksAreSortedAndJoinedWhereTheyOverlap() {
        Scope scope = Scope.ALL
                .withCollectives(List.of(BCAST))
                .withRanks(List.of(Interval.of(9), new Interval(4, 6), Interval.of(7), Interval.of(5)));

        assertThat(scope.ranks()).containsExactly(new Interval(4, 6), Interval.of(7), Interval.of(9));
        assertThat(scope.describeRanks()).isEqualTo("4 to 7 ranks and 9 ranks");
        assertThat(scope.contains(BCAST, 7)).isTrue();
        assertThat(scope.contains(BCAST, 8)).isFalse();
        assertThat(scope.contains(REDUCE, 7)).isFalse();
    }

    @Test
    void onlyARuleOrAForcedAlgorithmMakesACollectiveTuned() {
        Mapper mapper = new Mapper(Configuration.of("5.0")
                .withRules(RuleText.of("f", "1 7 1 2 1 0 6 0 0\n"))
                .with("coll_tuned_reduce_algorithm", "1"));

        assertThat(mapper.map(BCAST, Scope.ALL).isTuned()).isTrue();
        assertThat(mapper.map(REDUCE, Scope.ALL).isTuned()).isTrue();
        assertThat(mapper.map(ALLGATHER, Scope.ALL).isTuned()).isFalse();
    }
}
