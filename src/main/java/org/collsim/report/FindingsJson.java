package org.collsim.report;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.collsim.check.CheckResult;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.Finding.Witness;
import org.collsim.check.Severity;
import org.collsim.io.text.Json;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;

/** Findings for a program. */
public final class FindingsJson {
    private record RunView(
            Stream<?> checked,
            Stream<?> findings,
            Stream<?> knownFaults,
            Optional<List<InForceView>> inForce,
            Optional<List<BrokenView>> broken,
            Optional<String> diff) {}

    private record CheckedView(
            String release, Optional<String> file, Optional<Boolean> loads, Optional<LaunchView> launch) {}

    private record LaunchView(int number, String place, Optional<Integer> ranks, Optional<Integer> ranksPerNode) {}

    private record InForceView(String release, Optional<Integer> launch, InForce heldFields) {}

    private record BrokenView(String release, CallView callFields, long calls, Code code, Severity severity) {}

    private record FindingView(
            Code code,
            Severity severity,
            PlaceView placeFields,
            String message,
            String remedy,
            Stream<String> releases,
            Optional<Set<Integer>> launches,
            List<Integer> otherLines,
            Optional<WitnessView> witness) {}

    private record PlaceView(
            @Nullable String file, @Nullable Integer line, Optional<Integer> column) {}

    private record FaultCaseView(String release, FaultView faultFields, String message, WitnessView witness) {}

    private record WitnessView(CallView callFields, Outcome outcome, boolean executed, String replay) {}

    private FindingsJson() {}

    /** @param diff what {@code --fix} changed, or no lines */
    public static void write(Writer out, CheckRun run, List<String> diff) throws IOException {
        Stream<?> checked = run.checked().stream().flatMap(FindingsJson::checked);
        Stream<?> findings = run.entries().stream().map(entry -> finding(entry, run));
        Stream<?> faults = run.checked().stream().flatMap(FindingsJson::faults);
        List<InForceView> inForce = new ArrayList<>();
        List<BrokenView> broken = new ArrayList<>();
        for (CheckRun.CheckedLaunch each : run.checked()) {
            String release = each.result().configuration().release().toString();
            if (each.lists() || each.ofScript().isPresent()) {
                inForce.add(new InForceView(release, each.ofScript().map(own -> each.number()), each.inForce()));
            }
            each.result()
                    .broken()
                    .forEach(calls -> broken.add(new BrokenView(
                            release, CallView.of(calls.call()), calls.row().calls(), calls.code(), calls.severity())));
        }
        Optional<String> changes = Json.when(!diff.isEmpty(), String.join("\n", diff) + "\n");
        Json.write(
                out,
                new RunView(checked, findings, faults, Json.unlessEmpty(inForce), Json.unlessEmpty(broken), changes));
    }

    private static Stream<CheckedView> checked(CheckRun.CheckedLaunch checked) {
        Configuration configuration = checked.result().configuration();
        String release = configuration.release().toString();
        Layout layout = configuration.layout();
        Optional<LaunchView> launch = checked.ofScript()
                .map(own -> new LaunchView(
                        checked.number(),
                        own.place(),
                        Json.when(own.ranks() > 0, own.ranks()),
                        Json.when(layout.isKnown(), layout.ranksPerNode())));
        BiFunction<RuleText, Boolean, CheckedView> view =
                (file, loads) -> new CheckedView(release, Optional.of(file.name()), Optional.of(loads), launch);
        List<CheckedView> files = Stream.concat(
                        configuration.rules().stream().map(file -> view.apply(file.text(), file.loads())),
                        configuration.hanRules().stream().map(file -> view.apply(file.text(), file.loads())))
                .toList();
        return files.isEmpty()
                ? Stream.of(new CheckedView(release, Optional.empty(), Optional.empty(), launch))
                : files.stream();
    }

    private static Stream<FaultCaseView> faults(CheckRun.CheckedLaunch checked) {
        CheckResult result = checked.result();
        Release release = result.configuration().release();
        return result.knownFaults().stream().map(known -> {
            WitnessView witness = witness(known.witness(), checked.replay(known.witness()));
            return new FaultCaseView(
                    release.toString(), FaultView.of(release, known.fault()), known.message(), witness);
        });
    }

    private static FindingView finding(CheckRun.SharedFinding entry, CheckRun run) {
        Finding finding = entry.finding();
        PlaceView place = finding.line() == 0
                ? new PlaceView(null, null, Optional.empty())
                : new PlaceView(
                        finding.place().file(),
                        finding.line(),
                        Optional.of(finding.place().column()));
        return new FindingView(
                finding.code(),
                finding.severity(),
                place,
                finding.message(),
                finding.remedy(),
                entry.releases().stream().map(Release::toString),
                Json.when(run.checked().get(0).ofScript().isPresent(), entry.launches()),
                finding.otherLines(),
                finding.witness().map(witness -> witness(witness, entry.replay().orElseThrow())));
    }

    private static WitnessView witness(Witness witness, String replay) {
        return new WitnessView(CallView.of(witness.call()), witness.outcome(), witness.executed(), replay);
    }
}
