package org.collsim.report;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.check.compare.Conversion;
import org.collsim.check.compare.Conversion.Loss;
import org.collsim.check.compare.Diff.Difference;
import org.collsim.check.compare.HanEffect;
import org.collsim.check.map.Scope;
import org.collsim.check.safety.Forcing;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.HanTrait;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.report.RegionView.Bounds;
import org.collsim.select.Configuration;
import org.collsim.select.FailingRegions.Failing;
import org.collsim.select.RegionWords;

/** What a conversion kept and what it could not. */
public record ConversionReport(Conversion conversion) implements Report {

    @Override
    public void details(TextPage out) {

        boolean allRanks = conversion.scope().ranks().equals(Scope.ALL.ranks());
        out.line("Wrote "
                + Words.count(conversion.result().ruleCount(), "rule") + " for Open MPI " + to() + " ("
                + to().evidence()
                + ") and compared them with the old file"
                + (allRanks ? "" : " on " + conversion.scope().describeRanks()) + ".");
        if (conversion.losses().isEmpty()) {
            out.line("Both select the same" + (wrapping().isEmpty() ? "" : " below 2^31 elements")
                    + (conversion.hanEffects().isEmpty() ? "" : " where tuned has the call") + ".");
        } else if (conversion.losses().stream().noneMatch(Loss::ofRules)) {
            out.line("Both select the same wherever the file's rules decided"
                    + (conversion.hanEffects().isEmpty() ? "" : " and tuned has the call") + ".");
        } else {
            writeRuleLosses(out);
        }
        if (!conversion.keptDefaults().isEmpty()) {
            out.line("The default changes, so rules were added that keep the one of " + from() + " for "
                    + Words.list(conversion.keptDefaults(), "and") + " (--only-rules adds none).");
        }
        writeDefaultLosses(out);
        writeHan(out);
        notes().forEach(note -> out.line("note: " + note));
    }

    @Override
    public String verdict() {
        return !conversion.keepsRules()
                ? "The file is converted, but some calls that its rules decided now get another algorithm."
                : conversion.hanEffects().isEmpty()
                        ? "The file is converted, and its rules select the same algorithms as before."
                        : "The file is converted and selects as before on one node, but across nodes han takes over some calls.";
    }

    @Override
    public Record view() {
        record LossView(
                Collective collective,
                Loss.Cause cause,
                boolean ofRules,
                Bounds ranks,
                String message,
                CallView example) {}
        record ConversionView(
                String from,
                String to,
                long rulesWritten,
                long deadRules,
                boolean keepsRules,
                Collection<?> keptDefaults,
                Stream<LossView> losses,
                Stream<?> han,
                List<String> notes) {}
        record HanView(
                Collective collective,
                String layout,
                Optional<Bounds> ranks,
                Map<?, ?> toTuned,
                Optional<String> failure) {}
        Stream<LossView> losses = conversion.losses().stream()
                .map(loss -> new LossView(
                        loss.collective(),
                        loss.cause(),
                        loss.ofRules(),
                        Bounds.ofRanks(loss.ranks()),
                        loss.why(),
                        CallView.of(loss.example().region().smallestCall().orElseThrow())));
        return new ConversionView(
                from().toString(),
                to().toString(),
                conversion.result().ruleCount(),
                conversion.deadRules(),
                conversion.keepsRules(),
                conversion.keptDefaults(),
                losses,
                conversion.hanEffects().stream()
                        .map(each -> new HanView(
                                each.collective(),
                                each.layout().toString(),
                                each.taken().map(Bounds::ofRanks),
                                each.toTuned(),
                                each.failing().map(ConversionReport::failure))),
                notes());
    }

    private void writeRuleLosses(TextPage out) {
        out.line("These calls, which the file's rules decided, get something else:");
        for (Loss loss : conversion.losses()) {
            if (loss.ofRules()) {
                Difference example = loss.example();
                String was = SelectionWords.describe(from(), example.before());
                String is = example.after().selection().describe(to());
                out.line("  " + loss.collective() + ", " + RegionWords.ranks(loss.ranks()) + ": " + loss.why());
                out.line("    for example " + example.region() + ": " + was + " becomes " + is);
            }
        }
    }

    private void writeDefaultLosses(TextPage out) {
        Map<String, List<String>> byReason = new LinkedHashMap<>();
        for (Loss loss : conversion.losses()) {
            if (!loss.ofRules()) {
                byReason.computeIfAbsent(loss.why(), _ -> new ArrayList<>())
                        .add(loss.collective()
                                + (loss.cause() == Loss.Cause.NOT_ASKED
                                        ? ""
                                        : " (" + DiffReport.ranks(loss.ranks()) + " ranks)"));
            }
        }
        if (!byReason.isEmpty()) {
            out.line("Some calls that the file left to the default get something else (collsim diff lists them):");
        }
        byReason.forEach((why, calls) -> {
            out.line("  " + Words.list(calls, "and") + ":");
            out.line("    " + why);
        });
    }

    private void writeHan(TextPage out) {
        if (!conversion.hanEffects().isEmpty()) {
            out.line("Across nodes han takes these calls, and applies the rules to its sub-calls and set-up instead"
                    + (conversion.layout().isKnown()
                            ? ""
                            : " (shown for "
                                    + conversion.hanEffects().getFirst().layout() + "; give --ppn)")
                    + ":");
        }
        for (HanEffect effect : conversion.hanEffects()) {
            out.line("  " + effect.collective()
                    + effect.taken()
                            .map(ranks -> ", which rules decided on " + RegionWords.ranks(ranks))
                            .orElse("")
                    + (effect.toTuned().isEmpty() ? "" : "; back to tuned with " + Forcing.options(effect.toTuned())));
            effect.failing().ifPresent(failing -> out.line("    " + failure(failing)));
        }
    }

    private static String failure(Failing failing) {
        return CallWords.describe(failing.example()) + " worked, and now ends as "
                + Words.list(failing.failure().outcomes(), "or") + ": "
                + failing.failure().account();
    }

    private List<String> notes() {

        List<String> notes = new ArrayList<>();
        if (conversion.deadRules() > 0) {
            notes.add("left out " + Words.count(conversion.deadRules(), "rule") + " that " + from() + " never applies");
        }
        if (from().has(HanTrait.OUTRANKS_TUNED) && !to().has(HanTrait.OUTRANKS_TUNED)) {
            notes.add("across nodes " + from().line() + " applied the rules to han's sub-calls; " + to().line()
                    + " applies them to whole calls");
        }
        if (to().has(HanTrait.OUTRANKS_TUNED) && !from().has(HanTrait.OUTRANKS_TUNED)) {
            notes.add("across nodes " + to().line() + " gives most collectives to coll/han; --mca coll ^han keeps them"
                    + " with tuned");
        }
        if (to().has(SelectionTrait.FORCED_BEATS_RULES) != from().has(SelectionTrait.FORCED_BEATS_RULES)) {
            notes.add("in " + to().line() + " a forced coll_tuned_*_algorithm "
                    + (to().has(SelectionTrait.FORCED_BEATS_RULES) ? "beats" : "yields to") + " the file");
        }
        wrapping().ifPresent(notes::add);
        return notes;
    }

    private Optional<String> wrapping() {
        return Stream.of(conversion.source(), conversion.result())
                .flatMap(file ->
                        SelectionWords.wrapping(Configuration.of(file.release()).withRules(file)).stream())
                .findFirst();
    }

    private Release from() {
        return conversion.source().release();
    }

    private Release to() {
        return conversion.result().release();
    }
}
