package org.collsim.tune.search;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.collsim.catalogue.TunedAlgorithm.BCAST_CHAIN;
import static org.collsim.mpi.Collective.ALLTOALL;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.collsim.catalogue.Choice;
import org.collsim.check.CheckOptions;
import org.collsim.check.Severity;
import org.collsim.check.search.Checker;
import org.collsim.estimate.Scorer;
import org.collsim.io.ProgressListener;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.score.ScoreChange;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.testkit.Any;
import org.collsim.testkit.Flaw;
import org.collsim.timings.Measurements;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.junit.jupiter.api.Test;

class UpdateTest {
    private static final Configuration V4 = Configuration.of("4.1.6");
    private static final Choice CHAIN = new Choice(BCAST_CHAIN, 2, 0, 0);
    private static final List<Collective> ABOUT = List.of(ALLTOALL, BARRIER, BCAST);

    private static final String SITE = """
            # réglages du site
            2
            7 # bcast
            1
            \t2 # all sizes
            \t2
            \t\t0 6 0 0 # ticket 12
            \t\t65536 3 0 0
            6 # barrier
            1
            \t2
            \t1
            \t\t0 4 0 0
            """.replace("\n", "\r\n");

    @Test
    void splitsABlockWhereTheTimingsEndAndKeepsEveryOtherByte() {
        Measurements timings = linearBcastWins(V4, 2, 4);
        Tuning tuning = update(V4.withRules(RuleText.of("old", SITE.getBytes(ISO_8859_1))), timings);
        assertThat(tuning.configuration().rules().orElseThrow().text().latin1()).isEqualTo("""
                # réglages du site
                2
                7 # bcast
                2
                \t2 # all sizes
                \t3
                \t\t0 1 0 0 # basic_linear: 50% of the former time, measured
                \t\t2048 6 0 0 # as before
                \t\t# replaced: 0 6 0 0 # ticket 12
                \t\t65536 3 0 0
                \t5 # ranks 5 and up
                \t2
                \t\t0 6 0 0 # as before
                \t\t65536 3 0 0 # as before
                6 # barrier
                1
                \t2
                \t1
                \t\t0 4 0 0
                """.replace("\n", "\r\n"));
    }

    @Test
    void inJsonWhatIsNewGoesInFrontAndNoCommentIsLost() {
        Configuration plain = Configuration.of("6.0");
        Measurements timings = linearBcastWins(plain, 4, 8);
        String old = """
                {"collectives": {"bcast": [
                  {"comm_size_min": 4, "comm_size_max": 7, "rules": [
                    {"msg_size_max": 99, "alg": 6, "note": "ticket 12"},
                    {"msg_size_min": 100, "msg_size_max": 999, "alg": 5},
                    {"msg_size_min": 1000, "alg": 3}
                  ]},
                  {"comm_size_min": 8, "rules": [{"alg": 6}]}
                ]}}
                """;
        String linear = "{\"msg_size_min\": 0, \"msg_size_max\": 2047, \"alg\": \"basic_linear\", \"comment\": ";
        assertThat(update(plain.withRules(RuleText.of("old", old)), timings).text())
                .isEqualTo("""
                {"collectives": {"bcast": [
                  {"comm_size_min": 8, "comm_size_max": 8, "rules": [
                    LINEAR"50% of the former time, measured"},
                    {"alg": 6}
                  ]},
                  {"comm_size_min": 4, "comm_size_max": 7, "rules": [
                    LINEAR[ "replaced: {\\"msg_size_max\\": 99, \\"alg\\": 6, \\"note\\": \\"ticket 12\\"}", \
                "50% of the former time, measured" ]},
                    {"msg_size_min": 1000, "alg": 3}
                  ]},
                  {"comm_size_min": 8, "rules": [{"alg": 6}]}
                ]}}
                """.replace("LINEAR", linear));
    }

    @Test
    void noCellIsGivenUpForAShorterFile() {
        Measurements timings = new MadeUp(V4)
                .add(BCAST, (choice, ranks, bytes) -> !CHAIN.equals(choice) ? 10 : bytes == 512 ? 11.5 : 5, 8)
                .measurements();
        Tuning tuning = update(V4.withRules(RuleText.of("old", SITE)), timings);
        assertThat(tuning.score().gain()).isGreaterThan(1.8);
        assertThat(tuning.updated().orElseThrow().change().slower(0.1)).isEmpty();
    }

    @Test
    void aBadRuleGivesWayToTheDefaultWhereOnlyThatIsSafe() {
        Measurements timings = new MadeUp(V4)
                .add(
                        Collective.REDUCE,
                        (choice, ranks, bytes) -> choice != null
                                        && choice.algorithm().id() >= 2
                                        && choice.algorithm().id() <= 5
                                ? 1
                                : 10,
                        64)
                .measurements();
        Tuning tuning = update(V4.withRules(RuleText.of("old", "1\n11\n1\n2\n1\n0 1 0 0\n")), timings);
        assertThat(tuning.text()).contains("0 0 0 0 # default: ");
        assertThat(tuning.score().gain()).isGreaterThan(2);
    }

    @Test
    void refusesAFileThatOpenMpiDrops() {
        assertThatThrownBy(() ->
                        update(V4.withRules(RuleText.of("old", "1\n7\n1\n2\n2\n0 6 0 0\n")), MadeUp.rotating(V4, 0)))
                .hasMessageContainingAll("old:", "drops this file");
    }

    @Provide
    Arbitrary<RuleFile> files() {
        return Any.ruleFile()
                .on(Arbitraries.of("4.1.6", "5.0.11", "6.0", "6.0").map(Release::of))
                .about(ABOUT)
                .with(Flaw.careless())
                .inAnySyntax()
                .maxRules(5)
                .filter(RuleFile::loads);
    }

    @Property(tries = 80, seed = "1")
    void changesOnlyWhatWasTimedAndMakesNothingWorse(
            @ForAll("files") RuleFile file, @ForAll @IntRange(max = 9) int turn) {
        Configuration old = Configuration.of(file.release()).withRules(file);
        MadeUp timings = new MadeUp(old.withoutRules()).upTo(4096);
        for (Collective collective : ABOUT) {
            timings.add(
                    collective,
                    (choice, ranks, bytes) -> choice == null
                            ? Double.NaN
                            : 1 + (turn + 3 * choice.algorithm().id() + (bytes < 256 ? 0 : ranks)) % 5,
                    4,
                    8,
                    12);
        }

        Configuration updated = update(old, timings.measurements()).configuration();

        assertThat(updated.rules().orElseThrow().loads()).isTrue();
        assertThat(ScoreChange.between(
                                Scorer.score(old, timings.measurements()),
                                Scorer.score(updated, timings.measurements()))
                        .slower(0.1))
                .isEmpty();
        assertThat(Checker.check(updated, CheckOptions.EVERYTHING.against(old)).findings())
                .allMatch(finding -> finding.severity() == Severity.NOTE);
        Selector before = Selector.of(old);
        Selector after = Selector.of(updated);
        for (Collective collective : List.of(ALLTOALL, BARRIER, BCAST, Collective.REDUCE)) {
            for (int ranks : new int[] {2, 3, 4, 9, 12, 13, 17, 64, 5000}) {
                for (long bytes : new long[] {4, 300, 1 << 14, 1 << 22}) {
                    Call call = Call.ofBytes(collective, ranks, bytes);
                    if (!ABOUT.contains(collective)
                            || ranks < 4
                            || ranks > 12
                            || (bytes > 8192 && collective != BARRIER)) {
                        assertThat(after.select(call).describe(file.release()))
                                .as("%s", call)
                                .isEqualTo(before.select(call).describe(file.release()));
                    }
                }
            }
        }
    }

    private static Measurements linearBcastWins(Configuration configuration, int... rankCounts) {
        return new MadeUp(configuration)
                .upTo(1024)
                .add(
                        BCAST,
                        (choice, ranks, bytes) ->
                                choice != null && choice.algorithm().id() == 1 ? 5 : 10,
                        rankCounts)
                .measurements();
    }

    private static Tuning update(Configuration old, Measurements timings) {
        return Tuner.update(old, timings, TuneOptions.SAFE, ProgressListener.SILENT);
    }
}
