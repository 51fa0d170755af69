package org.collsim.check.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.collsim.batch.table.RankArguments;
import org.collsim.catalogue.KnownFault;
import org.collsim.catalogue.SubCall.Communicator;
import org.collsim.check.CheckResult;
import org.collsim.check.Code;
import org.collsim.io.files.InputFiles;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.verify.Verifier.Trials;
import org.collsim.testkit.Any;
import org.collsim.testkit.Flaw;
import org.collsim.testkit.Job;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No call on any layout fails without a warning from the check, whether that is told the layout or not. */
class CheckAcrossNodesTest {
    private static final Path RECORDED = Path.of("src/test/resources/recorded/han");
    private static final Set<Code> THROUGH_HAN =
            Set.of(Code.HAN_SUB_CALL_FAILS, Code.HAN_SET_UP_FAILS, Code.HAN_MODULE_CRASH);

    @Provide
    Arbitrary<Job> jobs() {
        Arbitrary<Release> releases =
                Arbitraries.of("4.1.2", "4.1.6", "5.0.2", "5.0.11", "6.0").map(Release::of);
        return Any.job(
                releases,
                Any.call()
                        .ranks(3, 24)
                        .maxBytes(200_000)
                        .acrossNodes()
                        .of(
                                Collective.BARRIER,
                                Collective.BCAST,
                                Collective.REDUCE,
                                Collective.ALLREDUCE,
                                Collective.GATHER,
                                Collective.SCATTER,
                                Collective.ALLGATHER,
                                Collective.ALLGATHERV,
                                Collective.REDUCE_SCATTER),
                Flaw.careless());
    }

    @Property(seed = "1", tries = 150)
    void everyFailingCallIsToldAndEveryWitnessFails(@ForAll("jobs") Job job) {
        Selector selector = Selector.of(job.configuration());
        Set<Outcome> outcomes = Trials.outcomes(selector, CallTree.of(selector, job.call()));

        for (Layout layout : List.of(Layout.UNKNOWN, job.call().layout())) {
            CheckResult result = Checker.check(job.configuration().withLayout(layout));

            CheckPropertiesTest.assertWitnessesFail(result);
            // The fixed decisions, too, can part ranks that pass different arguments.
            boolean usual = untuned(result, job.call()).failure().isEmpty()
                    && Trials.outcomes(selector, untuned(result, job.call())).stream()
                            .anyMatch(Outcome::isFailure);
            if (!usual && outcomes.stream().allMatch(Outcome::isFailure)) {
                assertTold(result, job.call());
            } else if (outcomes.contains(Outcome.UNKNOWN)
                    && untuned(result, job.call()).unmodelled().isEmpty()) {
                assertThat(result.passes(true)).as("unknown, on %s", layout).isFalse();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"4.1.6", "5.0.5", "5.0.11"})
    void everyCallThatFailedForRealIsTold(String version) throws IOException {
        Set<List<String>> failed = new LinkedHashSet<>();
        try (Stream<Path> files = Files.list(RECORDED.resolve(version))) {
            files.sorted()
                    .flatMap(file -> InputFiles.text(file).lines().skip(1))
                    .map(line -> List.of(line.split("\t", -1)))
                    .filter(row -> row.size() > 18 && !row.get(18).equals("ok"))
                    .forEach(row -> failed.add(row.subList(0, 10)));
        }
        Map<List<Object>, CheckResult> results = new HashMap<>();

        assertThat(failed).hasSizeGreaterThan(20).allSatisfy(row -> {
            Call call = call(row);
            for (Layout layout : List.of(Layout.UNKNOWN, call.layout())) {
                assertTold(
                        results.computeIfAbsent(
                                List.of(layout, row.subList(7, 10)),
                                key -> Checker.check(configuration(version, row).withLayout(layout))),
                        call);
            }
        });
    }

    /** The call fails. Either the release is known to have its fault, or the check fails, for han's reason if it has one. */
    private static void assertTold(CheckResult result, Call call) {
        CallTree tree = CallTree.of(Selector.of(result.configuration()), call);
        Optional<CallTree.CallFailure> failure = tree.failure();
        String what = "on " + result.configuration().layout() + ": " + failure.map(CallTree.CallFailure::account) + " "
                + result.findings();
        Optional<KnownFault> fault = failure.flatMap(CallTree.CallFailure::fault);
        if (result.knownFaults().stream().anyMatch(known -> fault.equals(Optional.of(known.fault())))
                && untuned(result, call).failure().isPresent()) {
            return;
        }
        boolean plain = call.isUniform()
                && call.common().sendCount() == call.common().recvCount()
                && call.commutative()
                && !call.common().inPlace()
                && failure.isPresent()
                && tree.settled();
        assertThat(result.passes(!plain)).as(what).isFalse();
        if (plain
                && failure.get().path().stream()
                        .anyMatch(sub -> sub.on() != Communicator.SAME && sub.on() != Communicator.BELOW_HAN)) {
            assertThat(result.findings()).as(what).anyMatch(finding -> THROUGH_HAN.contains(finding.code()));
        }
    }

    private static CallTree untuned(CheckResult result, Call call) {
        return CallTree.of(
                Selector.of(Configuration.of(result.configuration().release()).with("coll_han_priority", "100")), call);
    }

    private static Call call(List<String> row) {
        Call call = Call.named(
                        row.get(1), row.get(0).length(), Integer.parseInt(row.get(2)), Integer.parseInt(row.get(3)))
                .withLayout(Layout.parse(row.get(0)))
                .withCommutative(row.get(4).equals("1"))
                .withRoot(Integer.parseInt(row.get(5)));
        return RankArguments.apply(
                call,
                Stream.of(row.get(6).split(",", -1))
                        .filter(setting -> setting.contains(":"))
                        .toList());
    }

    private static Configuration configuration(String version, List<String> row) {
        Configuration configuration = Configuration.of(version);
        for (String setting :
                row.get(7).equals("-") ? new String[0] : row.get(7).split(" ", -1)) {
            configuration = configuration.with(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        configuration =
                row.get(8).equals("-") ? configuration : configuration.withHanRules(RECORDED.resolve(row.get(8)));
        return row.get(9).equals("-") ? configuration : configuration.withRules(RECORDED.resolve(row.get(9)));
    }
}
