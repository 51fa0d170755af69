package org.collsim.report.call;

import java.io.IOException;
import java.io.Writer;
import java.util.Set;
import org.collsim.io.text.Json;
import org.collsim.io.text.Words;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.Selection;
import org.collsim.select.Selection.Bypassed;
import org.collsim.select.other.OtherCollective;
import org.jspecify.annotations.Nullable;

/** What is known of a collective that collsim does not run: who serves it. */
public final class OtherCallReport {
    private OtherCallReport() {}

    public static void write(
            Writer out, boolean json, Release release, OtherCollective collective, int commSize, Selection selection)
            throws IOException {
        record Named(String collective, int commSize) {}
        record OtherView(
                String verdict,
                String release,
                String evidence,
                Named call,
                @Nullable String component,
                Set<Outcome> outcomes,
                String why) {}
        Outcome outcome = selection instanceof Selection.Fatal fatal ? fatal.outcome() : Outcome.UNKNOWN;
        String component = selection.otherComponent().orElse(null);
        String why = selection instanceof Selection.Fatal || selection instanceof Bypassed
                ? selection.reason()
                : "collsim does not model the messages of " + collective
                        + collective
                                .twin()
                                .map(twin -> "; given a size, it answers as for i" + twin + " where libnbc serves both")
                                .orElse("");
        String verdict = outcome.isFailure()
                ? "This call fails: the job stops before it."
                : "Cannot tell how this " + collective + " ends: collsim does not model it.";
        if (json) {
            Json.write(
                    out,
                    new OtherView(
                            verdict,
                            release.toString(),
                            Words.lowerCase(release.evidence()),
                            new Named(collective.toString(), commSize),
                            component,
                            Set.of(outcome),
                            why));
            return;
        }
        out.write(
                verdict + "\n\n" + ExplanationText.labelled("call", collective + " on " + Words.count(commSize, "rank"))
                        + ExplanationText.labelled("release", "Open MPI " + release + ", " + release.evidence())
                        + (component == null
                                ? ""
                                : ExplanationText.labelled("component", component + ": " + selection.reason()))
                        + ExplanationText.labelled("outcome", outcome + ": " + why));
    }
}
