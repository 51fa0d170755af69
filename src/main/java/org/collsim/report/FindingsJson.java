package org.collsim.report;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.Finding.Witness;
import org.collsim.check.Severity;
import org.collsim.io.text.Json;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.report.CheckRun.CheckedLaunch;
import org.collsim.report.CheckRun.SharedFinding;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;

/** Findings for a program. */
public final class FindingsJson {
    private record RunView(
            String verdict,
            Stream<?> checked,
            Stream<?> findings,
            Stream<?> knownFaults,
            Optional<List<InForceView>> inForce,
            Optional<List<BrokenView>> broken,
            Optional<String> diff) {}

    private record CheckedView(String release, Optional<GivenFile> fileFields, Optional<LaunchView> launch) {}

    private record LaunchView(int number, String place, Optional<Integer> ranks, Optional<Integer> ranksPerNode) {}

    private record InForceView(String release, Optional<Integer> launch, InForce heldFields) {}

    private record BrokenView(String release, CallView callFields, long calls, Code code, Severity severity) {}

    private record FindingView(
            Code code,
            Severity severity,
            @Nullable String file,
            @Nullable Integer line,
            Optional<Integer> column,
            String message,
            String remedy,
            Stream<String> releases,
            Optional<Set<Integer>> launches,
            List<Integer> otherLines,
            Optional<WitnessView> witness) {}

    private record FaultCaseView(String release, FaultView faultFields, String message, WitnessView witness) {}

    private record WitnessView(CallView callFields, Outcome outcome, boolean executed, String replay) {}

    private FindingsJson() {}

    /** @param diff what {@code --fix} changed, or no lines */
    public static void write(Writer out, CheckRun run, List<String> diff) throws IOException {
        List<InForceView> inForce = new ArrayList<>();
        List<BrokenView> broken = new ArrayList<>();
        for (CheckedLaunch each : run.checked()) {
            String release = each.release().toString();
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
                new RunView(
                        run.verdict(),
                        run.checked().stream().flatMap(FindingsJson::checked),
                        run.entries().stream().map(entry -> finding(entry, run)),
                        run.checked().stream().flatMap(FindingsJson::faults),
                        Json.unlessEmpty(inForce),
                        Json.unlessEmpty(broken),
                        changes));
    }

    private static Stream<CheckedView> checked(CheckedLaunch checked) {
        Configuration configuration = checked.result().configuration();
        String release = configuration.release().toString();
        Layout layout = configuration.layout();
        Optional<LaunchView> launch = checked.ofScript()
                .map(own -> new LaunchView(
                        checked.number(),
                        own.place(),
                        Json.when(own.ranks() > 0, own.ranks()),
                        Json.when(layout.isKnown(), layout.ranksPerNode())));
        List<GivenFile> files = GivenFile.of(configuration);
        return files.isEmpty()
                ? Stream.of(new CheckedView(release, Optional.empty(), launch))
                : files.stream().map(file -> new CheckedView(release, Optional.of(file), launch));
    }

    private static Stream<FaultCaseView> faults(CheckedLaunch checked) {
        Release release = checked.release();
        return checked.result().knownFaults().stream()
                .map(known -> new FaultCaseView(
                        release.toString(),
                        FaultView.of(release, known.fault()),
                        known.message(),
                        witness(known.witness(), checked.replay(known.witness()))));
    }

    private static FindingView finding(SharedFinding entry, CheckRun run) {
        Finding finding = entry.finding();
        boolean placed = finding.line() > 0;
        return new FindingView(
                finding.code(),
                finding.severity(),
                placed ? finding.place().file() : null,
                placed ? finding.line() : null,
                Json.when(placed, finding.place().column()),
                finding.message(),
                finding.remedy(),
                entry.releases().stream().map(Release::toString),
                Json.when(run.checked().getFirst().ofScript().isPresent(), entry.launches()),
                finding.otherLines(),
                finding.witness().map(witness -> witness(witness, entry.replay().orElseThrow())));
    }

    private static WitnessView witness(Witness witness, String replay) {
        return new WitnessView(CallView.of(witness.call()), witness.outcome(), witness.executed(), replay);
    }
}
