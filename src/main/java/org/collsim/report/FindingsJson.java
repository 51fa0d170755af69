package org.collsim.report;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.check.CheckResult;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.Severity;
import org.collsim.check.Witness;
import org.collsim.io.Json;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.jspecify.annotations.Nullable;

/** Findings for a program. */
public final class FindingsJson {
    private record RunView(Stream<?> checked, Stream<?> findings, Stream<?> knownFaults, Optional<String> diff) {}

    private record CheckedView(String release, Optional<String> file, Optional<Boolean> loads) {}

    private record FindingView(
            Code code,
            Severity severity,
            PlaceView placeFields,
            String message,
            String remedy,
            Stream<String> releases,
            List<Integer> otherLines,
            Optional<WitnessView> witness) {}

    private record PlaceView(
            @Nullable String file, @Nullable Integer line, Optional<Integer> column) {}

    private record FaultCaseView(String release, FaultView faultFields, String message, WitnessView witness) {}

    private record WitnessView(CallView callFields, Outcome outcome, boolean executed, String replay) {}

    private FindingsJson() {}

    /** @param diff what {@code --fix} changed, or no lines */
    public static void write(Writer out, CheckRun run, List<String> diff) throws IOException {
        Stream<?> checked = run.results().stream().flatMap(result -> checked(result.configuration()));
        Stream<?> faults = run.results().stream().flatMap(result -> faults(run, result));
        Optional<String> changes = Json.when(!diff.isEmpty(), String.join("\n", diff) + "\n");
        Json.write(out, new RunView(checked, run.entries().stream().map(FindingsJson::finding), faults, changes));
    }

    private static Stream<CheckedView> checked(Configuration configuration) {
        String release = configuration.release().toString();
        List<CheckedView> files = Stream.concat(
                        configuration.rules().stream().map(file -> checked(release, file.text(), file.loads())),
                        configuration.hanRules().stream().map(file -> checked(release, file.text(), file.loads())))
                .toList();
        return files.isEmpty()
                ? Stream.of(new CheckedView(release, Optional.empty(), Optional.empty()))
                : files.stream();
    }

    private static CheckedView checked(String release, RuleText file, boolean loads) {
        return new CheckedView(release, Optional.of(file.name()), Optional.of(loads));
    }

    private static Stream<FaultCaseView> faults(CheckRun run, CheckResult result) {
        Release release = result.configuration().release();
        return result.knownFaults().stream().map(known -> {
            WitnessView witness = witness(known.witness(), run.replay(result.configuration(), known.witness()));
            return new FaultCaseView(
                    release.toString(), FaultView.of(release, known.fault()), known.message(), witness);
        });
    }

    private static FindingView finding(CheckRun.SharedFinding entry) {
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
                finding.otherLines(),
                finding.witness().map(witness -> witness(witness, entry.replay().orElseThrow())));
    }

    private static WitnessView witness(Witness witness, String replay) {
        return new WitnessView(CallView.of(witness.call()), witness.outcome(), witness.executed(), replay);
    }
}
