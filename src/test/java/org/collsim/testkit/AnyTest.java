package org.collsim.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;
import org.collsim.rules.HanFile;
import org.collsim.rules.RuleFile;
import org.junit.jupiter.api.Test;

class AnyTest {
    @Provide
    Arbitrary<RuleFile> valid() {
        return Any.ruleFile().inAnySyntax();
    }

    @Provide
    Arbitrary<RuleFile> careless() {
        return Any.ruleFile().with(Flaw.careless());
    }

    @Provide
    Arbitrary<HanFile> hanFiles() {
        return Any.release()
                .filter(release -> release.has(HanTrait.HAS_HAN))
                .flatMap(release -> Any.hanFile(release, List.of(Collective.BCAST, Collective.GATHER))
                        .map(text -> HanFile.read(text, release)));
    }

    @Property(seed = "1")
    void filesLoadWhereTheyPromiseTo(
            @ForAll("valid") RuleFile valid, @ForAll("careless") RuleFile careless, @ForAll("hanFiles") HanFile han) {
        assertThat(valid.rejection()).isEmpty();
        assertThat(careless.rejection()).isEmpty();
        assertThat(han.rejection()).isEmpty();
    }

    @Test
    void damageDropsSomeFilesAndLeavesOthers() {
        assertThat(Any.samples(Any.ruleFile().damaged(), 200, 1))
                .filteredOn(RuleFile::loads)
                .hasSizeBetween(40, 160);
        Release release = Release.of("5.0");
        assertThat(Any.samples(Any.damagedHanFile(release, List.of(Collective.BCAST)), 200, 1))
                .filteredOn(text -> HanFile.read(text, release).loads())
                .hasSizeBetween(10, 160);
    }

    @Test
    void anArbitraryThatHasBeenUsedCanStillBeNarrowed() {
        CallArbitrary calls = Any.call();
        RuleFileArbitrary files = Any.ruleFile();
        Any.samples(calls, 1, 1);
        Any.samples(files, 1, 1);
        assertThat(Any.samples(calls.of(Collective.SCAN), 20, 1))
                .allMatch(call -> call.collective() == Collective.SCAN);
        assertThat(Any.samples(files.on("3.1"), 20, 1))
                .allMatch(file -> file.release().line().equals("3.1"));
    }

    @Test
    void callsKeepToTheirBoundsAndHaveEveryShape() {
        List<Call> calls =
                Any.samples(Any.call().ranks(3, 20).orAcrossNodes().orEmpty().orNonBlocking(), 2000, 1);
        assertThat(calls).extracting(Call::commSize).contains(3, 20).allMatch(ranks -> ranks >= 3 && ranks <= 20);
        assertThat(calls).extracting(Call::collective).contains(Collective.values());
        assertThat(calls)
                .anyMatch(call -> !call.blocking())
                .anyMatch(call -> !call.isUniform())
                .anyMatch(call -> !call.commutative())
                .anyMatch(call -> call.root() > 0)
                .anyMatch(call -> !call.layout().isKnown())
                .anyMatch(call -> call.layout().isByNode())
                .anyMatch(call -> !call.layout().isEven(call.commSize()))
                .anyMatch(call -> !call.layout().isByNode() && !call.layout().isConsecutive(call.commSize()));
        assertThat(Any.samples(Any.call().ranks(3, 20).orAcrossNodes().orEmpty().orNonBlocking(), 2000, 1))
                .isEqualTo(calls);
    }
}
