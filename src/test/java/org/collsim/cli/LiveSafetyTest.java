package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.collsim.check.compare.Converter;
import org.collsim.check.map.Scope;
import org.collsim.check.search.Fixer;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.timings.Measurements;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.collsim.tune.search.MadeUp;
import org.collsim.tune.search.Tuner;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every legal call on the real library under the files that collsim writes. None that works without a file may fail with it. */
@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_NODES_PREFIX", matches = ".+")
class LiveSafetyTest {
    private static final String HAN_ON = "coll_han_priority";

    @TempDir
    Path folder;

    private final StringBuilder cases = new StringBuilder();
    private final Set<List<Object>> tried = new HashSet<>();
    private final Set<String> algorithms = new TreeSet<>();
    private int files;

    static Stream<String> prefixes() {
        return Stream.of("COLLSIM_OMPI_PREFIX", "COLLSIM_NODES_PREFIX")
                .map(System::getenv)
                .filter(Objects::nonNull);
    }

    private static List<Set<Assumption>> assumptions() {
        List<Set<Assumption>> sets = new ArrayList<>(List.of(Set.of()));
        Stream.of(Assumption.values()).forEach(each -> sets.add(Set.of(each)));
        sets.add(EnumSet.allOf(Assumption.class));
        return sets;
    }

    @ParameterizedTest
    @MethodSource("prefixes")
    void tuneOnOneNode(String prefix) throws IOException, InterruptedException {
        ProbedInstall install = new ProbedInstall(prefix, folder);
        Configuration untuned = Configuration.of(install.release());
        for (int turn = 0; turn < MadeUp.MOST_ALGORITHMS; turn++) {
            Measurements timings = MadeUp.eachInTurn(untuned, turn);
            for (Set<Assumption> assumed : assumptions()) {
                Tuning tuning = Tuner.tune(untuned, timings, TuneOptions.SAFE.withAssumed(assumed));
                add(tuning.configuration(), tuning.parameters(), assumed, "aaaa", "aaaaa");
            }
        }
        assertThat(algorithms)
                .contains("alltoall modified_bruck", "allreduce ring", "scatter binomial", "bcast knomial");
        assertNothingBreaks(install);
    }

    @Test
    void tuneAcrossNodes() throws IOException, InterruptedException {
        ProbedInstall install = new ProbedInstall(System.getenv("COLLSIM_NODES_PREFIX"), folder);
        Configuration untuned =
                Configuration.of(install.release()).with(HAN_ON, "100").withLayout(new Layout(2));
        for (int turn = 0; turn < 3; turn++) {
            Measurements timings = MadeUp.rotatingAcrossNodes(untuned, turn);
            for (Set<Assumption> assumed : assumptions()) {
                Tuning tuning = Tuner.tune(untuned, timings, TuneOptions.SAFE.withAssumed(assumed));
                add(tuning.configuration(), tuning.parameters(), assumed, "aabb", "abab");
            }
        }
        assertThat(algorithms).contains("reduce simple");
        assertNothingBreaks(install);
    }

    @ParameterizedTest
    @MethodSource("prefixes")
    void convertUpdateAndFix(String prefix) throws IOException, InterruptedException {
        ProbedInstall install = new ProbedInstall(prefix, folder);
        Release release = install.release();
        Configuration untuned = Configuration.of(release);
        Configuration old = Configuration.of("4.0");
        for (int turn = 0; turn < MadeUp.MOST_ALGORITHMS; turn += 2) {
            RuleFile source = Tuner.tune(old, MadeUp.eachInTurn(old, turn), TuneOptions.SAFE)
                    .configuration()
                    .rules()
                    .orElseThrow();
            String converted = Converter.to(release)
                    .withRanks(Scope.ALL.withMaxRanks(8).ranks())
                    .convert(source)
                    .text();
            Configuration site = untuned.withRules(RuleText.of("site", converted));
            add(site, Map.of(), Set.of(), "aaaa");
            add(
                    Tuner.tune(site, MadeUp.eachInTurn(untuned, turn + 1), TuneOptions.SAFE)
                            .configuration(),
                    Map.of(),
                    Set.of(),
                    "aaaaa");
        }
        // One block too few is announced, and two_proc serves every number of ranks.
        RuleText hasty = RuleText.of("hasty", "1\n6\n1\n2\n1\n0 5 0 0\n5\n1\n0 5 0 0\n");
        RuleText fixed = Fixer.fix(hasty, release);
        assertThat(fixed.bytes()).isNotEqualTo(hasty.bytes());
        add(untuned.withRules(fixed), Map.of(), Set.of(), "aa", "aaa", "aaaaaa");
        assertNothingBreaks(install);
    }

    /** Adds the calls that the assumptions allow, unless an earlier file already ran them in the same way. */
    private void add(Configuration tuned, Map<String, String> parameters, Set<Assumption> assumed, String... layouts)
            throws IOException {
        String name = "" + files++;
        Files.write(folder.resolve(name), tuned.rules().orElseThrow().text().bytes());
        if (tuned.hanRules().isPresent()) {
            Files.write(
                    folder.resolve(name + ".han"), tuned.hanRules().get().text().bytes());
        }
        Map<String, String> mca = new TreeMap<>(parameters);
        tuned.parameters().find(HAN_ON).ifPresent(setting -> mca.put(HAN_ON, "100"));
        Selector selector = Selector.of(tuned);
        for (String layout : layouts) {
            for (Collective collective : Collective.values()) {
                for (CallKind kind : CallKind.of(collective, assumed)) {
                    for (int count : new int[] {3, 301}) {
                        Call call = kind.apply(Call.of(collective, layout.length(), count, 16)
                                        .withRoot(collective.isRooted() ? 1 : 0))
                                .withLayout(Layout.parse(layout));
                        CallTree tree = CallTree.of(selector, call);
                        boolean ruled = tuned.rules()
                                .flatMap(file -> file.section(collective))
                                .isPresent();
                        if (tried.add(List.of(call, ruled, tree.algorithms()))) {
                            tree.root()
                                    .running()
                                    .ifPresent(algorithm ->
                                            algorithms.add(collective + " " + algorithm.nameIn(tuned.release())));
                            cases.append(NodeTraces.row(
                                    call, mca, tuned.hanRules().isPresent() ? name + ".han" : "-", name));
                        }
                    }
                }
            }
        }
    }

    private void assertNothingBreaks(ProbedInstall install) throws IOException, InterruptedException {
        Map<String, List<Map<String, String>>> ran = run(install, cases.toString());
        assertThat(ran).hasSizeGreaterThan(400);
        Map<String, String> failed = new TreeMap<>();
        ran.forEach((words, ranks) -> {
            Map<String, String> row = ranks.get(0);
            if (!row.get("outcome").equals("ok")) {
                failed.put(
                        NodeTraces.row(
                                TypedOutcomes.call(row),
                                row.get("mca").contains(HAN_ON) ? Map.of(HAN_ON, "100") : Map.of(),
                                "-",
                                "-"),
                        words);
            }
        });
        System.out.println(ran.size() + " calls ran under " + files + " files, and " + failed.size() + " failed");
        assertThat(run(install, String.join("", failed.keySet())).entrySet())
                .as("the failing calls, without a file: %s", failed.values())
                .filteredOn(each -> each.getValue().get(0).get("outcome").equals("ok"))
                .extracting(Map.Entry::getKey)
                .isEmpty();
    }

    private Map<String, List<Map<String, String>>> run(ProbedInstall install, String rows)
            throws IOException, InterruptedException {
        return NodeTraces.cases(install.trace(DrawnJob.HEADER + rows, "--nodes", "--files", folder.toString()));
    }
}
