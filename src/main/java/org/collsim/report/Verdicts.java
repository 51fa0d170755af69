package org.collsim.report;

import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.WARNING;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.collsim.check.CheckResult;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.compare.Diff;
import org.collsim.check.map.Scope;
import org.collsim.io.text.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.select.CallTree;
import org.collsim.select.Selector;

/** The short sentences with which answers begin. */
public final class Verdicts {
    private Verdicts() {}

    /** Such as {@code allgather aborts on 3 ranks}, for outcomes of which at least one is a failure. */
    public static String failure(Call call, Collection<Outcome> outcomes) {
        List<String> verbs = outcomes.stream()
                .filter(Outcome::isFailure)
                .map(outcome -> switch (outcome) {
                    case WRONG -> "give a wrong result";
                    case HANG -> "hang";
                    case CRASH -> "crash";
                    default -> "abort";
                })
                .distinct()
                .toList();
        return call.name() + " "
                + (verbs.size() > 1 || outcomes.contains(Outcome.OK)
                        ? "may " + Words.list(verbs, "or")
                        : verbs.getFirst().replaceFirst("^crash", "crashe").replaceFirst("^\\w+", "$0s"))
                + " on " + Words.count(call.commSize(), "rank")
                + (call.spansNodes() ? " across nodes" : "");
    }

    /** What a finding comes to, as a clause. */
    public static String gist(Finding finding) {
        return finding.witness()
                .map(example -> failure(example.call(), Set.of(example.outcome())))
                .orElseGet(() -> finding.code()
                        .summary()
                        .replaceFirst("\\.$", "")
                        .replaceFirst(
                                "^(?!Open MPI|MPI_)[A-Z]",
                                finding.code().summary().substring(0, 1).toLowerCase(Locale.ROOT)));
    }

    /** The answer of a check. */
    public static String of(List<CheckResult> results, Scope scope) {
        for (CheckResult result : results) {
            for (Finding error : result.findings(ERROR)) {
                boolean dropped = GivenFile.of(result.configuration()).stream()
                        .anyMatch(file -> !file.loads()
                                && file.file().equals(error.place().file()));
                return "Do not deploy: "
                        + (dropped
                                        && error.witness().isEmpty()
                                        && Selector.of(result.configuration())
                                                .startupFailure()
                                                .isEmpty()
                                ? "Open MPI ignores the whole rule file, because of a mistake on line " + error.line()
                                : gist(error))
                        + ".";
            }
        }
        List<Finding> warnings = results.stream()
                .flatMap(result -> result.findings(WARNING).stream())
                .toList();
        Optional<Finding> failing =
                warnings.stream().filter(each -> each.witness().isPresent()).findFirst();
        if (warnings.stream().anyMatch(each -> each.code() == Code.CANNOT_TELL)) {
            return "Cannot tell whether this is safe: part of the launch is known only when the job runs.";
        }
        if (warnings.stream().anyMatch(each -> each.code() == Code.OUTCOME_UNKNOWN)) {
            return "Cannot tell whether this is safe: some calls go to code that collsim does not model.";
        }
        if (failing.isPresent()) {
            return "Safe only for some programs: with unusual arguments, " + gist(failing.get()) + ".";
        }
        if (scope.profile().isPresent() && results.stream().allMatch(result -> isIdle(result, scope))) {
            return "Safe, but it does not help this program: none of its calls gets another algorithm.";
        }
        return !warnings.isEmpty()
                ? "No call is known to fail, but the settings may not do what you meant; read the warnings."
                : "No problem found: the settings break none of the "
                        + (scope.profile().isPresent() ? "program's calls" : "calls that collsim checked")
                        + (results.stream().anyMatch(result -> result.silenced() > 0)
                                ? ", apart from silenced findings."
                                : ".");
    }

    private static boolean isIdle(CheckResult result, Scope scope) {
        Selector with = Selector.of(result.configuration());
        Selector without = Selector.of(Diff.baseline(result.configuration()));
        return result.knownFaults().isEmpty()
                && !GivenFile.of(result.configuration()).isEmpty()
                && scope.profiled().stream()
                        .flatMap(row -> row.samples().stream())
                        .allMatch(call -> {
                            CallTree tree = CallTree.of(with, call);
                            return tree.works()
                                    && tree.algorithms()
                                            .equals(CallTree.of(without, call).algorithms());
                        });
    }

    /** What to do about a check's findings. */
    public static String nextStep(List<CheckResult> results) {
        return results.stream().anyMatch(result -> !result.passes(false))
                ? "fix the errors, and check again."
                        + (results.stream()
                                                .flatMap(result -> result.findings(ERROR).stream())
                                                .allMatch(error -> error.code() == Code.DYNAMIC_RULES_OFF)
                                        || GivenFile.of(results.getFirst().configuration())
                                                .isEmpty()
                                ? ""
                                : " 'collsim check --fix' corrects the simple mistakes in a rule file.")
                : results.stream().anyMatch(result -> !result.passes(true))
                        ? "decide whether the warnings concern your programs. 'collsim check --explain CODE' describes each kind."
                        : results.stream()
                                        .allMatch(result -> GivenFile.of(result.configuration())
                                                .isEmpty())
                                ? "nothing needs fixing. 'collsim autotune' looks for faster settings."
                                : "'collsim deploy' writes the files to install, and a script that verifies them on the real library.";
    }
}
