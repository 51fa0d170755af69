package org.collsim.check.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.check.CheckResult.FaultCase;
import org.collsim.check.Code;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.rules.HanFile;
import org.collsim.rules.Mistake;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.outline.Outline;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.verify.Verifier;
import org.collsim.testkit.Any;

class CheckPropertiesTest {
    @Provide
    Arbitrary<Release> releases() {
        return Arbitraries.of("1.4.5", "3.1.4", "4.0.5", "4.1.6", "5.0.11", "6.0")
                .map(Release::of);
    }

    @Provide
    Arbitrary<RuleFile> tidy() {
        return Any.ruleFile().on(releases());
    }

    @Provide
    Arbitrary<RuleFile> anyFile() {
        return Arbitraries.oneOf(
                Any.ruleFile().on(releases()).inAnySyntax(),
                Any.ruleFile().on(releases()).damaged());
    }

    @Provide
    Arbitrary<List<Call>> calls() {
        return Any.call().ordinary().ranks(2, 70).about(100);
    }

    @Provide
    Arbitrary<HanFile> hanFiles() {
        List<Collective> about = List.of(Collective.ALLREDUCE, Collective.BCAST, Collective.BARRIER);
        return Arbitraries.of("4.1.6", "5.0.11")
                .map(Release::of)
                .flatMap(release -> Any.damagedHanFile(release, about).map(text -> HanFile.read(text, release)));
    }

    private static Configuration with(RuleFile file) {
        return Configuration.of(file.release()).withRules(file);
    }

    static void assertWitnessesFail(CheckResult result) {
        Selector selector = Selector.of(result.configuration());
        Stream.concat(
                        result.findings().stream().flatMap(finding -> finding.witness().stream()),
                        result.knownFaults().stream().map(FaultCase::witness))
                .forEach(witness -> {
                    assertThat(witness.outcome().isFailure()).isTrue();
                    assertThat(CallTree.of(selector, witness.call()).outcomes())
                            .as("%s", witness)
                            .anyMatch(Outcome::isFailure);
                    if (witness.executed()) {
                        assertThat(Verifier.verify(selector, witness.call()).outcome())
                                .isEqualTo(witness.outcome());
                    }
                });
    }

    @Property(seed = "1")
    void aFileThatPassesHasNoFailingPlainCallAndEveryWitnessFails(
            @ForAll("anyFile") RuleFile file, @ForAll("calls") List<Call> calls) {
        Selector selector = Selector.of(with(file));
        Selector untuned = Selector.of(Configuration.of(file.release()));

        CheckResult result = Checker.check(with(file));

        assertThat(file.loads() || !result.passes(false)).isTrue();
        assertWitnessesFail(result);
        for (Call call : result.passes(false) ? calls : List.<Call>of()) {
            Set<Outcome> outcomes = CallTree.of(selector, call).outcomes();
            boolean warned = !result.passes(true) && (!call.commutative() || outcomes.contains(Outcome.OK));
            if (!warned) {
                assertThat(outcomes)
                        .as("%s", call)
                        .isIn(Set.of(Outcome.OK), CallTree.of(untuned, call).outcomes());
            }
        }
    }

    @Property(seed = "7", tries = 40)
    void nothingIsNewAgainstTheSameRulesOnOtherLines(@ForAll("tidy") RuleFile file) {
        Configuration moved = with(file)
                .withRules(RuleText.of(
                        "moved", "# a remark\n\n" + file.text().toString().replace("\n", "\n\n")));

        assertThat(Checker.check(moved, CheckOptions.EVERYTHING.against(with(file)))
                        .findings())
                .isEmpty();
    }

    @Property(seed = "2")
    void fixingTwiceChangesNoMore(@ForAll("anyFile") RuleFile file) {
        RuleText once = Fixer.fix(file.text(), file.release());

        assertThat(Fixer.fix(once, file.release()).toString()).isEqualTo(once.toString());
    }

    @Property(seed = "8", tries = 100)
    void aFileOfHansThatIsDroppedIsAnErrorAndIsMendedWholeOrNotAtAll(@ForAll("hanFiles") HanFile file) {
        Configuration configuration = Configuration.of(file.release())
                .with("coll_han_priority", "100")
                .withHanRules(file.text());

        RuleText fixed = Fixer.fixHan(file.text(), file.release());

        assertThat(file.loads() || !Checker.check(configuration).passes(false)).isTrue();
        assertThat(HanFile.read(fixed, file.release()).loads()
                        || Arrays.equals(fixed.bytes(), file.text().bytes()))
                .isTrue();
        assertThat(Fixer.fixHan(fixed, file.release()).bytes()).isEqualTo(fixed.bytes());
    }

    @Property(seed = "3", tries = 100)
    void fixingChangesOnlyWhatTwoProcWouldBreak(@ForAll("tidy") RuleFile file, @ForAll("calls") List<Call> calls) {
        Selector before = Selector.of(with(file));

        RuleText fixed = Fixer.fix(file.text(), file.release());

        Configuration after = with(file).withRules(fixed);
        assertThat(Checker.check(after).findings()).noneMatch(finding -> finding.code() == Code.TWO_PROC_WRONG_SIZE);
        if (file.text().toString().lines().noneMatch(line -> line.matches("\\d+ [56] .*"))) {
            assertThat(fixed.bytes()).isEqualTo(file.text().bytes());
        }
        Selector selector = Selector.of(after);
        for (Call call : calls) {
            var was = CallTree.of(before, call).root().selected();
            if (call.commSize() == 2
                    || was.filter(choice -> choice.algorithm().isTwoProc()).isEmpty()) {
                assertThat(CallTree.of(selector, call).root().selected()).isEqualTo(was);
            }
        }
    }

    @Property(seed = "4")
    void oneWrongCountIsFoundAtItsLineAndMended(
            @ForAll("tidy") RuleFile file, @ForAll int which, @ForAll("changes") int change) {
        List<String> lines = new ArrayList<>(file.text().toString().lines().toList());
        List<Integer> counts = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).matches("\\d+ # (collectives|blocks|rules)"))
                .boxed()
                .toList();
        int at = counts.get(Math.floorMod(which, counts.size()));
        String[] words = lines.get(at).split(" ", 2);
        int wrong = Integer.parseInt(words[0]) + change;
        Assume.that(wrong > 0);
        lines.set(at, wrong + " " + words[1]);
        RuleText text = RuleText.of("wrong", String.join("\n", lines) + "\n");

        Outline outline = Outline.of(RuleFile.read(text, file.release()));

        assertThat(outline.mistakes())
                .as("%s", text)
                .singleElement()
                .satisfies(mistake -> assertThat(text.line(mistake.offset())).isEqualTo(at + 1));
        boolean maybeCutOff = outline.mistakes().get(0).kind() == Mistake.Kind.ENDS_EARLY;
        assertThat(Fixer.fix(text, file.release()).toString())
                .isEqualTo((maybeCutOff ? text : Fixer.fix(file.text(), file.release())).toString());
    }

    @Provide
    Arbitrary<Integer> changes() {
        return Arbitraries.of(-1, 1, 2);
    }

    @Property(seed = "6", tries = 30)
    void aFileThatIsCutOffAnywhereIsLeftAlone(@ForAll("tidy") RuleFile file) {
        String whole = file.text().toString();
        for (int length = 0; length < whole.length(); length++) {
            RuleText cut = RuleText.of("cut", whole.substring(0, length));
            if (!RuleFile.read(cut, file.release()).loads()) {
                assertThat(Fixer.fix(cut, file.release()).toString()).isEqualTo(cut.toString());
            }
        }
    }

    @Property(seed = "5")
    void anyBytesAtAllGiveAResult(@ForAll("bytes") byte[] bytes, @ForAll("releases") Release release) {
        RuleText text = RuleText.of("any", bytes);
        Configuration configuration = Configuration.of(release).withRules(text);

        CheckResult result = Checker.check(configuration);

        assertThat(configuration.rules().orElseThrow().loads() || !result.passes(false))
                .isTrue();
        assertThat(result.findings()).allMatch(finding -> finding.line() >= 1 && finding.line() <= text.lineCount());
        RuleText once = Fixer.fix(text, release);
        assertThat(Fixer.fix(once, release).bytes()).isEqualTo(once.bytes());
    }

    @Provide
    Arbitrary<byte[]> bytes() {
        Arbitrary<byte[]> wordy = Arbitraries.of(
                        "0", "1", "2", "7", " ", " ", "\n", "\n", "#", "-", "k", ".", "{", "}", "[", "]", "\"", ":",
                        ",", "x", "\r")
                .list()
                .ofMaxSize(60)
                .map(words -> RuleText.of("", String.join("", words)).bytes());
        return Arbitraries.oneOf(
                wordy, wordy, Arbitraries.bytes().array(byte[].class).ofMaxSize(60));
    }
}
