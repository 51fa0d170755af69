package org.collsim.batch;

import static org.collsim.mpi.Outcome.HANG;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.collsim.algorithm.Program;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.report.ChoiceColumns;
import org.collsim.rules.HanFile;
import org.collsim.rules.RuleFile.Rejection;
import org.collsim.select.CallTree;
import org.collsim.select.Components.Component;
import org.collsim.select.HanFallback;
import org.collsim.select.HanFallback.Reason;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.verify.EagerLimits;
import org.collsim.sim.verify.Transcript;
import org.collsim.sim.verify.Verdict;
import org.collsim.sim.verify.Verifier;

/** Traced calls in the probe's form: one tab-separated row for each rank. */
final class TraceRows {
    private static final String NONE = "-";

    private final Writer out;
    private final boolean acrossNodes;

    /** Writes the header, which begins with the columns of a case. */
    TraceRows(Writer out, String caseHeader, boolean acrossNodes) throws IOException {
        this.out = out;
        this.acrossNodes = acrossNodes;
        row(
                caseHeader,
                "han_file\tcomponent\than_algorithm\treason",
                ChoiceColumns.HEADER,
                "outcome\trank\trank_outcome",
                "calls",
                "operations",
                "setup");
    }

    private void row(
            String caseColumns, String han, String choice, String ending, String calls, String operations, String setUp)
            throws IOException {
        out.write(
                acrossNodes
                        ? String.join("\t", caseColumns, han, choice, ending, calls, operations, setUp)
                        : String.join("\t", caseColumns, choice, ending, operations));
        out.write('\n');
    }

    /** The probe sets {@code MPI_ERRORS_RETURN}, and calls every rank hung that never got as far as the call. */
    void write(String caseColumns, Selector selector, CallTree tree, EagerLimits eagerLimits) throws IOException {
        Release release = selector.release();
        Execution execution = Execution.of(release, tree);
        Transcript transcript = new Transcript(execution);
        Verdict verdict = Verifier.verify(execution, eagerLimits, transcript);
        CallTree serving = tree.hanFallback()
                .filter(how -> how.reason() == Reason.SUB_CALL_ERROR)
                .map(how -> tree.nested().getLast())
                .orElse(tree);
        String setUp = acrossNodes ? calls(release, tree.setUp(), 1) : "";
        String calls = acrossNodes ? calls(release, List.of(tree), 0) : "";
        for (int rank = 0; rank < execution.size(); rank++) {
            Selection selection = serving.part(rank).selection();
            Outcome own = selector.startupFailure().isEmpty() ? verdict.byRank().get(rank) : HANG;
            row(
                    caseColumns,
                    acrossNodes ? hanFile(selector) + "\t" + route(release, tree, selection) : "",
                    ChoiceColumns.of(release, selection),
                    verdict.outcomeIfErrorsReturn() + "\t" + rank + "\t" + own,
                    calls,
                    operations(transcript.posts(rank)),
                    setUp);
        }
    }

    /** A call whose arguments MPI itself rejects on every rank. */
    void writeRejected(String caseColumns, Selector selector, int ranks, String errorClass) throws IOException {
        for (int rank = 0; rank < ranks; rank++) {
            row(
                    caseColumns,
                    hanFile(selector) + "\t-\t-\t-",
                    ChoiceColumns.NONE,
                    errorClass + "\t" + rank + "\t" + errorClass,
                    NONE,
                    NONE,
                    NONE);
        }
    }

    private static String hanFile(Selector selector) {
        HanFile file = selector.configuration().hanRules().orElse(null);
        if (file == null) {
            return NONE;
        }
        Rejection rejection =
                file.rejection().filter(why -> !why.isUnreadable()).orElse(null);
        if (!selector.configuration().han().usesFile() || (rejection == null && file.entryCount() == 0)) {
            return "empty";
        }
        return rejection == null ? "loaded" : rejection.crash() == Rejection.Crash.YES ? "crash" : "dropped";
    }

    private static String route(Release release, CallTree tree, Selection selection) {
        String component = selection.component();
        if (component.isEmpty()) {
            return "-\t-\t-";
        }
        Optional<SelectedAlgorithm> entered = selection.isBy(Component.HAN)
                ? selection.algorithm()
                : tree.hanFallback().flatMap(HanFallback::entered).map(SelectedAlgorithm.class::cast);
        return component + "\t"
                + entered.map(each -> each.nameIn(release)).orElse(NONE) + "\t"
                + tree.hanFallback()
                        .map(how -> how.reason().toString())
                        .orElse(selection.isBy(Component.HAN) ? NONE : "not-han");
    }

    /** Simpler than the probe's: each kind of call once, the same for all ranks, without its posts and result. */
    private static String calls(Release release, List<CallTree> calls, int depth) {
        StringJoiner items = new StringJoiner(" ").setEmptyValue(NONE);
        for (CallTree tree : calls) {
            Call call = tree.call();
            Selection selection = tree.root().selection();
            if (!selection.component().isEmpty()) {
                String algorithm = selection.tunedChoice().isPresent()
                        ? ChoiceColumns.of(release, selection)
                        : selection
                                        .algorithm()
                                        .map(each -> each.nameIn(release))
                                        .orElse(NONE) + "\t-\t-\t-";
                items.add(String.join(
                        ":",
                        "" + depth,
                        tree.madeAs().map(sub -> sub.on().level()).orElse("all"),
                        selection.component(),
                        call.name(),
                        "" + call.commSize(),
                        "" + call.significant(call.root()).recvCount(),
                        "" + call.blockBytes(),
                        call.collective().isRooted() ? "" + call.root() : NONE,
                        algorithm.replace('\t', ':'),
                        NONE,
                        NONE));
            }
            if (!tree.nested().isEmpty()) {
                items.add(calls(release, tree.nested(), depth + 1));
            }
        }
        return items.toString();
    }

    private static String operations(List<Transcript.Post> posts) {
        StringJoiner items = new StringJoiner(" ").setEmptyValue(NONE);
        for (Transcript.Post post : posts) {
            items.add(post.kindName() + ":" + (post.peer() == Program.ANY_SOURCE ? "any" : post.peer()) + ":"
                    + post.bytes());
        }
        return items.toString();
    }
}
