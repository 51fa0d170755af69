package org.collsim.report.html;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.collsim.check.map.Scope;
import org.collsim.cli.Cli;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the page holds, as far as that can be seen without a browser. */
class HtmlReportTest {
    private static final Scope BCAST = Scope.ALL.withCollectives(List.of(Collective.BCAST));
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
        assertThat(section(Cli.run(HASTY).out(), "bcast")).contains("basic_linear [line <a href=\"#L33\">33</a>]");
        String upgrade = Cli.run(HASTY + "--to 5.0 --ppn 48").out();
        assertThat(section(upgrade, "bcast"))
                .contains("data-name=\"after\">coll/han intra", "hasty.rules on Open MPI 5.0");
        assertThat(section(upgrade, "overview")).contains("han-takes-over");
    }

    @Test
    void showsRowsByNodesWithHansTreeAndFile() throws IOException {
        Configuration site = Configuration.of("5.0")
                .withRules(RuleText.of("tuned", "1 7 1 2 1\n0 6 0 0\n"))
                .withHanRules(
                        RuleText.of("han", "1\nbcast\n1\nglobal_communicator\n1\n1\n2\n0 han @simple\n4096 tuned\n"))
                .withLayout(new Layout(48));
        String bcast = section(page(Contents.of(site).withScope(BCAST.withMaxRanks(600))), "bcast");
        assertThat(bcast.lines().filter(line -> line.contains("\"what\">coll/han simple")))
                .isNotEmpty()
                .allMatch(bar -> bar.contains(" even nodes") && bar.contains("href=\"#H8\""))
                .allMatch(bar -> bar.contains("bcast within a node: binomial [line 2]"));
        assertThat(bcast)
                .contains(
                        "49-600 <span class=\"nodes\">on 2-13 uneven nodes",
                        "<h3>bcast across nodes</h3>",
                        "id=\"H9\"");
    }

    @Test
    void hansDroppedFileIsAnErrorWithItsLine() throws IOException {
        RuleText typo = RuleText.of("han", "1\nbcast\n1\nglobal_communicator\n1\n1\n1\n0 han@simple\n");
        String page =
                page(Contents.of(Configuration.of("5.0").withHanRules(typo)).withScope(BCAST));
        assertThat(header(page)).contains("<a href=\"#H8\">han, line 8</a>", "drops the whole file");
        assertThat(section(page, "overview")).contains("id=\"H8\" class=\"error\"");
    }

    @Test
    void tellsWhatAProgramsCallsGetAndWhichAreBroken(@TempDir Path folder) throws IOException {
        Path profile = Files.writeString(folder.resolve("calls.tsv"), """
        collective\tcomm_size\tcount\ttype_size\tcalls\ttotal_us
        bcast\t8\t1048576\t1\t10\t750
        allgather\t4\t128\t1\t5\t250
        """);
        assertThat(section(Cli.run(HASTY + "--profile '" + profile + "'").out(), "overview"))
                .contains("the settings break 5 of its 15 calls")
                .containsPattern(
                        "(?s)allgather, 4 ranks.*25.0%.*two_proc.*#L10.*fails.*bcast, 8 ranks.*75.0%.*basic_linear.*#L33.*>ok<");
    }

    @Test
    void predictsTheShareOfAProgramsTimeThatTheFileSaves(@TempDir Path folder) throws IOException {
        Path profile = Files.writeString(folder.resolve("calls.tsv"), """
        collective\tcomm_size\tcount\ttype_size\tcalls\ttotal_us
        bcast\t16\t64\t1\t10\t800
        barrier\t16\t0\t1\t5\t200
        """);
        Path timings = Files.writeString(
                folder.resolve("timings.csv"),
                "collective,algorithm,ranks,bytes,max_us\nbcast,7,16,64,40\nbcast,1,16,64,10\n");
        Path rules = Files.writeString(folder.resolve("linear.rules"), "1 7 1 2 1 0 1 0 0\n");
        String command = "report '%s' --ompi 4.1.6 --profile '%s' ".formatted(rules, profile);
        assertThat(Cli.run(command).out())
                .contains("break none of its 15 calls")
                .doesNotContain("the file would");
        assertThat(Cli.run(command + "--timings '" + timings + "'").out())
                .contains(
                        "would save 60.0% of this program&#39;s time in collective calls, as predicted from the timings for 80.0%");
        Files.writeString(timings, Files.readString(timings).replace("bcast,7", "bcast,6"));
        assertThat(Cli.run(command + "--timings '" + timings + "'").out())
                .as("the default was not timed")
                .contains("Cannot tell what the file does")
                .doesNotContain("against no file: the same");
        assertThat(Cli.run(command + "--machine ethernet").out())
                .containsPattern("would \\w+ [1-9].* from simulation for 100.0%");
    }

    @Test
    void predictsOnlyWhenAMachineIsNamed() {
        String timed = HASTY + "--collective bcast --ranks 8 --timings docs/examples/cluster-simulated.csv";
        assertThat(Cli.run(timed).out()).contains("\"predicted\":false").doesNotContain("\"predicted\":true");
        assertThat(Cli.run(timed + " --machine ethernet").out())
                .contains("\"predicted\":false", "\"predicted\":true", "simulated on &quot;ethernet");
    }

    @Test
    void saysWhichPredictionsItLeftOut() {
        assertThat(Cli.run(HASTY + "--collective alltoall --ranks 4,8192 --machine infiniband")
                        .out())
                .contains("<option>4 ranks", "8192 ranks would take too long")
                .doesNotContain("<option>8192 ranks");
    }

    @Test
    void showsAllOfADroppedFileOnTheOverview() throws IOException {
        String page = page("dropped", "1\n7\n1\n2\n2\n0 6 0 0\n");
        assertThat(section(page, "overview")).contains("id=\"L6\"", "class=\"error\"");
        assertThat(header(page))
                .contains("finding error", "<a href=\"#L5\">dropped, line 5</a>", "drops the whole file", "What to do")
                .doesNotContain("finds the cause");
    }

    @Test
    void theHeaderStatesTheScope() {
        String options = "--collective bcast --ranks 8,16 --ppn 4 --assume commutative --mca coll_tuned_priority 40"
                + " --timings docs/examples/cluster-simulated.csv";
        assertThat(header(Cli.run(HASTY + options).out()))
                .contains("bcast on 8 ranks and 16 ranks", "4 ranks a node", "coll_tuned_priority")
                .contains(Assumption.COMMUTATIVE.meaning(), "cluster-simulated.csv: ");
    }

    @Test
    void isGreenOnlyIfNothingFailsOutsideTheScopeOrOnTheOtherSide() throws IOException {
        Configuration valid = withRules("sound", "1 7 1 2 1\n0 6 0 0\n");
        Configuration aborts = withRules("aborts", "1 7 2\n2 1 0 6 0 0\n512 1\n0 13 0 0\n");
        Scope small = BCAST.withMaxRanks(256);
        assertThat(header(page(Contents.of(valid).withScope(small)))).contains("chip fine");
        Configuration silenced = withRules(
                "silenced", "1 7 1 2 1\n0 13 0 0 # collsim: ignore=algorithm-out-of-range,nested-collective-rule\n");
        assertThat(header(page(Contents.of(silenced).withScope(small))))
                .contains("0 errors", "comments silence")
                .doesNotContain("chip fine");
        String narrowed = page(Contents.of(aborts).withScope(small));
        assertThat(header(narrowed))
                .containsPattern("chip error.* outside the scope")
                .doesNotContain("chip fine", "0 errors");
        assertThat(section(narrowed, "overview")).contains("on 512 ranks", "href=\"#L4\"");
        assertThat(header(page(Contents.of(valid).comparedWith(aborts).withScope(BCAST))))
                .containsPattern("(?s)First:</b> sound .*0 errors.*Second:</b> aborts .*chip error")
                .doesNotContain("chip fine");
    }

    @Test
    void theOverviewHasTheWorstCellAndTheLossAgainstNoFile(@TempDir Path folder) throws IOException {
        Path timings = Files.writeString(folder.resolve("timings.csv"), """
                collective,algorithm,ranks,bytes,max_us
                alltoallv,1,2,64,40
                alltoallv,2,2,64,10
                alltoallv,1,2,128,10
                alltoallv,2,2,128,10
                """);
        Path rules = Files.writeString(folder.resolve("linear.rules"), "1 4 1 2 1 0 1 0 0\n");
        String page = Cli.run("report '%s' --ompi 4.1.6 --timings '%s'".formatted(rules, timings))
                .out();
        assertThat(section(page, "overview"))
                .contains("2.00\u00d7 slower", "4.00\u00d7 slower", "\"#alltoallv-0m0-64\">alltoallv, 2 ranks, 64 B");
        assertThat(section(page, "alltoallv")).contains("id=\"alltoallv-0m0-64\"");
    }

    @Test
    void predictsWithTheMappingOfTheTimings(@TempDir Path folder) throws IOException {
        List<String> predicted = new ArrayList<>();
        for (String mapping : List.of("core", "node")) {
            Path timings = Files.writeString(
                    folder.resolve(mapping + ".csv"),
                    "collective,algorithm,ranks,map_by,bytes,max_us\nallgather,4,64," + mapping + ",4096,9\n");
            String page = Cli.run(HASTY + "--collective allgather --machine ethernet --timings '" + timings + "'")
                    .out();
            assertThat(page.contains("mapped by node")).isEqualTo(mapping.equals("node"));
            predicted.add(page.lines()
                    .filter(line -> line.startsWith("<script id="))
                    .findFirst()
                    .orElseThrow());
        }
        assertThat(predicted).doesNotHaveDuplicates();
    }

    @Test
    void keepsALongFileShortButShowsItsFindings() throws IOException {
        StringBuilder rules = new StringBuilder("1\n7\n1\n2\n3000\n");
        for (int rule = 0; rule < 3000; rule++) {
            rules.append(rule + (rule == 2500 ? " 13" : " 6") + " 0 0\n");
        }
        assertThat(section(page("long", rules.toString()), "bcast"))
                .contains("lines not shown", "id=\"L2506\" class=\"error\"")
                .contains("bar set several fails")
                .doesNotContain("\"L2000\"", "#L2000\"");
    }

    @Test
    void countsTheRowsThatItDoesNotDraw() throws IOException {
        StringBuilder rules = new StringBuilder("1 7 5010\n");
        for (int block = 0; block < 5010; block++) {
            rules.append(2 + block + " 1 0 6 0 0\n");
        }
        assertThat(page("wide", rules.toString())).contains("Rows that are not drawn: 2010.");
    }

    @Test
    void givesNoCountOfDifferencesThatItDidNotSearchToTheEnd() throws IOException {
        StringBuilder rules = new StringBuilder("1 7 1 2 30000\n");
        for (int rule = 0; rule < 30_000; rule++) {
            rules.append(rule + " " + (3 + rule % 2) + " 0 0\n");
        }
        assertThat(section(page("many", rules.toString()), "bcast"))
                .contains("more ranges than are listed", "lists all");
    }

    @Test
    void usersTextIsNeverMarkup() throws IOException {
        String page = page("<em>name</em>", "1 7 1 2 1\n0 13 0 0 # </script><em>comment</em> {{title}}\n");
        assertThat(page).doesNotContain("<em>").contains("&lt;em&gt;comment&lt;/em&gt; {{title}}");
    }

    private static Configuration withRules(String name, String rules) {
        return Configuration.of("4.1").withRules(RuleText.of(name, rules));
    }

    private static String header(String page) {
        return page.substring(page.indexOf("<header>"), page.indexOf("</header>"));
    }

    private static String page(String name, String rules) throws IOException {
        return page(Contents.of(withRules(name, rules)).withScope(BCAST));
    }

    private static String page(Contents contents) throws IOException {
        StringWriter out = new StringWriter();
        HtmlReport.of(contents, fraction -> {}).write(out);
        return out.toString();
    }

    private static String section(String page, String name) {
        int start = page.indexOf("<section id=\"" + name + "\">");
        return page.substring(start, page.indexOf("</section>", start));
    }
}
