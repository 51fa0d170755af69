package org.collsim.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.junit.jupiter.api.Test;

class DraftTest {
    private static final Draft.Step DEFAULT = new Draft.Step(0, null, "");
    private static final Draft.Step CHAIN =
            new Draft.Step(64, new Choice(TunedAlgorithm.REDUCE_CHAIN, 3, 1024, 8), "measured");
    private static final Draft DRAFT = new Draft(
            List.of("Ours"),
            Map.of(
                    Collective.REDUCE,
                    List.of(new Draft.Band(4, List.of(DEFAULT)), new Draft.Band(16, List.of(DEFAULT, CHAIN)))));

    @Test
    void theClassicFormHasTheHeaderAndFifthColumnOnlyWhereTheyCanBeRead() {
        assertThat(DRAFT.write(Release.of("5.0.7"), RuleFile.Format.CLASSIC).replaceAll(" +", " "))
                .isEqualTo("""
                rule-file-version-2
                # Ours
                1 # collectives

                11 # reduce
                2 # blocks
                 2 # ranks 2 to 15
                 1 # rules: size, algorithm, fanout, segment size, max requests
                 0 0 0 0 0 # default
                 16 # ranks 16 and up
                 2 # rules: size, algorithm, fanout, segment size, max requests
                 0 0 0 0 0 # default
                 64 2 3 1024 8 # chain: measured
                """);
        assertThat(DRAFT.write(Release.of("5.0.6"), RuleFile.Format.CLASSIC))
                .startsWith("# Ours")
                .contains(" 64 2 3 1024  ");
    }

    @Test
    void jsonUsesTheSpellingsThatTheReaderTakes() {
        assertThat(DRAFT.write(Release.of("6.0"), RuleFile.Format.JSON).replaceAll("\\s|\"", ""))
                .isEqualTo("{comment:[Ours],rule_file_version:3,module:tuned,collectives:{reduce:["
                        + "{comm_size_min:0,comm_size_max:15,rules:[{msg_size_min:0,alg:ignore}]},"
                        + "{comm_size_min:16,rules:[{msg_size_min:0,msg_size_max:63,alg:ignore},"
                        + "{msg_size_min:64,alg:chain,faninout:3,seg_size:1024,reqs:8,comment:measured}]}]}}");
    }

    @Test
    void whatCouldNotLoadIsRefused() {
        Draft.Band band = new Draft.Band(2, List.of(DEFAULT));
        Draft block = new Draft(List.of(), Map.of(Collective.REDUCE_SCATTER_BLOCK, List.of(band)));

        assertThatThrownBy(() -> new Draft.Band(2, List.of(CHAIN))).hasMessageContaining("ascend from size 0");
        assertThatThrownBy(() -> new Draft.Band(2, List.of(DEFAULT, CHAIN, CHAIN)))
                .hasMessageContaining("ascend");
        assertThatThrownBy(() -> new Draft(List.of(), Map.of(Collective.BCAST, List.of(band, band))))
                .hasMessageContaining("ascend");
        assertThatThrownBy(() -> DRAFT.write(Release.of("5.0"), RuleFile.Format.JSON))
                .hasMessageContaining("cannot read JSON");
        assertThatThrownBy(() -> block.write(Release.of("1.4"), RuleFile.Format.CLASSIC))
                .hasMessageContaining("no rule id");
    }
}
