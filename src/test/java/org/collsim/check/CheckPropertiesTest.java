package org.collsim.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.rules.RandomRules;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.outline.Mistake;
import org.collsim.rules.outline.Outline;
import org.collsim.select.Configuration;
import org.collsim.select.Prognosis;
import org.collsim.select.Selector;
import org.collsim.sim.verify.Verifier;

class CheckPropertiesTest {
    @Provide
    Arbitrary<Release> releases() {
        return Arbitraries.of("1.4.5", "3.1.4", "4.0.5", "4.1.6", "5.0.11", "6.0")
                .map(Release::of);
    }

    @Property(seed = "1")
    void aFileThatPassesHasNoFailingPlainCallAndEveryWitnessFails(
            @ForAll long seed, @ForAll("releases") Release release) {
        RandomRules random = new RandomRules(seed, release);
        Configuration configuration = Configuration.of(release).withRules(random.any());
        Selector selector = Selector.of(configuration);

        CheckResult result = Checker.check(configuration);

        boolean loads = configuration.rules().orElseThrow().loads();
        assertThat(loads || !result.passes(false)).isTrue();
        for (Finding finding : result.findings()) {
            finding.witness().filter(Witness::executed).ifPresent(witness -> {
                assertThat(loads).isTrue();
                assertThat(Verifier.verify(selector, witness.call()).outcome())
                        .isEqualTo(witness.outcome())
                        .isNotEqualTo(Outcome.OK);
            });
        }
        boolean unsafe = result.findings().stream().anyMatch(finding -> finding.code() == Code.NON_COMMUTATIVE_UNSAFE);
        for (int i = 0; i < 400 && result.passes(false); i++) {
            Call call = random.call(Collective.values()[i % Collective.values().length], 70);
            if (call.commutative() || !unsafe) {
                assertThat(Prognosis.of(selector, call).outcomes())
                        .as("%s", call)
                        .isIn(Set.of(Outcome.OK), untuned(call, release));
            }
        }
    }

    /** What is unknown or faulty with no file is not the file's doing. */
    private static Set<Outcome> untuned(Call call, Release release) {
        return Prognosis.of(Selector.of(Configuration.of(release)), call).outcomes();
    }

    @Property(seed = "2")
    void fixingTwiceChangesNoMore(@ForAll long seed, @ForAll("releases") Release release) {
        RuleText once = Fixer.fix(new RandomRules(seed, release).any(), release);

        assertThat(Fixer.fix(once, release).toString()).isEqualTo(once.toString());
    }

    @Property(seed = "3")
    void fixingChangesOnlyWhatTwoProcWouldBreak(@ForAll long seed, @ForAll("releases") Release release) {
        RandomRules random = new RandomRules(seed, release);
        RuleText tidy = RandomRules.text(random.tidy());
        Selector before = Selector.of(Configuration.of(release).withRules(tidy));

        RuleText mended = Fixer.fix(tidy, release);

        Configuration after = Configuration.of(release).withRules(mended);
        assertThat(Checker.check(after).findings()).noneMatch(finding -> finding.code() == Code.TWO_PROC_WRONG_SIZE);
        if (tidy.toString().lines().noneMatch(line -> line.matches("\\d+ [56] .*"))) {
            assertThat(mended.bytes()).isEqualTo(tidy.bytes());
        }
        for (int i = 0; i < 200; i++) {
            Call call = random.call(Collective.values()[i % Collective.values().length], 70);
            var was = Prognosis.of(before, call).root().selected();
            if (call.commSize() == 2
                    || was.filter(choice -> choice.algorithm().isTwoProc()).isEmpty()) {
                assertThat(Prognosis.of(Selector.of(after), call).root().selected())
                        .isEqualTo(was);
            }
        }
    }

    @Property(seed = "4")
    void oneWrongCountIsFoundAtItsLineAndMended(@ForAll long seed, @ForAll("releases") Release release) {
        RandomRules random = new RandomRules(seed, release);
        List<String> tidy = random.tidy();
        List<Integer> counts = new ArrayList<>();
        for (int i = 0; i < tidy.size(); i++) {
            if (tidy.get(i).matches("\\d+ # (collectives|blocks|rules)")) {
                counts.add(i);
            }
        }
        int at = counts.get(random.below(counts.size()));
        String[] words = tidy.get(at).split(" ", 2);
        int count = Integer.parseInt(words[0]);
        List<String> wrong = new ArrayList<>(tidy);
        wrong.set(at, (count > 1 && random.below(2) == 0 ? count - 1 : count + 1 + random.below(2)) + " " + words[1]);
        RuleText text = RandomRules.text(wrong);

        Outline outline = Outline.of(RuleFile.read(text, release));

        assertThat(outline.mistakes())
                .as("%s", text)
                .singleElement()
                .satisfies(mistake -> assertThat(text.line(mistake.offset())).isEqualTo(at + 1));
        boolean maybeCutOff = outline.mistakes().get(0).kind() == Mistake.Kind.ENDS_EARLY;
        assertThat(Fixer.fix(text, release).toString())
                .isEqualTo((maybeCutOff ? text : Fixer.fix(RandomRules.text(tidy), release)).toString());
    }

    @Property(seed = "6", tries = 30)
    void aFileThatIsCutOffAnywhereIsLeftAlone(@ForAll long seed, @ForAll("releases") Release release) {
        String whole = RandomRules.text(new RandomRules(seed, release).tidy()).toString();
        for (int length = 0; length < whole.length(); length++) {
            RuleText cut = RuleText.of("cut", whole.substring(0, length));
            if (!RuleFile.read(cut, release).loads()) {
                assertThat(Fixer.fix(cut, release).toString()).isEqualTo(cut.toString());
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
