package org.collsim.report.html;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.collsim.check.map.Scope;
import org.collsim.cli.Cli;
import org.collsim.mpi.Collective;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.junit.jupiter.api.Test;

/** What the page holds, as far as that can be seen without a browser. */
class HtmlReportTest {
    private static final String HASTY = "report docs/examples/hasty.rules --ompi 4.1.6 ";

    @Test
    void putsAFindingBesideItsLineInItsCollectivesSection() {
        Cli report = Cli.run(HASTY);
        assertThat(report.status()).isZero();
        assertThat(section(report.out(), "allgather"))
                .containsPattern("(?s)id=\"L10\" class=\"error\".*two-proc-wrong-size.*id=\"L11\"")
                .doesNotContain("id=\"L17\"");
        assertThat(section(report.out(), "overview")).contains("href=\"#L10\"", "id=\"L1\"");
    }

    @Test
    void comparesWithTheDefaultOrWithTheSecondConfiguration() {
        assertThat(section(Cli.run(HASTY).out(), "bcast")).contains("<td>basic_linear [line 33]</td>");
        String upgrade = Cli.run(HASTY + "--to 5.0 --ppn 48").out();
        assertThat(section(upgrade, "bcast")).contains("<td>coll/han intra", "data-map=\"otherMap\"");
        assertThat(section(upgrade, "overview")).contains("han-takes-over");
    }

    @Test
    void predictsOnlyWhenAMachineIsNamed() {
        String timed = HASTY + "--collective bcast --ranks 8 --timings docs/examples/cluster-simulated.csv";
        assertThat(Cli.run(timed).out()).contains("\"predicted\":false").doesNotContain("\"predicted\":true");
        assertThat(Cli.run(timed + " --machine ethernet").out())
                .contains("\"predicted\":false", "\"predicted\":true", "simulated on the machine &quot;ethernet");
    }

    @Test
    void saysWhichPredictionsItLeftOut() {
        assertThat(Cli.run(HASTY + "--collective alltoall --ranks 4,8192 --machine infiniband")
                        .out())
                .contains("\"label\":\"4 ranks\"", "8192 ranks would take too long")
                .doesNotContain("\"label\":\"8192 ranks\"");
    }

    @Test
    void showsAllOfADroppedFileOnTheOverview() throws IOException {
        String page = page("dropped", "1\n7\n1\n2\n2\n0 6 0 0\n");
        assertThat(section(page, "overview")).contains("id=\"L6\"", "class=\"error\"");
        assertThat(page).contains("drops dropped whole");
    }

    @Test
    void keepsALongFileShortButShowsItsFindings() throws IOException {
        StringBuilder rules = new StringBuilder("1\n7\n1\n2\n3000\n");
        for (int rule = 0; rule < 3000; rule++) {
            rules.append(rule + (rule == 2500 ? " 13" : " 6") + " 0 0\n");
        }
        assertThat(section(page("long", rules.toString()), "bcast"))
                .contains("lines not shown", "id=\"L2506\" class=\"error\"")
                .doesNotContain("id=\"L2000\"");
    }

    @Test
    void countsTheRowsThatItDoesNotDraw() throws IOException {
        StringBuilder rules = new StringBuilder("1 7 5010\n");
        for (int block = 0; block < 5010; block++) {
            rules.append(2 + block + " 1 0 6 0 0\n");
        }
        assertThat(page("wide", rules.toString())).contains("\"rowsLeftOut\":10}");
    }

    @Test
    void usersTextIsNeverMarkup() throws IOException {
        String page = page("<em>name</em>", "1 7 1 2 1\n0 13 0 0 # </script><em>comment</em> {{title}}\n");
        assertThat(page).doesNotContain("<em>").contains("&lt;em&gt;comment&lt;/em&gt; {{title}}", "\\u003c/script>");
    }

    private static String page(String name, String rules) throws IOException {
        Contents contents = Contents.of(Configuration.of("4.1").withRules(RuleText.of(name, rules)))
                .withScope(Scope.ALL.withCollectives(List.of(Collective.BCAST)));
        StringWriter out = new StringWriter();
        HtmlReport.of(contents, fraction -> {}).write(out);
        return out.toString();
    }

    private static String section(String page, String name) {
        int start = page.indexOf("<section data-name=\"" + name + "\">");
        return page.substring(start, page.indexOf("</section>", start));
    }
}
