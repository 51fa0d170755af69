package org.collsim.report.call;

import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.report.Report;
import org.collsim.report.TextPage;
import org.collsim.report.Verdicts;
import org.collsim.select.CallTree;
import org.collsim.select.Explanation;

/**
 * Which algorithm a call gets, why, and how it ends.
 *
 * @param persistent whether the call stands for its {@code _init} form
 */
public record ExplanationReport(Explanation explanation, boolean persistent) implements Report {
    @Override
    public String verdict() {
        Call call = explanation.call();
        Release release = explanation.configuration().release();
        CallTree.Part root = explanation.tree().root();
        String algorithm = root.running()
                .filter(each -> each != SelectedAlgorithm.Self.COPY)
                .map(each -> root.selection().otherComponent().orElse("tuned") + "'s " + each.nameIn(release))
                .orElse("");
        if (explanation.mayFail()) {
            return "This call fails: " + Verdicts.failure(call, explanation.outcomes())
                    + (algorithm.isEmpty() ? "." : " with " + algorithm + ".");
        }
        if (explanation.outcomes().contains(Outcome.UNKNOWN)) {
            return "Cannot tell how this " + call.name() + " ends: it reaches code that collsim does not model.";
        }
        return "This " + call.name()
                + (algorithm.isEmpty() ? " sends no messages" : " runs " + algorithm + " algorithm")
                + (explanation.configuration().whyIgnored().isPresent()
                        ? ", because Open MPI ignores your rules."
                        : ", and works.");
    }

    @Override
    public void details(TextPage out) {
        new ExplanationText(explanation, out).write(persistent);
    }

    @Override
    public Record view() {
        return ExplanationJson.of(explanation, persistent);
    }
}
