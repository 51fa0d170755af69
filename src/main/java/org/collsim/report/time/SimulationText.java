package org.collsim.report.time;

import static org.collsim.mpi.Outcome.WRONG;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.apache.commons.lang3.StringUtils;
import org.collsim.check.safety.Forcing;
import org.collsim.check.safety.Safety.Breakage;
import org.collsim.io.text.Prose;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;
import org.collsim.mpi.Outcome;
import org.collsim.report.CallWords;
import org.collsim.report.TextPage;
import org.collsim.report.TextTable;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.Selection;
import org.collsim.select.Selection.Bypassed;
import org.collsim.select.Selector;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Prediction;
import org.collsim.sim.time.Ranking;
import org.collsim.sim.time.Ranking.Candidate;

/** Predicted times for a person. */
record SimulationText(Simulation simulation, TextPage out) {
    private static final String NOTHING = "-";

    void write() {
        if (simulation.isSweep()) {
            sweep();
        } else {
            call(simulation.rankings().getFirst());
        }
        if (simulation.rankings().stream()
                .flatMap(ranking -> ranking.candidates().stream())
                .anyMatch(SimulationText::isExtrapolated)) {
            out.write(
                    "\nextrapolated: worked out from one node or from part of a long loop; --exact simulates every message\n");
        }
    }

    private void call(Ranking ranking) {
        heading(CallWords.describe(ranking.call()));
        Candidate subject = ranking.subject();
        line(
                subject.selected() ? "selected" : "algorithm",
                simulation.describe(subject)
                        + (subject.fallsBack() ? ", which runs as " + simulation.describe(subject.executed()) : ""));
        if (subject.times().isPresent()) {
            Prediction times = subject.times().get();
            line(
                    "predicted",
                    micros(times.finishNanos()) + " us on the slowest rank, " + micros(times.meanNanos())
                            + " us mean over ranks; " + Words.count(times.messages(), "message") + ", "
                            + Words.count(times.bytes(), "byte") + (times.extrapolated() ? "; extrapolated" : ""));
        }
        if (!subject.works()) {
            line("outcome", failure(subject));
        }
        if (ranking.candidates().size() > 1 && !(subject.selection() instanceof Bypassed)) {
            ranking.best().ifPresent(best -> line("best", verdict(ranking, subject, best)));
            List<RuleAdvice> advice = RuleAdvice.of(simulation, ranking);
            remedies(ranking, advice);
            table(ranking);
            advice.stream().filter(each -> each.objection().isEmpty()).forEach(this::rule);
        }
    }

    private void remedies(Ranking ranking, List<RuleAdvice> advice) {
        for (RuleAdvice each : advice) {
            each.objection()
                    .ifPresent(broken -> line(
                            "not safe",
                            "with a rule for " + each.choice().describe(simulation.release()) + ", " + unsafe(broken)));
        }
        simulation.toTuned(ranking).ifPresent(values -> {
            Configuration changed = simulation.configuration().with(values);
            Selection own = Selector.of(changed).select(ranking.call());
            line("to tuned", Forcing.options(values));
            line("", "tuned then selects " + own.describe(simulation.release()));
            simulation
                    .objection(ranking.call(), changed)
                    .ifPresent(broken -> line("not safe", "with that, " + unsafe(broken)));
        });
    }

    private void rule(RuleAdvice advice) {
        Interval bytes = advice.bytes();
        out.write("\n"
                + Prose.paragraph("Next: try " + advice.choice().describe(simulation.release())
                        + " on a real job. The rule file below selects it only on this number of ranks"
                        + (bytes.max() == 0
                                ? ""
                                : " and from " + Sizes.format(bytes.min()) + " to " + Sizes.format(bytes.max()))
                        + ", where it is predicted to win. "
                        + (simulation.configuration().rules().isPresent()
                                ? "It replaces your rule file, so merge the two. "
                                : "")
                        + "Save it as FILE:")
                + "\n" + advice.rules()
                + advice.hanRules()
                        .map(han -> "\nHan has this call, so also save this as HAN_FILE:\n\n" + han)
                        .orElse("")
                + "\nThen give mpirun:\n\n");
        advice.parameters().forEach((name, value) -> out.write("  --mca " + name + " " + value + "\n"));
    }

    private static String unsafe(Breakage broken) {
        return broken
                + broken.ruledOutBy()
                        .map(promise -> " (see --assume " + promise + ")")
                        .orElse("");
    }

    private static boolean isExtrapolated(Candidate candidate) {
        return candidate.times().filter(Prediction::extrapolated).isPresent();
    }

    private String verdict(Ranking ranking, Candidate subject, Candidate best) {
        if (best.selected()) {
            return "the selected one";
        }
        return simulation.describe(best)
                + (subject.works() ? "; the selected one takes " + ratio(ranking, subject) + " times as long" : "");
    }

    private void table(Ranking ranking) {
        TextTable table = new TextTable("id", "algorithm", "slowest us", "mean us", "x best", "messages", "bytes", "");
        for (Candidate candidate : ranking.candidates()) {
            List<String> remarks = new ArrayList<>();
            if (candidate.selected()) {
                remarks.add("selected");
            }
            if (candidate.fallsBack()) {
                remarks.add("runs as " + simulation.describe(candidate.executed()));
            }
            if (!candidate.works()) {
                remarks.add(failure(candidate));
            }
            if (isExtrapolated(candidate)) {
                remarks.add("extrapolated");
            }
            table.add(
                    candidate
                            .choice()
                            .<Object>map(choice -> choice.algorithm().id())
                            .orElse(NOTHING),
                    simulation.describe(candidate),
                    time(candidate, Prediction::finishNanos),
                    time(candidate, Prediction::meanNanos),
                    ratio(ranking, candidate),
                    candidate.times().<Object>map(Prediction::messages).orElse(NOTHING),
                    candidate.times().<Object>map(Prediction::bytes).orElse(NOTHING),
                    String.join("; ", remarks));
        }
        out.write("\n" + table);
    }

    private void sweep() {
        heading("predicted times of " + simulation.rankings().getFirst().call().collective());
        boolean compared = simulation.rankings().stream()
                .anyMatch(ranking -> ranking.candidates().size() > 1);
        String subjectColumn = simulation.rankings().getFirst().subject().selected() ? "selected" : "algorithm";
        TextTable table = compared
                ? new TextTable(
                        "ranks", "size", subjectColumn, "slowest us", "mean us", "best", "best us", "x best", "")
                : new TextTable("ranks", "size", subjectColumn, "slowest us", "mean us", "");
        for (Ranking ranking : simulation.rankings()) {
            Candidate subject = ranking.subject();
            List<Object> cells = new ArrayList<>(List.of(
                    ranking.call().commSize(),
                    Sizes.format(ranking.call().osuBytes()),
                    simulation.describe(subject),
                    time(subject, Prediction::finishNanos),
                    time(subject, Prediction::meanNanos)));
            if (compared) {
                Optional<Candidate> best = ranking.best();
                cells.add(best.map(simulation::describe).orElse(NOTHING));
                cells.add(
                        best.map(found -> time(found, Prediction::finishNanos)).orElse(NOTHING));
                cells.add(ratio(ranking, subject));
            }
            cells.add(sweepRemark(ranking));
            table.add(cells.toArray());
        }
        out.write("\n" + table);
    }

    private String sweepRemark(Ranking ranking) {
        long skipped = ranking.candidates().stream()
                .filter(candidate -> candidate.prediction().isEmpty())
                .count();
        List<String> remarks = new ArrayList<>();
        if (!ranking.subject().works()) {
            remarks.add(failure(ranking.subject()));
        } else if (skipped > 0) {
            remarks.add(skipped + " skipped");
        }
        if (isExtrapolated(ranking.subject())
                || ranking.best().filter(SimulationText::isExtrapolated).isPresent()) {
            remarks.add("extrapolated");
        }
        return String.join("; ", remarks);
    }

    private void heading(String subject) {
        Machine machine = simulation.machine();
        out.write(subject + ", Open MPI " + simulation.release() + "\n");
        line(
                "machine",
                machine.name() + ", " + simulation.rankings().getFirst().call().layout() + " (" + machine.source()
                        + ")");
    }

    private void line(String label, String content) {
        out.hanging(StringUtils.rightPad(label.isEmpty() ? "" : label + ":", 11), content);
    }

    private static String failure(Candidate candidate) {
        if (candidate.prediction().isEmpty()) {
            return "skipped: " + candidate.whySkipped();
        }
        Outcome outcome = candidate.prediction().get().outcome();
        return outcome == WRONG
                ? "wrong result"
                : outcome == Outcome.UNKNOWN ? "unknown, as it is not modelled" : "fails: " + outcome;
    }

    private static Object time(Candidate candidate, ToLongFunction<Prediction> nanos) {
        return candidate
                .times()
                .<Object>map(times -> micros(nanos.applyAsLong(times)))
                .orElse(NOTHING);
    }

    private static Object ratio(Ranking ranking, Candidate candidate) {
        return Simulation.slowdown(ranking, candidate, 2)
                .<Object>map(ratio -> ratio)
                .orElse(NOTHING);
    }

    private static BigDecimal micros(long nanos) {
        return BigDecimal.valueOf(nanos, 3).setScale(2, RoundingMode.HALF_UP);
    }
}
