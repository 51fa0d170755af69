package org.collsim.report.call;

import static java.util.stream.Collectors.joining;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Outcome.OK;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.HanChoice;
import org.collsim.catalogue.NbcChoice;
import org.collsim.io.collect.Grouping;
import org.collsim.io.text.Words;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.Release.Evidence;
import org.collsim.release.Versions;
import org.collsim.release.trait.MessageTrait;
import org.collsim.report.CallWords;
import org.collsim.report.Report;
import org.collsim.report.TextPage;
import org.collsim.report.TextTable;
import org.collsim.report.Verdicts;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.sim.verify.Rounds;
import org.collsim.sim.verify.Rounds.Message;
import org.collsim.sim.verify.Trace;
import org.collsim.sim.verify.Verdict;

/** A traced call for people: what runs, a table of rounds, and the verdict.
 *
 * @param persistent whether the call stands for its {@code _init} form
 */
public record TraceReport(Configuration configuration, Trace trace, boolean persistent) implements Report {
    private static final int LINE_WIDTH = 72;
    private static final Versions OTHERS_RECORDED = Versions.of("4.1.6-4.1.6, 5.0.5-5.0.5, 5.0.11-5.0.11, 6.0.0-6.0.0");

    /** The trace must have a transcript. */
    @Override
    public Record view() {
        return new TraceJson(configuration, trace, persistent).view();
    }

    @Override
    public void details(TextPage out) {
        CallTree tree = trace.execution().tree();
        Verdict verdict = trace.verdict();
        Rounds rounds = trace.rounds();
        Release release = configuration.release();
        Call call = trace.execution().call();

        out.line(call.name() + " on " + Words.count(call.commSize(), "rank")
                + (call.spansNodes() ? ", " + CallWords.nodes(call) : "") + ", Open MPI " + release + " ("
                + evidence(release, tree)
                + ")");
        ExplanationText.buffers(release, tree).ifPresent(words -> out.write("  the buffers are " + words + "\n"));
        writeParts(out, tree, "  ");
        if (rounds.count() > 0) {
            out.write("\n" + table(rounds, call));
        }
        if (rounds.count() > rounds.kept().size()) {
            out.write("... " + Words.count(rounds.count() - rounds.kept().size(), "more round")
                    + "; --all lists every message\n");
        }
        out.write("\n" + Words.count(verdict.messages(), "message") + " with " + Words.count(verdict.bytes(), "byte")
                + " in " + Words.count(rounds.count(), "round") + "\n");
        out.line("verdict: " + Words.list(verdict.possible(), "or") + summary(call, verdict)
                + Caveats.suffix(release, call, persistent));
        verdict.problems().forEach(problem -> out.line("  " + problem));
        tree.knownFault(configuration).ifPresent(fault -> out.line("  this is the known bug " + fault));
        if (verdict.strayMessages() > 0) {
            out.write("  " + Words.count(verdict.strayMessages(), "message") + " sent but never received\n");
        }
    }

    @Override
    public String verdict() {
        Call call = trace.execution().call();
        Collection<Outcome> outcomes = trace.verdict().possible();
        return outcomes.stream().anyMatch(Outcome::isFailure)
                ? "This call fails: " + Verdicts.failure(call, outcomes) + "."
                : outcomes.contains(Outcome.UNKNOWN)
                        ? "Cannot tell how this " + call.name() + " ends: it reaches code that collsim does not model."
                        : "This " + call.name() + " works, with "
                                + Words.count(trace.verdict().messages(), "message") + ".";
    }

    /** How far the messages of a release can be trusted. */
    static String evidence(Release release, CallTree tree) {
        if (release.isPrerelease() || tree.call().buffers() == BufferKind.GPU) {
            return "messages not checked: " + (release.isPrerelease() ? release.evidence() : Evidence.READ);
        }
        if (release.has(MessageTrait.MESSAGES_RECORDED)) {
            return wasRun(release, tree)
                    ? "messages checked against a real install"
                    : "messages not checked: han, libnbc and basic of this release come from the source code and have not been tested";
        }
        return "messages not checked: "
                + (release.has(MessageTrait.OLDER_THAN_MODELLED_MESSAGES)
                        ? "these are the algorithms of 3.1"
                        : release.evidence());
    }

    /** Han, libnbc and basic's own algorithms were recorded on fewer releases than tuned. */
    private static boolean wasRun(Release release, CallTree tree) {
        return release.has(OTHERS_RECORDED)
                || tree.algorithms().stream()
                        .flatMap(Optional::stream)
                        .noneMatch(algorithm -> algorithm instanceof HanChoice
                                || algorithm instanceof NbcChoice
                                || tree.selection().displacesTuned());
    }

    private void writeParts(TextPage out, CallTree tree, String indent) {
        Release release = configuration.release();
        tree.hanFallback().ifPresent(how -> out.line(indent + "han " + CallWords.describe(how, configuration)));
        Map<String, List<CallTree.Part>> alike =
                Grouping.inOrder(tree.parts(), part -> words(release, tree.call(), part));
        alike.forEach((words, parts) -> {
            out.line(indent + (alike.size() == 1 ? "" : who(tree, parts) + ": ") + words);
            for (CallTree nested : parts.getFirst().nested()) {
                out.write(indent + "  calls " + ExplanationText.describe(nested) + ":\n");
                writeParts(out, nested, indent + "    ");
            }
        });
    }

    private static String who(CallTree tree, List<CallTree.Part> parts) {
        if (parts.stream().anyMatch(tree::standsForOthers)) {
            return "other ranks";
        }
        return (parts.size() == 1 ? "rank " : "ranks ")
                + Words.list(parts.stream().map(CallTree.Part::rank).toList(), "and");
    }

    /** What a rank runs, and why. */
    private static String words(Release release, Call call, CallTree.Part part) {
        Selection selection = part.selection().atBest();
        String words = selection
                .decidedBy()
                .map(origin ->
                        selection.otherComponent().map(name -> name + " ").orElse("")
                                + selection
                                        .algorithm()
                                        .map(own -> own.describe(release) + ", " + origin.brief())
                                        .orElseGet(() -> "algorithm "
                                                + selection.tunedId().orElseThrow() + ", " + origin.brief()
                                                + ", which does not exist"))
                .orElseGet(() -> selection instanceof Selection.Fatal
                        ? "fails before it selects an algorithm"
                        : selection
                                        .otherComponent()
                                        .map(name -> "the " + name + " component, as ")
                                        .orElse("")
                                + selection.reason());
        return words
                + part.fallbacks().stream()
                        .map(fallback ->
                                "; falls back to " + fallback.to().describe(release) + ", as " + fallback.condition())
                        .collect(joining())
                + (selection.tunedChoice().isPresent() && Fallbacks.runsInPlaceRoutine(release, call, part.rank())
                        ? "; runs the in-place routine instead"
                        : "")
                + (selection.equals(part.selection()) ? "" : ", if tuned's uninitialised rule pointer is null");
    }

    private static TextTable table(Rounds rounds, Call call) {
        TextTable table = new TextTable(
                "round", "messages", "bytes each", call.spansNodes() ? "from>to (>> across nodes)" : "from>to");
        int number = 0;
        for (Rounds.Round round : rounds.kept()) {
            boolean even = round.smallestBytes() == round.largestBytes();
            List<String> lines = pairs(round, even, call);
            table.add(
                    ++number,
                    round.messages(),
                    even ? "" + round.largestBytes() : round.smallestBytes() + "-" + round.largestBytes(),
                    lines.getFirst());
            lines.stream().skip(1).forEach(line -> table.add("", "", "", line));
        }
        return table;
    }

    private static List<String> pairs(Rounds.Round round, boolean even, Call call) {
        List<String> lines = new ArrayList<>();
        StringBuilder line = new StringBuilder();
        for (Message message : round.listed()) {
            String pair = message.source()
                    + (crosses(call, message.source(), message.dest()) ? ">>" : ">")
                    + message.dest()
                    + (even ? " " : ":" + message.bytes() + " ");
            if (line.length() + pair.length() > LINE_WIDTH) {
                lines.add(line.toString());
                line.setLength(0);
            }
            line.append(pair);
        }
        lines.add(line + (round.listed().size() < round.messages() ? "..." : ""));
        return lines;
    }

    private static boolean crosses(Call call, int source, int dest) {
        return call.layout().nodeOf(source, call.commSize()) != call.layout().nodeOf(dest, call.commSize());
    }

    private static String summary(Call call, Verdict verdict) {
        if (!verdict.foreseen().isEmpty() || verdict.outcome() == Outcome.UNKNOWN) {
            return "";
        }
        if (verdict.outcome() == OK) {
            return call.collective() == BARRIER
                    ? ", no rank leaves before all have entered"
                    : ", every rank has the right data";
        }
        List<String> counts = EnumSet.copyOf(verdict.byRank()).stream()
                .map(outcome ->
                        outcome + " on " + Words.count(Collections.frequency(verdict.byRank(), outcome), "rank"))
                .toList();
        return counts.size() == 1 ? " on every rank" : " (" + String.join(", ", counts) + ")";
    }
}
