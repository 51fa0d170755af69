package org.collsim.check.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.map.Scope;
import org.collsim.mpi.Assumption;
import org.collsim.profile.Profile;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks of only what is new, and of only an application's calls. */
class NarrowedCheckTest {
    private static final CheckOptions PLAIN = CheckOptions.EVERYTHING.assuming(Assumption.SAME_ARGUMENTS);

    /** Allreduce's section, with ~ for a line end. */
    private static Configuration allreduce(String blocks) {
        return Configuration.of("5.0.11").withRules(RuleText.of("f", "1\n2\n" + blocks.replace('~', '\n')));
    }

    @Test
    void aSplitBlockAddsNothingButAWiderRuleOrASecondOneDoes() {
        CheckOptions against = PLAIN.against(allreduce("1~2~2~0 4 0 0~1024 3 0 0"));

        assertThat(Checker.check(allreduce("2~2~2~0 4 0 0~1024 3 0 0~16~2~0 4 0 0~512 6 0 0"), against)
                        .findings())
                .isEmpty();
        assertThat(Checker.check(allreduce("1~2~2~0 4 0 0~2048 3 0 0"), against).findings())
                .extracting(Finding::code)
                .containsExactly(Code.NON_COMMUTATIVE_UNSAFE);
        assertThat(Checker.check(allreduce("1~2~3~0 4 0 0~1024 3 0 0~4096 4 0 0"), against)
                        .findings())
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.line()).isEqualTo(8);
                    assertThat(finding.witness().orElseThrow().call().blockBytes())
                            .isEqualTo(4096);
                });
    }

    @Test
    void aProfileKeepsTheCallsThatItHasAndThoseThatHanMakesForThem(@TempDir Path scratch) throws IOException {
        Path table = Files.writeString(scratch.resolve("calls.tsv"), """
                collective\tcomm_size\tcount\ttype_size\tcalls
                allreduce\t64\t100\t8\t10
                bcast\t35\t100\t8\t20
                alltoall\t35\t100\t8\t30
                """);
        CheckOptions options = new CheckOptions(Scope.ALL.withProfile(Profile.read(table)), Set.of());
        String failsOn = "3~2~1~0 0 0 0~%d~1~0 99 0 0~%d~1~0 0 0 0";

        CheckResult unmet = Checker.check(allreduce(failsOn.formatted(100, 101)), options);
        CheckResult met = Checker.check(allreduce(failsOn.formatted(7, 8)), options);

        assertThat(unmet.findings()).isEmpty();
        assertThat(met.passes(false)).isFalse();
        assertThat(met.broken()).singleElement().satisfies(broken -> {
            assertThat(broken.row().calls()).isEqualTo(20);
            assertThat(broken.code()).isEqualTo(Code.HAN_SET_UP_FAILS);
            assertThat(broken.call().layout().nodes(35)).isEqualTo(7);
        });
    }
}
