package org.collsim.check.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.SoftAssertions;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.CheckResult;
import org.collsim.check.Finding;
import org.collsim.cli.Cli;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleFile.Rejection;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Origin;
import org.collsim.select.Region;
import org.collsim.select.Region.Cell;
import org.collsim.select.Selector;
import org.collsim.testkit.Any;
import org.collsim.testkit.Flaw;
import org.collsim.testkit.Slip;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares {@code decide} and {@code check} with a real Open MPI on seeded random and damaged files. Run more of them
 * with {@code -Dcollsim.files=500}, and others with {@code -Dcollsim.seed=N}.
 */
@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_OMPI_PREFIX", matches = ".+")
class LiveCheckTest {
    private static final String PREFIX = System.getenv("COLLSIM_OMPI_PREFIX");
    private static final String QUERY = "collective\tcomm_size\tcount\ttype_size\tcommutative";
    private static final int FILES = Integer.getInteger("collsim.files", 20);
    private static final int MAX_RANKS = 9;
    private static final int MAX_BYTES = 1 << 20;
    private static final int OUTCOME_COLUMN = 11;

    /** A section of its own at the top: tuned serves scan only if the file loads, whatever else is in it. */
    private static final List<String> SENTINEL = List.of("14", "1", "1", "1", "0 2 0 0");

    private record Case(Path stem, RuleFile file, String queries, Map<String, String> expected, boolean watched) {}

    @Test
    void realOpenMpiAgrees(@TempDir Path scratch) throws Exception {
        Release release = Release.of(run(PREFIX + "/bin/ompi_info", "--version").replaceAll("(?s).*?v(\\S+).*", "$1"));
        List<Case> cases = new ArrayList<>();
        for (long seed = Long.getLong("collsim.seed", 0); cases.size() < FILES; seed++) {
            Case each = prepare(scratch.resolve("seed" + seed), seed, release);
            if (each != null) {
                cases.add(each);
            }
        }

        run("src/test/probe/many", PREFIX, scratch.toString());

        SoftAssertions softly = new SoftAssertions();
        int dropped = 0;
        int witnesses = 0;
        int plain = 0;
        for (Case each : cases) {
            String what = each.stem.getFileName() + ":\n" + each.file.text();
            List<String> real = Files.readAllLines(Path.of(each.stem + ".decided"));
            String ours = Cli.runWithInput(
                            each.queries, "decide --ompi " + release + " --rules '" + each.stem + ".rules'")
                    .out();
            softly.assertThat(ours.lines().filter(row -> !real.contains(row)))
                    .as(what)
                    .isEmpty();
            if (each.watched) {
                softly.assertThat(real.get(1).endsWith("bypassed"))
                        .as("dropped? " + what)
                        .isEqualTo(!each.file.loads());
            }
            dropped += each.file.loads() ? 0 : 1;
            for (Map.Entry<String, String> call : each.expected.entrySet()) {
                String row = Files.readAllLines(Path.of(each.stem + ".traced")).stream()
                        .filter(line -> line.startsWith(call.getKey() + "\t"))
                        .findFirst()
                        .orElseThrow();
                softly.assertThat(row.split("\t", -1)[OUTCOME_COLUMN])
                        .as(call.getKey() + " in " + what)
                        .isEqualTo(call.getValue());
                witnesses += call.getValue().equals("ok") ? 0 : 1;
                plain += call.getValue().equals("ok") ? 1 : 0;
            }
        }
        System.out.printf(
                "Open MPI %s: %d files, %d dropped, %d witnesses, %d plain calls%n",
                release, FILES, dropped, witnesses, plain);
        softly.assertAll();
        assertThat(List.of(dropped, witnesses, plain)).doesNotContain(0);
    }

    /** Null for a file that may corrupt the real reader's heap, on which no two runs need agree. */
    private static Case prepare(Path stem, long seed, Release release) throws IOException {
        Random random = new Random(seed * 7919);
        RuleFile drawn = Any.samples(
                        Any.ruleFile().on(release.toString()).with(Flaw.UNKNOWN_ALGORITHM), 1, random.nextLong())
                .get(0);
        List<String> lines = drawn.text().toString().lines().toList();
        boolean watched = !lines.contains("14 # scan")
                && !TunedAlgorithm.of(release, Collective.SCAN).isEmpty();
        List<String> rest = new ArrayList<>(lines.subList(1, lines.size()));
        List<String> whole =
                new ArrayList<>(List.of("" + (Integer.parseInt(lines.get(0).split(" ", -1)[0]) + (watched ? 1 : 0))));
        whole.addAll(watched ? SENTINEL : List.of());
        for (Slip slip : Any.samples(Any.slip(), Math.max(0, random.nextInt(4) - 1), random.nextLong())) {
            rest = slip.damage(rest);
        }
        whole.addAll(rest);
        if (random.nextInt(12) == 0) {
            whole.add(0, "rule-file-version-2");
        }
        RuleText text = RuleText.of("drawn", String.join("\n", whole) + "\n");
        Configuration configuration = Configuration.of(release).withRules(text);
        RuleFile file = configuration.rules().orElseThrow();
        if (file.rejection()
                .filter(rejection -> rejection.crash() != Rejection.Crash.NO)
                .isPresent()) {
            return null;
        }
        CheckResult result = Checker.check(configuration);
        Map<String, String> expected = new LinkedHashMap<>();
        for (Finding finding : result.findings()) {
            finding.witness()
                    .filter(witness -> isReplayable(witness.call()))
                    .ifPresent(witness -> expected.put(
                            row(witness.call()) + "\t0\t-", witness.outcome().toString()));
        }
        StringBuilder queries = new StringBuilder(QUERY + "\n" + row(Call.of(Collective.SCAN, 2, 1, 1)) + "\n");
        Selector selector = Selector.of(configuration);
        int tracedRanks = 2 + random.nextInt(6);
        for (Collective collective : Collective.values()) {
            List<Call> calls = Any.samples(
                    Any.call()
                            .of(collective)
                            .kinds(CallKind.PLAIN, CallKind.NON_COMMUTATIVE)
                            .ranks(2, 70)
                            .maxBytes(MAX_BYTES),
                    file.section(collective).isPresent() ? 60 : 4,
                    random.nextLong());
            calls.forEach(call -> queries.append(row(call)).append('\n'));
            Region plain = Region.all(collective).narrow(Measure.COMMUTATIVE, Interval.of(1));
            for (int ranks : result.passes(false) ? List.of(3, tracedRanks) : List.<Integer>of()) {
                for (Cell cell : selector.cells(plain.narrow(Measure.RANKS, Interval.of(ranks)))) {
                    Call call = cell.region().smallestCall().orElseThrow();
                    if (cell.selection()
                                    .decidedBy()
                                    .filter(Origin.FromRule.class::isInstance)
                                    .isPresent()
                            && isReplayable(call)) {
                        expected.put(row(call) + "\t0\t-", "ok");
                        Call other = calls.get(random.nextInt(calls.size()));
                        expected.put(
                                row(Call.of(
                                                collective,
                                                ranks,
                                                other.common().recvCount(),
                                                other.common().recvTypeBytes()))
                                        + "\t0\t-",
                                "ok");
                    }
                }
            }
        }
        Files.write(Path.of(stem + ".rules"), text.bytes());
        Files.writeString(Path.of(stem + ".decide"), queries);
        if (!expected.isEmpty()) {
            Files.writeString(
                    Path.of(stem + ".trace"), QUERY + "\troot\tsettings\n" + String.join("\n", expected.keySet()));
        }
        boolean sentinelReplaced = file.loads()
                && file.section(Collective.SCAN)
                        .filter(scan -> scan.blocks().isEmpty())
                        .isPresent();
        return new Case(stem, file, queries.toString(), expected, watched && !sentinelReplaced);
    }

    /** The probe is given plain calls on one node, and small ones. */
    private static boolean isReplayable(Call call) {
        return call.isUniform()
                && call.isContiguous()
                && !call.common().inPlace()
                && call.counts().isEmpty()
                && !call.layout().spansNodes(call.commSize())
                && call.common().sendCount() == call.common().recvCount()
                && call.commSize() <= MAX_RANKS
                && call.blockBytes() <= MAX_BYTES
                && call.common().recvCount() <= MAX_BYTES;
    }

    private static String row(Call call) {
        return call.collective() + "\t" + call.commSize() + "\t" + call.common().recvCount() + "\t"
                + call.common().recvTypeBytes() + "\t" + (call.commutative() ? 1 : 0);
    }

    private static String run(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        if (!process.waitFor(60 + 30L * FILES, TimeUnit.SECONDS)) {
            process.destroyForcibly();
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
