package org.collsim.report.call;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.collsim.io.text.Json;
import org.collsim.io.text.Words;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.report.FaultView;
import org.collsim.rules.Mistake;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.outline.HanOutline;
import org.collsim.select.CallTree;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation;
import org.collsim.select.Selection;
import org.collsim.select.Selection.Undefined;
import org.jspecify.annotations.Nullable;

/** An explanation for a program. */
record ExplanationJson(
        String release,
        String evidence,
        Record treeFields,
        Set<Outcome> outcomes,
        Optional<String> caveat,
        @Nullable String why,
        Optional<?> undefinedFields,
        Optional<FaultView> knownFault,
        boolean assumesOneNode,
        @Nullable String ignored,
        boolean dynamicRules,
        Optional<?> ruleFile,
        Optional<?> hanFile,
        @Nullable String holdsFor,
        Optional<?> layoutsThatKeepHan) {
    private record Leftovers(String remedy, Record ifHarmless) {}

    private record FileView(String name, boolean loads, Optional<?> causeFields, Optional<?> lookupFields) {}

    private record DropView(int line, String cause) {}

    private record LookupView(
            BigInteger lookupBytes, String lookupFormula, Optional<?> blockLine, Optional<?> ruleLine) {}

    /** @param persistent whether the call stands for its {@code _init} form */
    static ExplanationJson of(Explanation explanation, boolean persistent) {
        Configuration configuration = explanation.configuration();
        Release release = configuration.release();
        CallTree tree = explanation.tree();
        Selection selection = tree.selection();
        TreeJson trees = new TreeJson(configuration);
        Optional<String> why = explanation.execution().or(() -> tree.failure().map(CallFailure::account));
        CallTree.Part harmless = new CallTree.Part(0, selection.atBest(), List.of(), List.of());
        return new ExplanationJson(
                release.toString(),
                Words.lowerCase(release.evidence()),
                trees.tree(tree),
                explanation.outcomes(),
                Caveats.of(release, tree.call(), persistent),
                why.or(tree::unmodelled).orElse(null),
                Json.when(selection instanceof Undefined, new Leftovers(Undefined.REMEDY, trees.part(harmless))),
                FaultView.of(release, tree),
                !tree.call().layout().isKnown(),
                configuration.whyIgnored().orElse(null),
                configuration.tuned().useDynamicRules(),
                configuration.rules().map(file -> view(file, explanation)),
                configuration
                        .hanRules()
                        .map(file -> new FileView(
                                file.text().name(),
                                file.loads(),
                                drop(
                                        file.text(),
                                        file.loads()
                                                ? Optional.empty()
                                                : HanOutline.of(file).cause()),
                                Optional.empty())),
                explanation.holdsFor().map(Object::toString).orElse(null),
                Json.unlessEmpty(EvenLayouts.near(explanation)));
    }

    private static FileView view(RuleFile file, Explanation explanation) {
        RuleText text = file.text();

        Optional<LookupView> found = explanation
                .lookup()
                .filter(any -> !explanation.tree().selection().displacesTuned())
                .map(lookup -> new LookupView(
                        new BigInteger(Long.toUnsignedString(lookup.bytes())),
                        lookup.size().toString(),
                        lookup.block().map(block -> text.line(block.offset())),
                        lookup.rule().map(rule -> text.line(rule.offset()))));
        return new FileView(text.name(), file.loads(), drop(text, explanation.dropCause()), found);
    }

    private static Optional<DropView> drop(RuleText text, Optional<Mistake> cause) {
        return cause.map(mistake -> new DropView(text.line(mistake.offset()), mistake.message()));
    }
}
