package org.collsim.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.collsim.io.InputException;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile.JsonSlip;
import org.collsim.rules.RuleFile.Rejection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Texts here write ` for a double quote, and GOOD for a block that loads. */
class JsonRulesTest {
    @Test
    void everyKeyIsReadDespiteAByteOrderMarkAndTrailingCommas() {
        RuleFile file =
                read("\ufeff\n{`$schema`: `x`, `collectives`: {`reduce`: [{`comm_size_min`: 4, `comm_size_max`: 8,\n"
                        + "`comm_rank_distribution`: `single-node`, `rules`: [\n{`msg_size_min`: 1, `msg_size_max`: `INFINITE`,"
                        + " `alg`: `CHAIN`, `faninout`: 3, `seg_size`: 64, `reqs`: 5,},{`alg`: `0x5`},]},]}}");

        Block block = file.section(Collective.REDUCE).orElseThrow().blocks().get(0);
        Rule rule = block.rules().get(0);
        assertThat(file.slips()).isEmpty();
        assertThat(List.of(block.minRanks(), block.maxRanks(), block.distribution()))
                .containsExactly(4, 8, Block.Distribution.SINGLE_NODE);
        assertThat(rule).isEqualTo(new Rule(1, Long.MAX_VALUE, 2, 3, 64, 5, rule.offset()));
        assertThat(file.text().line(rule.offset())).isEqualTo(4);
        assertThat(block.rules().get(1))
                .usingRecursiveComparison()
                .ignoringFields("offset")
                .isEqualTo(new Rule(0, Long.MAX_VALUE, 5, 0, 0, 0, 0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            []                                                              | NO  | needs a "collectives"
            {`collectives`: []}                                             | NO  | needs a "collectives"
            {`collectives`: {`Bcast`: []}}                                  | NO  | did you mean bcast?
            {`collectives`: {`scattervv`: []}}                              | NO  | is not a collective
            {`collectives`: {`bcast`: [GOOD], `reducescatter`: []}}         | YES | did you mean reduce_scatter?
            {`collectives`: {`bcast`: {}}}                                  | NO  | must be an array of blocks
            {`collectives`: {`bcast`: [{}]}}                                | NO  | needs "rules"
            {`collectives`: {`bcast`: [GOOD, {}]}}                          | YES | needs "rules"
            {`collectives`: {`bcast`: [{`rules`: {`alg`: 1}}]}}             | YES | must be an array
            {`collectives`: {`bcast`: [GOOD, {`rules`: 1}]}}                | NO  | must be an array
            {`collectives`: {`bcast`: [GOOD, {`rules`: [{`reqs`: 1e3}]}]}}  | NO  | must be an integer
            {`collectives`: {`bcast`: [GOOD, {`comm_size_min`: `4`}]}}      | YES | must be an integer
            {`collectives`: {`bcast`: [{`comm_size_min`: 99999999999999999999}]}} | NO | must be an integer
            {`collectives`: {`bcast`: [{`comm_rank_distribution`: 1}]}}     | NO  | must be a string
            {`collectives`: {`gatherv`: [GOOD]}}                            | YES | null pointer
            """)
    void aFaultDropsTheFileOrCrashesTheReader(String text, Rejection.Crash crash, String message) {
        Rejection rejection = read(text).rejection().orElseThrow();

        assertThat(rejection.crash()).isEqualTo(crash);
        assertThat(rejection.message()).contains(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {`rules`: [{`alg`: 1, `segsize`: 1}]}             | UNKNOWN_KEY      | 1 | did you mean "seg_size"?
            {`rules`: [{`alg`: 1, `wholly_other`: 1}]}        | UNKNOWN_KEY      | 1 | the keys here are
            {`rules`: [], `comm_rank_distribution`: `all`}    | UNKNOWN_KEY      | 0 | single-node
            {`rules`: [{`alg`: 1, `alg`: 2}]}                 | REPEATED_KEY     | 1 | remove one
            {`rules`: [], `comm_size_max`: `inf`}             | COMM_MAX_INF     | 0 | leave
            {`rules`: [], `comm_size_max`: 4294967300}        | TRUNCATED        | 0 | below 2147483648
            {`rules`: [{`alg`: 1, `msg_size_max`: -1}]}       | TRUNCATED        | 1 | from 0 up
            {`rules`: [{`alg`: 1.0}]}                         | RULE_WITHOUT_ALG | 1 | add "alg"
            {`rules`: [], `comm_min`: 1}                      | UNKNOWN_KEY      | 0 | the keys here are
            {`comm_size_min`: 1, `comm_size_min`: 2, `rules`: [{`alg`: 1, `msg_size_min`: 0}]} | REPEATED_KEY | 1 | remove one
            GOOD]}, `version`: {`x`: [1                       | UNKNOWN_KEY      | 1 | the keys here are
            {`rules`: [7]}                                    | RULE_WITHOUT_ALG | 1 | add "alg"
            {`rules`: [{`alg`: `binominal`}]}                 | BAD_ALG          | 0 | did you mean "binomial"?
            {`rules`: [{`alg`: 10}]}                          | BAD_ALG          | 0 | choose from basic_linear
            """)
    void aSlipLoadsAndIsNoted(String block, JsonSlip.SlipKind kind, int rules, String remedy) {
        RuleFile file = read("{`collectives`: {`bcast`: [" + block + "]}}");

        assertThat(file.ruleCount()).isEqualTo(rules);
        assertThat(file.slips()).singleElement().satisfies(slip -> {
            assertThat(slip.kind()).isEqualTo(kind);
            assertThat(slip.remedy()).contains(remedy);
        });
    }

    @Test
    void theLastOfARepeatedCollectiveWinsAndANameMayRunOnAfterItsV() {
        RuleFile file = read("{`collectives`: {`allgatherv`: [GOOD], `allgathervx`: [{`rules`: {}}, GOOD]}}");

        assertThat(file.section(Collective.ALLGATHERV).orElseThrow().blocks()).hasSize(2);
    }

    @Test
    void textThatIsNotJsonGoesToTheClassicReader() {
        RuleFile commented = read("{\n// mine\n`collectives`: {}}");

        assertThat(commented.format()).isEqualTo(RuleFile.Format.CLASSIC);
        assertThat(commented
                        .text()
                        .line(commented.jsonSyntaxError().orElseThrow().offset()))
                .isEqualTo(2);
        assertThat(read("{`collectives`: {}} {}").format()).isEqualTo(RuleFile.Format.CLASSIC);
        assertThat(read("{`collectives`: {}}").jsonSyntaxError()).isEmpty();
    }

    @Test
    void nestingPastTheLimitIsRefused() {
        assertThat(read("[".repeat(100) + "]".repeat(100)).format()).isEqualTo(RuleFile.Format.JSON);
        assertThatThrownBy(() -> read("[".repeat(101)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("limit of 100");
    }

    private static RuleFile read(String text) {
        return RuleFile.read(
                RuleText.of(
                        "test", text.replace("GOOD", "{`rules`: [{`alg`: 1}]}").replace('`', '"')),
                Release.of("6.0"));
    }
}
