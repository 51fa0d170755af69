package org.collsim.select;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the recordings cannot show: other components, several nodes, ranks that differ, and releases never run. */
class SelectorTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5.0    | 8 | bcast     | 16 | ''                                 | han
            5.0    | 8 | bcast     | 8  | ''                                 | tuned
            5.0    | 8 | bcast     | 12 | ''                                 | tuned
            5.0    | 8 | allreduce | 12 | ''                                 | han
            5.0    | 8 | barrier   | 9  | ''                                 | han
            5.0    | 2 | gather    | 4  | ''                                 | han
            5.0    | 1 | bcast     | 16 | ''                                 | tuned
            5.0    | 0 | bcast     | 16 | ''                                 | tuned
            5.0    | 8 | alltoall  | 16 | ''                                 | tuned
            6.0    | 8 | alltoall  | 16 | ''                                 | tuned
            6.0    | 8 | alltoallv | 16 | ''                                 | tuned
            4.1    | 8 | bcast     | 16 | ''                                 | tuned
            4.1    | 8 | bcast     | 16 | coll_han_priority=31               | han
            5.0    | 8 | bcast     | 16 | coll=^han                          | tuned
            5.0    | 8 | bcast     | 16 | coll_tuned_priority=36             | tuned
            5.0    | 8 | bcast     | 16 | coll_han_bcast_dynamic_global_communicator_module=3 | tuned
            5.0    | 0 | bcast     | 4  | coll=^tuned                        | basic
            5.0    | 0 | bcast     | 4  | coll_tuned_priority=-1             | basic
            5.0    | 0 | bcast     | 4  | coll_tuned_priority=0 coll_basic_priority=0 | tuned
            5.0.5  | 0 | bcast     | 4  | coll_basic_priority=30             | basic
            5.0.11 | 0 | bcast     | 4  | coll_basic_priority=30             | tuned
            5.0    | 0 | scan      | 4  | ''                                 | basic
            5.0    | 0 | reduce    | 1  | ''                                 | self
            5.0    | 0 | bcast     | 1  | ''                                 | none
            4.1    | 0 | bcast     | 4  | coll_hcoll_enable=1                | hcoll
            4.1    | 0 | gather    | 4  | coll_hcoll_enable=1                | tuned
            4.1    | 0 | bcast     | 4  | coll=hcoll,tuned,basic,libnbc      | hcoll
            6.0    | 0 | bcast     | 4  | coll_hcoll_enable=1                | tuned
            5.0    | 0 | bcast     | 4  | coll_ucc_priority=100              | tuned
            5.0    | 0 | bcast     | 4  | coll_ucc_priority=100 coll_ucc_enable=1 | ucc
            4.1    | 0 | bcast     | 4  | coll_sm_priority=99                | sm
            4.1    | 2 | bcast     | 4  | coll_sm_priority=99                | tuned
            4.1    | 0 | bcast     | 4  | coll=^tuned coll_basic_priority=0  | basic
            5.0    | 0 | bcast     | 4  | coll=tuned,^han                    | only at the start
            5.0    | 0 | bcast     | 4  | coll=tunned,basic,libnbc           | did you mean tuned?
            4.0    | 0 | bcast     | 4  | coll=han,basic,libnbc              | does not have
            5.0    | 0 | bcast     | 4  | coll=tuned,libnbc                  | without the basic
            5.0    | 0 | bcast     | 4  | coll=tuned,basic                   | without the libnbc
            1.4    | 0 | bcast     | 4  | coll=tuned,basic                   | tuned
            """)
    void theHighestComponentThatOffersServes(
            String release, int ppn, String collective, int ranks, String settings, String component) {
        Selection selection = Selector.of(configuration(release, settings).withLayout(new Layout(ppn)))
                .select(Call.of(Collective.parse(collective), ranks, 1, 4));

        if (selection instanceof Selection.Fatal fatal) {
            assertThat(component).contains(" ");
            assertThat(fatal.reason()).contains(component);
        } else {
            assertThat(
                            selection instanceof Selection.OtherComponent other
                                    ? other.component()
                                    : selection instanceof Selection.Tuned ? "tuned" : "none")
                    .isEqualTo(component);
        }
    }

    @Test
    void hanHandsANonCommutativeReductionBack() {
        Selector selector = Selector.of(Configuration.of("5.0").withLayout(new Layout(8)));
        Call reduce = Call.of(Collective.REDUCE, 16, 1, 4);

        assertThat(selector.select(reduce).component()).isEqualTo("han");
        assertThat(selector.select(reduce.withCommutative(false))).isInstanceOf(Selection.Tuned.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.4 | alltoallv | 8  | 1      | ''                                                           | basic_linear
            1.4 | reduce    | 8  | 100000 | ''                                                           | pipeline (segment size 32768)
            3.1 | reduce    | 8  | 100000 | ''                                                           | binary (segment size 32768)
            1.4 | alltoall  | 16 | 100    | coll_tuned_alltoall_small_msg=50                             | modified_bruck
            3.1 | alltoall  | 16 | 100000 | coll_tuned_alltoall_small_msg=-1                             | modified_bruck
            4.0.1 | alltoall | 8 | 4000   | coll_tuned_alltoall_large_msg=5000 coll_tuned_alltoall_min_procs=8 | pairwise
            4.0.2 | alltoall | 8 | 4000   | coll_tuned_alltoall_large_msg=5000 coll_tuned_alltoall_min_procs=8 | linear_sync
            4.0.2 | alltoall | 8 | 4000   | coll_tuned_alltoall_large_msg=5000 coll_tuned_alltoall_min_procs=-5 | pairwise
            5.0 | reduce    | 4  | 8192   | ''                                                           | chain
            6.0 | reduce    | 4  | 8192   | ''                                                           | chain (fanout 2)
            6.0 | bcast     | 4  | 2000000 | ''                                                          | chain
            6.0 | allgather | 256 | 64    | ''                                                           | bruck-k-fanout (fanout 2)
            6.0 | allgather | 4  | 64     | coll_tuned_allgather_algorithm=2 coll_tuned_init_tree_fanout=3 | bruck-k-fanout (fanout 3)
            6.0 | reduce    | 4  | 64     | coll_tuned_reduce_algorithm=8 coll_tuned_init_tree_fanout=3  | knomial (fanout 4)
            1.4 | alltoall  | 4  | 64     | coll_tuned_alltoall_algorithm=4                              | linear_sync (max requests 128)
            """)
    void releasesThatWereOnlyReadDifferAsTheirSourceDoes(
            String release, String collective, int ranks, int bytes, String settings, String choice) {
        Selector selector = Selector.of(configuration(release, settings).with("coll_tuned_use_dynamic_rules", "1"));

        Selection.Tuned tuned =
                (Selection.Tuned) selector.select(Call.of(Collective.parse(collective), ranks, bytes, 1));

        assertThat(tuned.choice().describe(selector.release())).isEqualTo(choice);
    }

    @Test
    void aZeroCountAmongTheFirstRanksForcedTheOldReduceScatterToBeNonOverlapping() {
        Call even = Call.of(Collective.REDUCE_SCATTER, 3, 2, 4);

        assertThat(name("1.4", even.withCounts(List.of(2, 0, 2)))).isEqualTo("non-overlapping");
        assertThat(name("1.4", even.withCounts(List.of(2, 1, 2, 0)))).isEqualTo("recursive_halving");
        assertThat(name("3.1", even.withCounts(List.of(2, 0, 2)))).isEqualTo("recursive_halving");
    }

    @Test
    void eachRankComputesItsOwnSizes() {
        Call scatter = Call.of(Collective.SCATTER, 4, 10, 8).withArguments(1, new Arguments(0, 0, 5, 16, false));
        Call gather = Call.of(Collective.GATHER, 4, 10, 8).withRoot(2).inPlace();
        Call allgatherv = Call.of(Collective.ALLGATHERV, 4, 1, 8)
                .withCounts(List.of(1, 2, 4))
                .inPlace();

        assertThat(sizes("4.1", scatter, 0)).containsExactly(320L, 80L);
        assertThat(sizes("4.1", scatter, 1)).containsExactly(0L, 80L);
        assertThat(sizes("4.0", scatter, 0)).containsExactly(32L, 80L);
        assertThat(sizes("4.1", gather, 2)).containsExactly(0L, 80L);
        assertThat(sizes("4.1", allgatherv, 0)).containsExactly(0L, 16L);
        assertThat(sizes("4.0.1", allgatherv, 0)).containsExactly(0L, 64L);
        assertThat(sizes("4.0.0", allgatherv, 0)).containsExactly(0L, 0L);
    }

    @Test
    void productsWrapWhereOpenMpiUses32Bits() {
        Call gather = Call.of(Collective.GATHER, 4, 1 << 30, 1);
        Call bcast = Call.of(Collective.BCAST, 4, 3 << 28, 4);

        assertThat(sizes("5.0", gather, 0).get(0)).isZero();
        assertThat(sizes("6.0", gather, 0).get(0)).isEqualTo(1L << 32);
        assertThat(sizes("1.4", bcast, 0)).containsExactly(0L, 3L << 30);
        assertThat(MessageSize.forRules(Release.of("5.0"), Collective.GATHER).wraps(gather, 0))
                .isTrue();
        assertThat(MessageSize.forRules(Release.of("5.0"), Collective.BCAST).wraps(bcast, 0))
                .isFalse();
    }

    @Test
    void aSizeThatWrapsToANegativeOneMeetsOnlyARuleWhoseBoundWrappedToo() {
        Call call = Call.of(Collective.REDUCE_SCATTER, 2, (1 << 30) + 1, 1);
        String rules = "{\"collectives\": {\"reduce_scatter\": [{\"rules\": [{\"alg\": 1}, %s]}]}}";

        assertThat(origin(json(rules.formatted("{\"alg\": 4}"), 0), call)).isEqualTo("Fixed");
        assertThat(origin(
                        json(rules.formatted("{\"alg\": 4, \"msg_size_min\": -2147483646, \"msg_size_max\": -5}"), 0),
                        call))
                .isEqualTo("FromRule");
        assertThat(origin(
                        json(rules.formatted("{\"alg\": 4, \"msg_size_min\": -2147483645, \"msg_size_max\": -5}"), 0),
                        call))
                .isEqualTo("Fixed");
    }

    @Test
    void aSingleNodeBlockServesOnlyWhatFitsOneNode() {
        String rules =
                "{\"collectives\": {\"allgatherv\": [{\"comm_rank_distribution\": \"single-node\", \"rules\": [{\"alg\": 3}]}]}}";

        assertThat(origin(json(rules, 4), Call.of(Collective.ALLGATHERV, 4, 1, 1)))
                .isEqualTo("FromRule");
        assertThat(origin(json(rules, 4), Call.of(Collective.ALLGATHERV, 5, 1, 1)))
                .isEqualTo("Fixed");
        assertThat(origin(json(rules, 0), Call.of(Collective.ALLGATHERV, 5, 1, 1)))
                .isEqualTo("FromRule");
    }

    @Test
    void aCallWithNothingToMoveIsJudgedByTheSideThatMatters() {
        Selector selector = Selector.of(Configuration.of("5.0"));

        for (Collective collective :
                List.of(Collective.GATHER, Collective.SCATTER, Collective.ALLGATHER, Collective.ALLTOALL)) {
            assertThat(selector.select(Call.of(collective, 4, 1, 4).inPlace())).isInstanceOf(Selection.Tuned.class);
            assertThat(selector.select(Call.of(collective, 4, 0, 4).inPlace())).isInstanceOf(Selection.Bypassed.class);
        }
        Selector old = Selector.of(Configuration.of("1.4"));
        assertThat(old.select(Call.of(Collective.ALLTOALL, 4, 1, 0))).isInstanceOf(Selection.Tuned.class);
        assertThat(old.select(Call.of(Collective.ALLTOALL, 4, 0, 4))).isInstanceOf(Selection.Bypassed.class);
    }

    @Test
    void aConfigurationKeepsItsPartsOnOneRelease() {
        Configuration tuned = Configuration.of("5.0").withRules(RuleText.of("x", "rule-file-version-2 0"));

        assertThat(tuned.tuned().useDynamicRules()).isTrue();
        assertThat(tuned.withoutRules().tuned().useDynamicRules()).isFalse();
        assertThat(tuned.withRelease(Release.of("4.1.6")).rules().orElseThrow().loads())
                .isFalse();
        assertThatThrownBy(() -> tuned.withRules(RuleFile.read(RuleText.of("x", "0"), Release.of("4.1"))))
                .hasMessageContaining("another release");
        assertThatThrownBy(() -> tuned.withParameters(Configuration.of("4.1").parameters()))
                .hasMessageContaining("another release");
    }

    private static Configuration json(String rules, int ppn) {
        return Configuration.of("6.0").withRules(RuleText.of("test", rules)).withLayout(new Layout(ppn));
    }

    private static String origin(Configuration configuration, Call call) {
        return Selector.of(configuration)
                .select(call)
                .decidedBy()
                .orElseThrow()
                .getClass()
                .getSimpleName();
    }

    private static String name(String release, Call call) {
        return ((Selection.Tuned) Selector.of(Configuration.of(release)).select(call))
                .choice()
                .algorithm()
                .enumerator();
    }

    /** For the rules, and for the fixed decision. */
    private static List<Long> sizes(String release, Call call, int rank) {
        return List.of(
                MessageSize.forRules(Release.of(release), call.collective()).bytes(call, rank),
                MessageSize.forFixedDecision(Release.of(release), call.collective())
                        .bytes(call, rank));
    }

    private static Configuration configuration(String release, String settings) {
        Configuration configuration = Configuration.of(release);
        for (String setting : settings.isEmpty() ? new String[0] : settings.split(" ", -1)) {
            configuration = configuration.with(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        return configuration;
    }
}
