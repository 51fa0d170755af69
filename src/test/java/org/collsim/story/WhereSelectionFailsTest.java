package org.collsim.story;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;
import static org.collsim.mpi.Collective.ALLGATHER;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Collective.BCAST;
import static org.collsim.mpi.Collective.GATHER;
import static org.collsim.mpi.Collective.GATHERV;
import static org.collsim.mpi.Collective.SCATTER;
import static org.collsim.mpi.Collective.SCATTERV;
import static org.collsim.testkit.CollsimAssertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Group;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import org.collsim.Collsim;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile;
import org.collsim.rules.Section;
import org.collsim.rules.ids.CollectiveIds;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation.Lookup;
import org.collsim.select.Selector;
import org.collsim.testkit.Any;
import org.collsim.testkit.CallArbitrary;
import org.collsim.testkit.Flaw;
import org.collsim.testkit.Job;

/**
 * Where Open MPI's selection fails. Each group states something that one would expect, and jqwik searches whole rule
 * files and calls for a counter-example. It must shrink to the one shown, which no single step makes smaller, and
 * the same search must find none where the
 * fault is fixed. {@code ./mvnw -q -Dquick test -Dtest='WhereSelectionFails*'} prints them all.
 */
@PropertyDefaults(tries = 1500)
class WhereSelectionFailsTest {
    private static final CallArbitrary PLAIN = Any.call().kinds(CallKind.PLAIN);

    /** The report of 2009 saw {@code n_msg_sizes == 0} and suspected a block without rules. */
    @Group
    class ZeroRules {
        @Provide
        Arbitrary<Job> everyRelease() {
            return Any.job(Any.ruleFile().with(Flaw.ZERO_RULES), PLAIN);
        }

        @Property(seed = "1", maxDiscardRatio = 20)
        void aCallThatMeetsSuchABlockGetsTheDefaultInEveryRelease(@ForAll("everyRelease") Job job) {
            Assume.that(lookup(job)
                    .flatMap(Lookup::block)
                    .filter(block -> block.rules().isEmpty())
                    .isPresent());
            selectsAsUntuned(job);
        }

        @Provide
        Arbitrary<Job> withSuchBlocks() {
            return Any.job(Any.ruleFile().on("5.0").with(Flaw.ZERO_RULES), PLAIN.of(BCAST));
        }

        @Property(seed = "1")
        @ShrinksTo("""
                1 # collectives
                7 # bcast
                2 # blocks
                1 # ranks
                1 # rules
                0 1 0 0
                2 # ranks
                0 # rules
                # Open MPI 5.0.11: bcast on 2 ranks, 1 x 1 B
                """)
        void butItHidesTheBlockBelow(@ForAll("withSuchBlocks") Job job) {
            rulesForFewerRanksApply(job);
        }

        @Provide
        Arbitrary<Job> withoutSuchBlocks() {
            return Any.job(Any.ruleFile().on("5.0"), PLAIN.of(BCAST));
        }

        @Property(seed = "1")
        void whichNothingElseDoes(@ForAll("withoutSuchBlocks") Job job) {
            rulesForFewerRanksApply(job);
        }

        @Provide
        Arbitrary<Job> json() {
            return Any.job(
                    Any.ruleFile().on("6.0").inJson().with(Flaw.ZERO_RULES, Flaw.RULES_KEY_MISSING), PLAIN.of(BCAST));
        }

        @Property(seed = "1")
        @ShrinksTo("""
                {"collectives": {
                "bcast": [
                {"comm_size_min": 1, "rules": [
                {"msg_size_min": 0, "msg_size_max": 9, "alg": 0, "faninout": 0, "seg_size": 0}]},
                {"comm_size_min": 2}]}}
                # Open MPI 6.0.0: bcast on 2 ranks, 1 x 1 B
                """)
        void andInJsonItCanCrashMpiInit(@ForAll("json") Job job) {
            starts(job.configuration());
        }

        @Property(seed = "1")
        void whichTheReaderOf50Survives(@ForAll("json") Job job) {
            starts(job.configuration().withRelease(Release.of("5.0")));
        }

        private void starts(Configuration configuration) {
            Selector.of(configuration).startupFailure().ifPresent(fatal -> fail(fatal.reason()));
        }
    }

    @Group
    class ZeroBlocksAndZeroCollectives {
        @Provide
        Arbitrary<Job> everyRelease() {
            return Any.job(
                    Any.ruleFile().with(Flaw.ZERO_BLOCKS, Flaw.ZERO_COLLECTIVES).maxSections(2), PLAIN);
        }

        /** So a file that says just 0 cures the releases of 2009. */
        @Property(seed = "1")
        void theyLoadAndLeaveTheDefaultInEveryRelease(@ForAll("everyRelease") Job job) {
            assertThat(job.configuration()).loads();
            Assume.that(sections(job).allMatch(section -> section.blocks().isEmpty()));
            selectsAsUntuned(job);
        }

        @Provide
        Arbitrary<Job> repeated() {
            return Any.job(Any.ruleFile().on("5.0").with(Flaw.ZERO_BLOCKS, Flaw.REPEATED_COLLECTIVE), PLAIN.of(BCAST));
        }

        @Property(seed = "1")
        @ShrinksTo("""
                2 # collectives
                7 # bcast
                1 # blocks
                1 # ranks
                1 # rules
                0 1 0 0
                7 # bcast
                0 # blocks
                # Open MPI 5.0.11: bcast on 2 ranks, 1 x 1 B
                """)
        void butZeroBlocksEraseAnEarlierSection(@ForAll("repeated") Job job) {
            rulesForFewerRanksApply(job);
        }

        @Provide
        Arbitrary<Job> once() {
            return Any.job(Any.ruleFile().on("5.0").with(Flaw.ZERO_BLOCKS, Flaw.ZERO_COLLECTIVES), PLAIN.of(BCAST));
        }

        @Property(seed = "1")
        void andNoOther(@ForAll("once") Job job) {
            rulesForFewerRanksApply(job);
        }

        @Provide
        Arbitrary<Job> emptyAndMistyped() {
            return Any.job(Any.ruleFile().on("1.3.4").with(Flaw.ZERO_COLLECTIVES, Flaw.SLIPS), PLAIN.of(BARRIER));
        }

        @Property(seed = "1")
        @ShrinksTo("""

                # Open MPI 1.3.4: barrier on 2 ranks
                """)
        void andAnEmptyFileIsNotOneOfZeroCollectives(@ForAll("emptyAndMistyped") Job job) {
            aDroppedFileIsHarmless(job.configuration(), job.call());
        }
    }

    /** What that report really met: with dynamic rules on and no file loaded, tuned follows an uninitialised pointer. */
    @Group
    class ThePointerOf2009 {
        @Provide
        Arbitrary<Job> mistyped() {
            return Any.job(Any.ruleFile().on("1.4.2").with(Flaw.FIRST_RULE_ABOVE_0), PLAIN.of(BARRIER));
        }

        @Property(seed = "1")
        @ShrinksTo("""
                1 # collectives
                6 # barrier
                1 # blocks
                1 # ranks
                1 # rules
                1 0 0 0
                # Open MPI 1.4.2: barrier on 2 ranks
                """)
        void aDroppedFileCanCrashABarrierIn142(@ForAll("mistyped") Job job) {
            aDroppedFileIsHarmless(job.configuration(), job.call());
        }

        @Property(seed = "1")
        void butNotIn133OrFrom143(@ForAll("mistyped") Job job) {
            for (String version : List.of("1.3.3", "1.4.3", "5.0")) {
                aDroppedFileIsHarmless(job.configuration().withRelease(Release.of(version)), job.call());
            }
        }
    }

    @Group
    class AFirstRuleAbove0 {
        @Provide
        Arbitrary<Job> classic() {
            return Any.job(Any.ruleFile().on("5.0").with(Flaw.FIRST_RULE_ABOVE_0), PLAIN.of(BCAST));
        }

        @Property(seed = "1")
        @ShrinksTo("""
                1 # collectives
                7 # bcast
                1 # blocks
                1 # ranks
                1 # rules
                1 0 0 0
                # Open MPI 5.0.11: bcast on 2 ranks, 1 x 1 B
                """)
        void dropsAClassicFileWhole(@ForAll("classic") Job job) {
            assertThat(job.configuration()).loads();
        }

        @Provide
        Arbitrary<Job> json() {
            return Any.job(Any.ruleFile().on("6.0").inJson().with(Flaw.FIRST_RULE_ABOVE_0), PLAIN.of(BCAST));
        }

        @Property(seed = "1")
        void butNotTheJsonOf60(@ForAll("json") Job job) {
            assertThat(job.configuration()).loads();
        }
    }

    /** A block for 2 ranks also serves 3. */
    @Group
    class TwoProc {
        @Provide
        Arbitrary<Job> allgathers() {
            return Any.job(Any.ruleFile().on("1.4.5"), PLAIN.of(ALLGATHER).maxBytes(1024));
        }

        @Property(seed = "1")
        @ShrinksTo("""
                1 # collectives
                0 # allgather
                1 # blocks
                1 # ranks
                1 # rules
                0 6 0 0
                # Open MPI 1.4.5: allgather on 3 ranks, 1 x 1 B
                """)
        void goesWrongInSilenceIn14(@ForAll("allgathers") Job job) {
            failsAloudIfAtAll(job.configuration(), job.call());
        }

        @Property(seed = "1")
        void butAbortsFrom31(@ForAll("allgathers") Job job) {
            failsAloudIfAtAll(job.configuration().withRelease(Release.of("3.1")), job.call());
        }

        @Provide
        Arbitrary<Job> barriersAcrossNodes() {
            return Any.job(
                    Any.ruleFile().on("5.0").maxSections(1), PLAIN.of(BARRIER).acrossNodes());
        }

        @Property(seed = "1")
        @ShrinksTo("""
                1 # collectives
                6 # barrier
                1 # blocks
                1 # ranks
                1 # rules
                0 5 0 0
                # Open MPI 5.0.11: barrier on 5 ranks, layout 2 ranks a node
                """)
        void untilHanIgnoresTheErrorIn50(@ForAll("barriersAcrossNodes") Job job) {
            failsAloudIfAtAll(job.configuration(), job.call());
        }

        @Property(seed = "1")
        void butNotIn41WhereHanIsOff(@ForAll("barriersAcrossNodes") Job job) {
            failsAloudIfAtAll(job.configuration().withRelease(Release.of("4.1")), job.call());
        }

        private void failsAloudIfAtAll(Configuration configuration, Call call) {
            if (!Collsim.of(configuration).explain(call).outcomes().stream().allMatch(Outcome::isError)) {
                assertThat(configuration).succeeds(call);
            }
        }
    }

    /** The lookup multiplies count by ranks in an {@code int}. */
    @Group
    class The32BitWrap {
        @Provide
        Arbitrary<Job> largeGathers() {
            return Any.job(Any.ruleFile().on("5.0"), PLAIN.of(GATHER).maxBytes(1L << 31));
        }

        @Property(seed = "1")
        @ShrinksTo("""
                1 # collectives
                9 # gather
                1 # blocks
                1 # ranks
                2 # rules
                0 1 0 0
                3000000000 0 0 0
                # Open MPI 5.0.11: gather on 4 ranks, 536870912 x 1 B
                """)
        void letsTheDatatypePickTheRuleIn50(@ForAll("largeGathers") Job job) {
            onlyTheBytesCount(job.configuration(), job.call());
        }

        @Property(seed = "1")
        void butNotIn60(@ForAll("largeGathers") Job job) {
            onlyTheBytesCount(job.configuration().withRelease(Release.of("6.0")), job.call());
        }

        private void onlyTheBytesCount(Configuration configuration, Call call) {
            Call inOneElement = call.withCommon(Arguments.of(1, call.blockBytes()));
            Collsim.of(configuration)
                    .select(inOneElement)
                    .tunedChoice()
                    .ifPresent(choice -> assertThat(configuration).selects(call, choice.algorithm()));
        }
    }

    /** Each rank selects alone, from its own arguments. */
    @Group
    class RanksThatDisagree {
        @Provide
        Arbitrary<Job> bcastsOfTwoTypes() {
            return Any.job(
                    Any.ruleFile().on("4.0"),
                    Any.call().of(BCAST).ranks(2, 16).maxBytes(1 << 16).kinds(CallKind.ONE_BIG_ELEMENT));
        }

        @Property(seed = "1")
        @ShrinksTo("""
                1 # collectives
                7 # bcast
                1 # blocks
                1 # ranks
                1 # rules
                0 0 0 0
                # Open MPI 4.0.7: bcast on 2 ranks, 2048 x 1 B, but on rank 0 1 x 2048 B
                """)
        void needNoRuleIn40(@ForAll("bcastsOfTwoTypes") Job job) {
            agreeOrSucceed(job.configuration(), job.call());
        }

        @Property(seed = "1")
        void whichTheDecisionsOf41Mend(@ForAll("bcastsOfTwoTypes") Job job) {
            agreeOrSucceed(job.configuration().withRelease(Release.of("4.1")), job.call());
        }

        @Provide
        Arbitrary<Job> scatters() {
            return Any.job(
                    Any.ruleFile().on("5.0"),
                    Any.call().of(SCATTER).ranks(2, 16).maxBytes(1024).kinds(CallKind.IGNORED_ZERO));
        }

        @Property(seed = "1")
        @ShrinksTo("""
                1 # collectives
                15 # scatter
                1 # blocks
                1 # ranks
                2 # rules
                0 0 0 0
                1 1 0 0
                # Open MPI 5.0.11: scatter on 4 ranks, 0 x 0 B sent and 1 x 1 B received, but on rank 0 1 x 1 B
                """)
        void butAScatterThresholdStillSplitsThem(@ForAll("scatters") Job job) {
            agreeOrSucceed(job.configuration(), job.call());
        }

        @Property(seed = "1")
        void unlessAllPassTheRootsArguments(@ForAll("scatters") Job job) {
            agreeOrSucceed(
                    job.configuration(),
                    job.call().withCommon(job.call().arguments(job.call().root())));
        }

        private void agreeOrSucceed(Configuration configuration, Call call) {
            Selector selector = Selector.of(configuration);
            if (call.distinctRanks().stream()
                            .map(rank -> selector.select(call, rank).algorithm())
                            .distinct()
                            .count()
                    > 1) {
                assertThat(configuration).succeeds(call);
            }
        }
    }

    /** Han's gatherv and scatterv are new in 6.0, and fail with no tuning where a node's ranks are not consecutive. */
    @Group
    class TheUnevenCallsOf60 {
        @Provide
        Arbitrary<Job> gathervs() {
            return untuned(GATHERV);
        }

        @Provide
        Arbitrary<Job> scattervs() {
            return untuned(SCATTERV);
        }

        @Property(seed = "1")
        @ShrinksTo("""
 # no rule file
 # Open MPI 6.0.0: gatherv on 8 ranks, layout aabaabbb, root 2, 1 x 1 B
 """)
        void gathervPutsBlocksInTheWrongPlace(@ForAll("gathervs") Job job) {
            assertThat(job.configuration()).succeeds(job.call());
        }

        @Property(seed = "1")
        @ShrinksTo("""
 # no rule file
 # Open MPI 6.0.0: scatterv on 8 ranks, layout aabaabbb, root 2, 1 x 1 B
 """)
        void andSoDoesScatterv(@ForAll("scattervs") Job job) {
            assertThat(job.configuration()).succeeds(job.call());
        }

        @Provide
        Arbitrary<Job> roundRobin() {
            return Any.call()
                    .of(SCATTERV)
                    .maxBytes(1024)
                    .map(call -> new Job(Configuration.of("6.0"), call.withLayout(Layout.byNode(2))));
        }

        @Property(seed = "1")
        @ShrinksTo("""
 # no rule file
 # Open MPI 6.0.0: scatterv on 4 ranks, layout 2 ranks a node, mapped by node, 1 x 1 B, but on rank 0 1 x 1 B sent and 0 x 0 B received in place
 """)
        void scattervAlsoWritesPastItsBuffer(@ForAll("roundRobin") Job job) {
            assertThat(Collsim.of(job.configuration()).explain(job.call()).outcomes())
                    .doesNotContain(Outcome.CRASH);
        }

        @Property(seed = "1")
        void butNotIn50WhereHanLeavesThemToBasic(@ForAll("gathervs") Job gatherv, @ForAll("scattervs") Job scatterv) {
            assertThat(Configuration.of("5.0")).succeeds(gatherv.call()).succeeds(scatterv.call());
        }

        private Arbitrary<Job> untuned(Collective collective) {
            return PLAIN.of(collective)
                    .maxBytes(1024)
                    .acrossNodes()
                    .map(call -> new Job(Configuration.of("6.0"), call));
        }
    }

    private static void selectsAsUntuned(Job job) {
        assertThat(Collsim.of(job.configuration()).select(job.call()).algorithm())
                .isEqualTo(Collsim.of(job.configuration().withoutRules())
                        .select(job.call())
                        .algorithm());
    }

    private static void aDroppedFileIsHarmless(Configuration configuration, Call call) {
        if (!configuration.rules().orElseThrow().loads()) {
            assertThat(configuration).succeeds(call);
        }
    }

    private static void rulesForFewerRanksApply(Job job) {
        boolean written = sections(job)
                .flatMap(section -> section.blocks().stream())
                .filter(block -> block.minRanks() <= job.call().commSize())
                .anyMatch(block -> block.rules().stream().anyMatch(rule -> rule.algorithm() > 0));
        if (written && lookup(job).flatMap(Lookup::rule).isEmpty()) {
            fail("The file has a rule for this call, but the lookup finds none");
        }
    }

    private static Stream<Section> sections(Job job) {
        RuleFile file = job.configuration().rules().orElseThrow();
        int id = CollectiveIds.of(file.release(), job.call().collective());
        return file.sections().stream().filter(section -> section.id() == id);
    }

    private static Optional<Lookup> lookup(Job job) {
        return Lookup.of(job.configuration(), job.call(), job.call().root());
    }
}
