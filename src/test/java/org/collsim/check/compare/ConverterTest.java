package org.collsim.check.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.check.compare.Conversion.Loss;
import org.collsim.check.compare.Conversion.Loss.Cause;
import org.collsim.check.map.Axis;
import org.collsim.check.map.Scope;
import org.collsim.io.InputException;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.Block;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Origin;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.testkit.Any;
import org.collsim.testkit.Flaw;
import org.junit.jupiter.api.Test;

class ConverterTest {
    private static final int MAX_RANKS = 40;

    @Property(seed = "3", tries = 100)
    void preservesSelectionOrNamesTheLoss(
            @ForAll("files") RuleFile source,
            @ForAll("converters") Converter converter,
            @ForAll boolean assumeAll,
            @ForAll("calls") List<Call> calls) {
        Conversion conversion = converter
                .assuming(assumeAll ? EnumSet.allOf(Assumption.class) : Set.of())
                .convert(source);
        Selector before = selector(conversion.source());
        Selector after = selector(conversion.result());
        for (Call call : calls) {
            if ((call.commutative() || !assumeAll) && !Observed.of(before, call).equals(Observed.of(after, call))) {
                assertThat(conversion.losses())
                        .as("%s", call)
                        .anyMatch(loss -> loss.collective() == call.collective()
                                && loss.ranks().contains(call.commSize())
                                && loss.ofRules() == isFromRule(before.select(call)));
            }
        }
    }

    /** Naming a loss must not be the easy way out: what a rule can say, the converted file says. */
    @Property(seed = "4", tries = 100)
    void keepsEveryAlgorithmThatTheTargetCanBeGiven(
            @ForAll("files") RuleFile source,
            @ForAll("converters") Converter converter,
            @ForAll("calls") List<Call> calls) {
        Conversion conversion =
                converter.assuming(EnumSet.allOf(Assumption.class)).convert(source);
        Release target = conversion.result().release();
        Selector before = selector(conversion.source());
        Selector after = selector(conversion.result());
        boolean targetLeavesCountOut = Set.of("1.3", "1.4", "3.1", "4.0").contains(target.line());
        for (Call drawn : calls) {
            Collective collective = drawn.collective();
            boolean blind = collective == Collective.GATHER || collective == Collective.SCATTER;
            Call call = usual(drawn);
            if (!(blind && targetLeavesCountOut)
                    && !(collective == Collective.ALLTOALLV && target.line().equals("1.3"))
                    && before.select(call) instanceof Selection.Tuned was
                    && was.choice().algorithm().existsIn(target)
                    && conversion.losses().stream().noneMatch(loss -> loss.cause() == Cause.UNSAFE_ON_TARGET)) {
                assertThat(after.select(call).tunedChoice().orElseThrow().algorithm())
                        .as("%s", call)
                        .isEqualTo(was.choice().algorithm());
            }
        }
    }

    @Property(seed = "6", tries = 100)
    void keepingTheDefaultBreaksNoCall(
            @ForAll("files") RuleFile source,
            @ForAll("converters") Converter converter,
            @ForAll("calls") List<Call> calls) {
        Selector before = selector(source);
        Selector after = selector(converter.convert(source).result());
        Selector plain = selector(converter.withOnlyRules(true).convert(source).result());
        for (Call drawn : calls) {
            Call inPlace = drawn.collective().allowsInPlace() ? drawn.inPlace() : drawn;
            Call nullType = inPlace.common().inPlace() && drawn.collective().hasTwoSides()
                    ? inPlace.withCommon(inPlace.common().withSend(0, Arguments.NULL_POINTER))
                    : drawn;
            for (Call call : List.of(drawn, inPlace, nullType)) {
                if (isSafe(before, call) && isSafe(plain, call)) {
                    assertThat(isSafe(after, call)).as("%s", call).isTrue();
                }
            }
        }
    }

    @Provide
    Arbitrary<RuleFile> files() {
        return Any.ruleFile()
                .with(Flaw.careless())
                .maxSections(7)
                .inAnySyntax()
                .filter(file -> file.sections().stream()
                        .flatMap(section -> section.blocks().stream())
                        .allMatch(block -> block.distribution() == Block.Distribution.ANY));
    }

    @Provide
    Arbitrary<Converter> converters() {
        return Combinators.combine(Any.release().map(Converter::to), Arbitraries.of(false, true))
                .as((converter, classic) -> classic ? converter.withFormat(RuleFile.Format.CLASSIC) : converter)
                .map(converter ->
                        converter.withRanks(Scope.ALL.withMaxRanks(MAX_RANKS).ranks()));
    }

    @Provide
    Arbitrary<List<Call>> calls() {
        return Any.call().ordinary().ranks(2, MAX_RANKS).maxBytes(1 << 22).about(400);
    }

    /** The call of about that size with the datatype that a conversion serves. */
    static Call usual(Call call) {
        return new Axis(
                        call.collective() == Collective.BARRIER ? Measure.NOTHING : Measure.BLOCK_BYTES,
                        Axis.usualTypeBytes(call.collective()))
                .callAt(call.collective(), call.commSize(), call.blockBytes());
    }

    @Test
    void validTypesKeepTheDefaultOfAllgatherButNotOfGather() {
        Converter converter = to("4.1").withRanks(List.of(Interval.of(12)));
        assertThat(convert(converter, "4.0.5", "0").keptDefaults()).doesNotContain(Collective.ALLGATHER);
        assertThat(convert(converter.assuming(Set.of(Assumption.VALID_TYPES)), "4.0.5", "0")
                        .keptDefaults())
                .contains(Collective.ALLGATHER)
                .doesNotContain(Collective.GATHER);
    }

    @Test
    void saysWhatHanTakesAndWhatThenFails() {
        String rules = "1 0 2  2 1 0 6 0 0  8 1 0 4 0 0";
        Conversion conversion = convert(to("5.0").withLayout(new Layout(4)), "4.1", rules);
        assertThat(conversion.losses()).isEmpty();
        assertThat(conversion.keepsRules()).isFalse();
        assertThat(conversion.hanEffects())
                .filteredOn(effect -> effect.collective() == Collective.ALLGATHER)
                .singleElement()
                .satisfies(effect -> {
                    assertThat(effect.toTuned())
                            .containsOnlyKeys("coll_han_allgather_dynamic_global_communicator_module");
                    assertThat(effect.failing().orElseThrow().example().commSize())
                            .isEqualTo(12);
                });
        assertThat(convert(to("5.0"), "4.1", rules).keepsRules()).isTrue();
        assertThat(convert(to("4.1"), "4.1", rules).hanEffects()).isEmpty();
    }

    @Test
    void dividesAllgathervThresholdsForEveryNumberOfRanks() {
        Conversion conversion = convert(to("4.1").withOnlyRules(true), "4.0", "1 1 1 2 2 0 2 0 0 100000 3 0 0");
        assertThat(conversion.keepsRules()).isTrue();
        Selector after = selector(conversion.result());
        assertThat(Observed.of(after, Call.of(Collective.ALLGATHERV, 7001, 14, 1)))
                .isEqualTo("bruck");
        assertThat(Observed.of(after, Call.of(Collective.ALLGATHERV, 7001, 15, 1)))
                .isEqualTo("ring");
    }

    @Test
    void pastAThousandRanksEachPowerOfTwoAndTheOddAndEvenNumberAfterItKeepTheOldDefault() {
        Conversion conversion = convert(to("4.1").assuming(Set.of(Assumption.SAME_ARGUMENTS)), "4.0", "0");
        Selector before = selector(conversion.source());
        Selector after = selector(conversion.result());

        for (int ranks : new int[] {1023, 1024, 1025, 1026, 2048, 2049, 2050, 4096, 4097, 4098}) {
            for (int count : new int[] {1, 4096}) {
                Call call = Call.of(Collective.ALLGATHER, ranks, count, 1);
                assertThat(Observed.of(after, call)).as("%s", call).isEqualTo(Observed.of(before, call));
            }
        }
        assertThat(conversion.losses())
                .filteredOn(loss -> loss.example().region().collective() == Collective.ALLGATHER)
                .isNotEmpty()
                .allSatisfy(loss -> {
                    assertThat(loss.cause()).isEqualTo(Loss.Cause.BETWEEN_BLOCKS);
                    assertThat(loss.ranks().min()).isEqualTo(1027);
                });
    }

    @Test
    void aSectionThatIsLookedUpAlreadyMayHoldTheOldDefault() {
        Converter converter = to("4.1").withRanks(List.of(Interval.of(3)));

        assertThat(convert(converter, "4.0.5", "1 0 1 2 1 0 0 0 0").keptDefaults())
                .contains(Collective.ALLGATHER)
                .doesNotContain(Collective.ALLTOALL);
        assertThat(convert(converter, "4.0.5", "1 0 0").keptDefaults()).doesNotContain(Collective.ALLGATHER);
        assertThat(convert(converter, "3.1.4", "0").keptDefaults()).doesNotContain(Collective.ALLGATHER);
    }

    @Test
    void multipliesThemExactlyOnlyForTheRanksThatGetABlock() {
        String rules = "1 1 1 2 2 0 2 0 0 100 3 0 0";
        Conversion open = convert(to("4.0").withOnlyRules(true), "4.1", rules);
        assertThat(open.losses()).filteredOn(Loss::ofRules).singleElement().satisfies(loss -> {
            assertThat(loss.cause()).isEqualTo(Cause.BETWEEN_BLOCKS);
            assertThat(loss.ranks().min()).isEqualTo(1025);
        });
        Conversion named = convert(to("4.0").withOnlyRules(true).withRanks(List.of(Interval.of(3000))), "4.1", rules);
        assertThat(named.keepsRules()).isTrue();
        assertThat(named.text()).contains("    300000 3 0 0");
        assertThat(named.result().ruleCount()).isEqualTo(4);
    }

    @Test
    void servesOneDatatypeWhereTheOldLookupLeftTheCountOut() {
        Conversion conversion =
                convert(to("4.1").withOnlyRules(true).withTypeBytes(8), "4.0", "1 9 1 2 2 0 1 0 0 64 2 0 0");
        Selector after = selector(conversion.result());
        assertThat(Observed.of(after, Call.of(Collective.GATHER, 7, 100000, 8))).isEqualTo("basic_linear");
        assertThat(Observed.of(after, Call.of(Collective.GATHER, 8, 1, 8))).isEqualTo("binomial");
        assertThat(conversion.losses())
                .filteredOn(Loss::ofRules)
                .extracting(Loss::cause)
                .containsExactly(Cause.SIZE_DEFINITION);
    }

    @Test
    void givesBruckItsRadixAndShiftsClassicBlocksFor6() {
        Converter converter = to("6.0").withFormat(RuleFile.Format.CLASSIC);
        Selector after = selector(
                convert(converter, "5.0", "1 0 2 4 1 0 2 0 0 16 1 0 4 0 0").result());
        Selection at15 = after.select(Call.of(Collective.ALLGATHER, 15, 1, 1));
        assertThat(((Selection.Tuned) at15).choice().fanout()).isEqualTo(2);
        assertThat(Observed.of(after, Call.of(Collective.ALLGATHER, 16, 1, 1))).isEqualTo("ring");
    }

    @Test
    void keepsRulesThatOnlyUnevenCallsReach() {
        Conversion conversion = convert(
                to("5.0").assuming(Set.of(Assumption.CONTIGUOUS_TYPES)), "4.1", "1 12 1 64 3 0 1 0 0 1 4 0 0 2 3 0 0");
        assertThat(conversion.text()).contains("    1 4 0 0");
        assertThat(conversion.losses()).isEmpty();
    }

    @Test
    void namesWhatTheTargetLacks() {
        Conversion conversion = convert(
                to("4.1.6"), "5.0", "rule-file-version-2\n3 0 1 2 1 0 7 0 0\n3 1 2 1 0 4 0 0 16\n7 1 2 1 0 13 0 0\n");
        assertThat(conversion.losses())
                .extracting(Loss::cause)
                .containsExactly(Cause.MISSING_ALGORITHM, Cause.MISSING_ARGUMENT, Cause.SOURCE_ABORTS);
        assertThat(conversion.text()).doesNotContain("rule-file-version");
    }

    @Test
    void keepsAnUnsafeDefaultOnlyOnAPromise() {
        Converter converter = to("4.1").withRanks(Scope.ALL.withMaxRanks(16).ranks());
        Conversion cautious = convert(converter, "4.0", "0");
        assertThat(cautious.keptDefaults())
                .contains(Collective.BCAST)
                .doesNotContain(Collective.ALLGATHER, Collective.REDUCE_SCATTER, Collective.SCATTER, Collective.GATHER);
        assertThat(cautious.keepsRules()).isTrue();
        assertThat(convert(converter.assuming(EnumSet.allOf(Assumption.class)), "4.0", "0")
                        .keptDefaults())
                .contains(Collective.REDUCE_SCATTER, Collective.SCATTER, Collective.GATHER);
        assertThat(convert(converter.withOnlyRules(true), "4.0", "0").result().ruleCount())
                .isZero();
    }

    @Test
    void commentsSurviveARoundTripThroughJsonAndDoNotPileUp() {
        String rules = """
                # Measured in March.
                1 # collectives
                7 # bcast
                1
                # the big partition
                2
                2
                0 6 0 0 # <b>small</b> "ones"
                # from the eager limit
                4096 3 0 0
                """;
        Conversion json = convert(to("6.0"), "5.0", rules);
        Conversion back = to("5.0").convert(json.result());
        assertThat(back.text())
                .contains("# Measured in March.", "# the big partition", "# binomial: <b>small</b> \"ones\"")
                .contains("# from the eager limit\n    4096 3 0 0");
        String again = to("5.0").convert(back.result()).text();
        assertThat(again).isEqualTo(back.text().replace("from Open MPI 6.0.0", "from Open MPI 5.0.11"));
    }

    @Test
    void everyCommentIsKeptOnceWhereverItStands() {
        String rules = """
                # note A
                # collsim: ignore=comment-disagrees
                2 # note B
                # note C
                2 # note D
                1 # note E
                // note F
                2 # note G
                3 # note H
                # note I
                0 3 0 0 # note J
                # 512 4 0 0 note K
                1024 6 0 0 /* note L */
                # note M
                4096 6 0 0 # note N, merged with the rule before
                10 1 # note O, never consulted
                2 1 # collsim: ignore=collective-not-tuned
                0 1 0 0 # note P
                # note Q
                64 1 0 0 # note R, never read
                """;
        for (String target : List.of("4.0", "5.0", "6.0")) {
            Conversion conversion = convert(to(target), "5.0", rules);
            for (String text : List.of(
                    conversion.text(), to("5.0").convert(conversion.result()).text())) {
                "ABCDEFGHIJKLMNOPQR"
                        .chars()
                        .forEach(letter -> assertThat(text).containsOnlyOnce("note " + (char) letter));
                assertThat(text).containsOnlyOnce("collsim: ignore=").contains("collsim: ignore=comment-disagrees");
            }
        }
        assertThat(convert(to("5.0"), "5.0", rules).text())
                .contains("# 512 4 0 0 note K\n    1024 6 0 0")
                .endsWith("# note Q\n# note R, never read\n");
    }

    @Test
    void refusesADroppedFile() {
        assertThatThrownBy(() -> convert(to("5.0"), "4.1", "2\n7 1 2 1 0 6 0 0\n"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("by hand");
        assertThatThrownBy(() -> convert(to("5.0"), "4.1", "2\n7\n1\n2\n3\n0 6 0 0\n64 3 0 0\n2\n1\n2\n1\n0 3 0 0\n"))
                .hasMessageContaining("check --fix");
    }

    @Test
    void needsTheLayoutForASingleNodeBlock() {
        String rules = """
                {"collectives": {"barrier": [
                  {"comm_rank_distribution": "single-node", "rules": [{"alg": "linear"}]}, {"rules": [{"alg": "tree"}]}]}}
                """;
        assertThatThrownBy(() -> convert(to("5.0"), "6.0", rules)).hasMessageContaining("--ppn");
        Selector after = selector(
                convert(to("5.0").withLayout(new Layout(48)), "6.0", rules).result());
        assertThat(Observed.of(after, Call.of(Collective.BARRIER, 48, 0, 0))).isEqualTo("linear");
        assertThat(Observed.of(after, Call.of(Collective.BARRIER, 49, 0, 0))).isEqualTo("tree");
    }

    private static boolean isSafe(Selector selector, Call call) {
        CallTree tree = CallTree.of(selector, call);
        return tree.failure().isEmpty() && tree.settled();
    }

    private static boolean isFromRule(Selection selection) {
        return selection.decidedBy().orElse(null) instanceof Origin.FromRule;
    }

    private static Converter to(String version) {
        return Converter.to(Release.of(version));
    }

    private static Conversion convert(Converter converter, String from, String rules) {
        return converter.convert(RuleFile.read(RuleText.of("test", rules), Release.of(from)));
    }

    private static Selector selector(RuleFile file) {
        return Selector.of(Configuration.of(file.release()).withRules(file));
    }
}
