package org.collsim.report;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.collsim.catalogue.Fallback;
import org.collsim.catalogue.Fallbacks;
import org.collsim.io.Words;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.MessageTrait;
import org.collsim.release.Release;
import org.collsim.select.Origin;
import org.collsim.select.Selection;
import org.collsim.sim.Execution;
import org.collsim.sim.verify.Problem;
import org.collsim.sim.verify.Rounds;
import org.collsim.sim.verify.Verdict;

/** A traced call for people: what runs, a table of rounds, and the verdict. */
public final class TraceText {
    private static final int LINE_WIDTH = 72;

    private TraceText() {}

    public static void write(Writer out, Execution execution, Verdict verdict, Rounds rounds) throws IOException {
        Call call = execution.call();
        out.write(call.collective() + " on " + Words.count(call.commSize(), "rank") + ", Open MPI "
                + execution.release() + " (" + evidence(execution.release()) + ")\n");
        writeParts(out, execution, "  ");
        if (rounds.count() > 0) {
            out.write("\n" + table(rounds));
        }
        if (rounds.count() > rounds.kept().size()) {
            out.write("... " + Words.count(rounds.count() - rounds.kept().size(), "more round")
                    + "; --all lists every message\n");
        }
        out.write("\n" + Words.count(verdict.messages(), "message") + " with " + Words.count(verdict.bytes(), "byte")
                + " in " + Words.count(rounds.count(), "round") + "\n");
        out.write("verdict: " + verdict.outcome() + summary(call, verdict) + "\n");
        for (Problem problem : verdict.problems()) {
            out.write("  " + Words.printable(problem.toString()) + "\n");
        }
        if (verdict.strayMessages() > 0) {
            out.write("  " + Words.count(verdict.strayMessages(), "message") + " sent but never received\n");
        }
    }

    /** How far the messages of a release can be trusted. */
    static String evidence(Release release) {
        if (release.has(MessageTrait.MESSAGES_RECORDED)) {
            return "messages checked against a real install";
        }
        return release.has(MessageTrait.OLDER_THAN_MODELLED_MESSAGES)
                ? "messages not checked: these are the algorithms of 3.1"
                : "messages not checked: " + release.evidence();
    }

    private static void writeParts(Writer out, Execution execution, String indent) throws IOException {
        Map<String, List<Execution.Part>> alike = new LinkedHashMap<>();
        for (Execution.Part part : execution.parts()) {
            alike.computeIfAbsent(describe(execution, part), words -> new ArrayList<>())
                    .add(part);
        }
        for (Map.Entry<String, List<Execution.Part>> group : alike.entrySet()) {
            out.write(indent + (alike.size() == 1 ? "" : who(execution, group.getValue()) + ": ")
                    + Words.printable(group.getKey()) + "\n");
            for (Execution nested : group.getValue().get(0).nested()) {
                out.write(indent + "  calls " + nested.call().collective() + ":\n");
                writeParts(out, nested, indent + "    ");
            }
        }
    }

    private static String who(Execution execution, List<Execution.Part> parts) {
        if (parts.stream().anyMatch(execution::standsForOthers)) {
            return "other ranks";
        }
        return (parts.size() == 1 ? "rank " : "ranks ")
                + Words.list(parts.stream().map(Execution.Part::rank).toList(), "and");
    }

    /** What a rank runs, and why. */
    static String describe(Execution execution, Execution.Part part) {
        return describe(execution, part.rank(), part.selection());
    }

    private static String describe(Execution execution, int rank, Selection selection) {
        Release release = execution.release();
        if (selection instanceof Selection.Tuned tuned) {
            StringBuilder words = new StringBuilder(tuned.choice().describe(release) + ", " + origin(tuned.origin()));
            for (Fallback fallback : Fallbacks.chain(release, tuned.choice(), execution.call(), rank)) {
                words.append("; falls back to ")
                        .append(fallback.to().describe(release))
                        .append(", as ")
                        .append(fallback.condition());
            }
            return words
                    + (Fallbacks.runsInPlaceRoutine(release, execution.call(), rank)
                            ? "; runs the in-place routine instead"
                            : "");
        }
        if (selection instanceof Selection.Undefined undefined) {
            return describe(execution, rank, undefined.whenHarmless())
                    + ", assuming that tuned's uninitialised rule pointer is null";
        }
        if (selection instanceof Selection.OutOfRange unknown) {
            return "algorithm " + unknown.id() + ", " + origin(unknown.origin()) + ", which does not exist";
        }
        if (selection instanceof Selection.Elsewhere elsewhere) {
            return "the " + elsewhere.component() + " component, as " + elsewhere.reason();
        }
        return selection instanceof Selection.Bypassed bypassed
                ? bypassed.reason()
                : "fails before it selects an algorithm";
    }

    private static String origin(Origin origin) {
        if (origin instanceof Origin.Forced forced) {
            return "forced by " + forced.setting().name();
        }
        return origin instanceof Origin.FromRule ? "from the rule file" : "from the fixed table";
    }

    private static TextTable table(Rounds rounds) {
        TextTable table = new TextTable("round", "messages", "bytes each", "from>to");
        int number = 0;
        for (Rounds.Round round : rounds.kept()) {
            boolean even = round.smallestBytes() == round.largestBytes();
            List<String> lines = pairs(round, even);
            table.add(
                    ++number,
                    round.messages(),
                    even ? "" + round.largestBytes() : round.smallestBytes() + "-" + round.largestBytes(),
                    lines.get(0));
            lines.stream().skip(1).forEach(line -> table.add("", "", "", line));
        }
        return table;
    }

    private static List<String> pairs(Rounds.Round round, boolean even) {
        List<String> lines = new ArrayList<>();
        StringBuilder line = new StringBuilder();
        for (Rounds.Message message : round.listed()) {
            String pair = message.source() + ">" + message.dest() + (even ? " " : ":" + message.bytes() + " ");
            if (line.length() + pair.length() > LINE_WIDTH) {
                lines.add(line.toString());
                line.setLength(0);
            }
            line.append(pair);
        }
        lines.add(line + (round.listed().size() < round.messages() ? "..." : ""));
        return lines;
    }

    private static String summary(Call call, Verdict verdict) {
        if (verdict.outcome() == Outcome.OK) {
            return call.collective() == Collective.BARRIER
                    ? ", no rank leaves before all have entered"
                    : ", every rank has the right data";
        }
        List<String> counts = new ArrayList<>();
        for (Outcome outcome : EnumSet.copyOf(verdict.byRank())) {
            counts.add(outcome + " on " + Words.count(Collections.frequency(verdict.byRank(), outcome), "rank"));
        }
        return counts.size() == 1 ? " on every rank" : " (" + String.join(", ", counts) + ")";
    }
}
