package org.collsim.mca;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.collsim.io.InputException;
import org.collsim.mca.Setting.Source;
import org.collsim.mca.source.ParameterFile;
import org.collsim.mca.source.ParameterProblem;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParametersTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5.0 | 010  | 8
            5.0 | 0x1F | 31
            5.0 | 4KB  | 4096
            5.0 | 1m   | 1048576
            5.0 | 1.5k | 1
            5.0 | -2   | -2
            5.0 | abc  | 0
            5.0 | "23" | 0
            5.0 | 2g   | 77
            1.3 | 4k   | 4
            """)
    void integersFollowC(String release, String text, int value) {
        assertThat(Parameters.none(Release.of(release)).with("x", text).integer("x", 77))
                .isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource({
        "5.0,1,true",
        "5.0,-3,true",
        "5.0,enabled,true",
        "5.0,True,false",
        "5.0,on,false",
        "5.0,0x1,false",
        "5.0,no,false",
        "1.3,true,false",
        "1.3,0x1,true"
    })
    void booleansAreDecimalOrLowerCase(String release, String text, boolean value) {
        assertThat(Parameters.none(Release.of(release)).with("x", text).flag("x"))
                .isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource({
        "5.0,TWO_PROC,5",
        "5.0,two-proc,0",
        "5.0,0x3,3",
        "5.0,7,0",
        "5.0,-1,0",
        "5.0,3 # x,0",
        "1.3,tree,0",
        "1.3,7,0",
        "1.3,-1,-1"
    })
    void algorithmsAreIdsOrNames(String release, String text, int id) {
        Parameters parameters = Parameters.none(Release.of(release)).with("coll_tuned_barrier_algorithm", text);

        assertThat(new TunedParameters(parameters).forcedId(Collective.BARRIER)).isEqualTo(id);
    }

    @Test
    void sourcesRankAsInOpenMpi() {
        assertThat(fromHighest("4.1"))
                .containsSubsequence(
                        Source.OVERRIDE_FILE,
                        Source.COMMAND_LINE,
                        Source.ENVIRONMENT,
                        Source.TUNE_FILE,
                        Source.USER_FILE,
                        Source.SYSTEM_FILE,
                        Source.IMPLIED,
                        Source.DEFAULT);
        assertThat(fromHighest("5.0"))
                .containsSubsequence(Source.ENVIRONMENT, Source.USER_FILE, Source.TUNE_FILE, Source.SYSTEM_FILE);
    }

    private static List<Source> fromHighest(String release) {
        List<Setting> left = new ArrayList<>();
        for (Source source : Source.values()) {
            left.add(0, Setting.of("x", "", source));
        }
        List<Source> order = new ArrayList<>();
        while (!left.isEmpty()) {
            Setting winner = Parameters.of(Release.of(release), left).find("x").orElseThrow();
            order.add(winner.source());
            left.remove(winner);
        }
        return order;
    }

    @Test
    void theLastLineWinsButTheFirstTuneFile() {
        List<Setting> settings = List.of(
                new Setting("x", "1", Source.TUNE_FILE, "a", 1),
                new Setting("x", "2", Source.TUNE_FILE, "a", 2),
                new Setting("x", "3", Source.TUNE_FILE, "b", 1));

        assertThat(Parameters.of(Release.of("4.1"), settings).text("x")).isEqualTo("2");
        assertThat(Parameters.fromEnvironment(Map.of("OMPI_MCA_coll", "^han", "HOME", "/")))
                .containsExactly(Setting.of("coll", "^han", Source.ENVIRONMENT));
    }

    @Test
    void aFileMayMixEveryWayOfWritingASetting() {
        ParameterFile file = ParameterFile.parse("mine", """
                My settings\r
                # a = 0\r
                /* b = 0\r
                 */\r
                c = 1 2\r
                -mca d 3 --mca e "4 5"\r
                export OMPI_MCA_f='6'\r
                """);

        assertThat(file.settings())
                .map(Setting::toString)
                .containsExactly("c = 1 2 (mine:5)", "d = 3 (mine:6)", "e = 4 5 (mine:6)", "f = 6 (mine:7)");
        assertThat(file.crlfLine()).isEqualTo(5);
        assertThat(ParameterFile.parse("etc/openmpi-mca-params-override.conf", "a=1")
                        .settings()
                        .get(0)
                        .source())
                .isEqualTo(Source.OVERRIDE_FILE);
        assertThat(ParameterFile.parse("etc/openmpi-mca-params.conf", "a=1")
                        .settings()
                        .get(0)
                        .source())
                .isEqualTo(Source.SYSTEM_FILE);
    }

    @Test
    void whatIsNoParameterFileIsRefusedWithItsLine() {
        assertThatThrownBy(() -> ParameterFile.parse("mine", "a = 1\ncoll_tuned_priority 30"))
                .isInstanceOf(InputException.class)
                .hasMessage("mine:2: expected name = value");
        assertThatThrownBy(() -> ParameterFile.parse("mine", "\n1\n7"))
                .hasMessageStartingWith("mine:2: no MCA parameters");
    }

    @Test
    void aDumpSurvivesQuotingAndWrapping() {
        ParameterFile dump = ParameterFile.parse("mail", """
                On Monday you wrote:
                > [n1:7] coll_tuned_dynamic_rules_filename= (default)
                > [n1:7]
                > coll_tuned_bcast_algorithm=binomial
                > (file (/etc/x.conf:3))
                > [n1:7] mpi_version=a (b) c (environment)
                > [n1:7] btl_vader_major_version=5 (default)
                > [n1:7] btl_vader_minor_version=0 (default)
                > [n1:7] btl_vader_release_version=3 (default)
                """);

        assertThat(dump.settings().subList(0, 3))
                .containsExactly(
                        new Setting("coll_tuned_dynamic_rules_filename", "", Source.DEFAULT, "mail", 2),
                        new Setting("coll_tuned_bcast_algorithm", "binomial", Source.DUMP, "mail", 4),
                        new Setting("mpi_version", "a (b) c", Source.DUMP, "mail", 6));
        assertThat(dump.version()).contains("5.0.3");
    }

    @Test
    void bothFormsOfOmpiInfoAreRead() {
        ParameterFile pretty = ParameterFile.parse("info", """
                MCA coll: tuned (MCA v2.1.0, API v2.0.0, Component v4.1.6)
                MCA coll tuned: parameter "coll_tuned_priority" (current
                    value: "31", data source: environment, level: 6 tuner/all, type: int)
                MCA coll: parameter "coll" (current value: <none>, data source: default value)
                """);
        ParameterFile parsable = ParameterFile.parse("info", """
                ompi:version:full:5.0.11
                mca:coll:tuned:param:coll_tuned_bcast_algorithm:value:binomial
                mca:coll:tuned:param:coll_tuned_bcast_algorithm:source:default
                mca:coll:tuned:param:coll_tuned_bcast_algorithm:enumerator:value:0:ignore
                mca:btl:tcp:param:btl_tcp_if_include:value:"a:b"
                """);

        assertThat(pretty.settings())
                .containsExactly(
                        new Setting("coll_tuned_priority", "31", Source.DUMP, "info", 2),
                        new Setting("coll", "", Source.DEFAULT, "info", 4));
        assertThat(pretty.version()).contains("4.1.6");
        assertThat(parsable.settings())
                .containsExactly(
                        new Setting("coll_tuned_bcast_algorithm", "binomial", Source.DEFAULT, "info", 2),
                        new Setting("btl_tcp_if_include", "a:b", Source.DUMP, "info", 5));
        assertThat(parsable.version()).contains("5.0.11");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            5.0 | coll_tuned_use_dynamic_rule             | 1       | did you mean coll_tuned_use_dynamic_rules?
            5.0 | COLL_TUNED_PRIORITY                     | 1       | did you mean coll_tuned_priority?
            5.0 | coll_tune_bcast_algorithm               | 1       | did you mean coll_tuned_bcast_algorithm?
            5.0 | coll_tuned_verbose                      | 1       | Open MPI 6.0.0 has it
            5.0 | coll_tuned_use_dynamic_rules            | True    | dynamic rules stay off
            1.4 | coll_tuned_use_dynamic_rules            | true    | dynamic rules stay off
            5.0 | coll_tuned_bcast_algorithm              | binomal | did you mean binomial?
            1.4 | coll_tuned_bcast_algorithm              | chain   | from 1 to 6
            5.0 | coll_tuned_bcast_algorithm_segmentsize  | 1.5k    | is read as 1
            5.0 | coll_tuned_bcast_algorithm_segmentsize  | 2g      | does not fit 32 bits
            5.0 | coll_tuned_dynamic_rules_filename       | "a"     | part of the name
            5.0 | coll_tuned_bcast_algorithm_segmentsize  | 64k     | ''
            5.0 | coll_han_use_bcast_algorithm            | 1       | ''
            """)
    void aSettingThatWillNotWorkIsNamed(String release, String name, String value, String words) {
        List<ParameterProblem> problems =
                ParameterProblem.findAll(Parameters.none(Release.of(release)).with(name, value));

        assertThat(problems)
                .hasSize(words.isEmpty() ? 0 : 1)
                .allMatch(problem -> (problem.message() + problem.remedy()).contains(words));
    }
}
