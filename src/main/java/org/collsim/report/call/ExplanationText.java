package org.collsim.report.call;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.collsim.catalogue.Choice.Fallback;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.catalogue.SubCall;
import org.collsim.check.safety.Forcing;
import org.collsim.io.text.Json;
import org.collsim.io.text.Prose;
import org.collsim.io.text.Sizes;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.report.CallWords;
import org.collsim.report.TextPage;
import org.collsim.rules.Block;
import org.collsim.rules.HanFile;
import org.collsim.rules.Mistake;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.ids.CollectiveIds;
import org.collsim.rules.outline.HanOutline;
import org.collsim.rules.outline.IgnoredFile;
import org.collsim.select.CallTree;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.Components.Component;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation;
import org.collsim.select.Explanation.Lookup;
import org.collsim.select.MessageSize;
import org.collsim.select.Origin;
import org.collsim.select.Origin.Forced;
import org.collsim.select.Origin.FromRule;
import org.collsim.select.RegionWords;
import org.collsim.select.Selection;
import org.collsim.select.Selection.Bypassed;
import org.collsim.select.Selection.OtherComponent;
import org.collsim.select.Selection.Undefined;
import org.collsim.select.Selector;

/** An explanation for a person: one labelled line for each link in the chain. */
final class ExplanationText {
    private static final int LABEL_WIDTH = 11;
    private static final int MAX_QUOTED = 100;

    private final TextPage out;
    private final Explanation explanation;
    private final Configuration configuration;
    private final Release release;
    private final Call call;
    private final CallTree tree;
    private final Selection selection;

    ExplanationText(Explanation explanation, TextPage out) {
        this.out = out;
        this.explanation = explanation;
        configuration = explanation.configuration();
        release = configuration.release();
        call = explanation.call();
        tree = explanation.tree();
        selection = tree.selection();
    }

    void write(boolean persistent) {
        line("call", CallWords.describe(call));
        line("release", "Open MPI " + release + ", " + release.evidence());
        buffers(release, tree).ifPresent(words -> line("buffers", words));
        component();
        configuration.hanRules().ifPresent(this::hanFile);
        configuration.rules().ifPresent(this::ruleFile);
        gate();
        algorithm();
        setUp();
        outcome(Caveats.suffix(release, call, persistent));
        boolean byHan = selection.isBy(Component.HAN);
        explanation
                .holdsFor()
                .ifPresent(region -> line(
                        "holds for",
                        region + (byHan && !tree.nested().isEmpty() ? " (han's own choice; its sub-calls vary)" : "")));
        if (byHan) {
            Forcing.toTuned(configuration, call).ifPresent(values -> line("to tuned", Forcing.options(values)));
        }
        if (explanation.mayFail() || configuration.whyIgnored().isPresent()) {
            out.write("\nNext: "
                    + (configuration.parameters().chosen().isEmpty()
                                    && configuration.rules().isEmpty()
                            ? "'collsim simulate' with the same options lists the algorithms that work for this call."
                            : "'collsim check' with the same settings finds every call that fails, and says how to fix it.")
                    + "\n");
        }
    }

    /** Whether GPU buffers are copied; nothing for host buffers. */
    static Optional<String> buffers(Release release, CallTree tree) {
        String copier = "coll/" + Selector.of(Configuration.of(release)).gpuCopier();
        return tree.call().buffers() == BufferKind.HOST
                ? Optional.empty()
                : Optional.of("in GPU memory; " + copier
                        + (tree.copiedToHost()
                                ? " copies them to the host, and the call runs on the copies"
                                : " does not copy this call to the host"));
    }

    static String describe(CallTree inner) {
        SubCall sub = inner.madeAs().orElseThrow();
        return (sub.extent().isSync() ? sub.describe() : CallWords.describe(sub))
                + (inner.copiedToHost() ? " (copied to the host)" : "");
    }

    private void component() {
        if (call.spansNodes()) {
            line("layout", CallWords.nodes(call));
        }
        tree.hanFallback().ifPresent(how -> line("han", CallWords.describe(how, configuration)));
        Json.unlessEmpty(EvenLayouts.near(explanation))
                .ifPresent(layouts -> line("keep han", "with " + Words.list(layouts, "or")));
        switch (selection) {
            case Bypassed(String reason) -> line("component", "none: " + reason);
            case OtherComponent other -> {
                line("component", other.component() + ", not tuned: " + other.reason());
                other.by().declines().ifPresent(calls -> line("declines", calls + "; those go to the next component"));
                Forcing.withoutComponent(configuration, call).ifPresent(words -> line("instead", words));
            }
            case Selection.Fatal _ -> {}
            default ->
                line(
                        "component",
                        "tuned" + (call.layout().isKnown() ? "" : ", assuming that all ranks share one node"));
        }
        if (explanation.differsAcrossNodes()) {
            line("", "across nodes the answer differs, since han or another block may take the call: give --ppn");
        }
    }

    private void hanFile(HanFile file) {
        String name = file.text().name();
        if (!configuration.han().usesFile()) {
            line("han's file", name + " is never read, because " + HanParameters.USE_FILE + " is off");
        } else if (file.loads()) {
            line("han's file", name + " loads, with " + Words.count(file.entryCount(), "rule"));
        } else {
            dropped("han's file", file.text(), HanOutline.of(file).cause().orElseThrow());
        }
    }

    private void dropped(String label, RuleText text, Mistake cause) {
        line(label, text.name() + " does not load, and Open MPI prints no warning");
        line("", (text.length() == 0 ? "" : text.place(cause.offset()) + ": ") + cause.message());
        line("", cause.remedy());
    }

    private void ruleFile(RuleFile file) {
        String name = file.text().name();
        if (explanation.dropCause().isPresent()) {
            dropped("rule file", file.text(), explanation.dropCause().get());
            return;
        }
        line("rule file", name + " loads, with " + Words.count(file.ruleCount(), "rule"));
        IgnoredFile.reason(file).ifPresent(why -> line("", why));
        if (!reachesTuned() || !configuration.tuned().useDynamicRules()) {
            return;
        }
        Lookup lookup = explanation.lookup().orElse(null);
        if (lookup == null) {
            boolean consulted = CollectiveIds.consulted(release, CollectiveIds.of(release, call.collective()))
                    .isPresent();
            line(
                    "",
                    consulted
                            ? "it has none for " + call.collective()
                            : "this release never consults it for " + call.collective());
            return;
        }
        line(
                "lookup",
                Sizes.format(lookup.bytes()) + ": " + lookup.size()
                        + (lookup.size().wraps(call, call.root()) ? ", wrapped at 32 bits" : ""));
        String ranks = RegionWords.ranks(lookup.blockRanks());
        Block block = lookup.block().orElse(null);
        line("block", block == null ? "none for " + ranks : file.text().place(block.offset()) + ", for " + ranks);
        Rule rule = lookup.rule().orElse(null);
        if (rule != null) {
            String source = file.text().lineText(rule.offset()).strip().replaceAll("\\s+", " ");
            line(
                    "rule",
                    file.text().place(rule.offset())
                            + (source.length() < 2 || source.length() > MAX_QUOTED ? "" : ": " + source));
            if (rule.algorithm() == 0) {
                line("", "algorithm 0 passes the decision on");
            }
        } else if (block != null) {
            line(
                    "rule",
                    block.rules().isEmpty()
                            ? "none: the block is empty, and no lower block is tried instead"
                            : "none covers this size");
        }
        if (release.has(SelectionTrait.RULES_WORLD_ONLY)) {
            line("", "this release applies rules to MPI_COMM_WORLD only, which the call is taken to use");
        }
    }

    /** What the user set that does not decide. */
    private void gate() {
        TunedParameters tuned = configuration.tuned();
        boolean forced = tuned.forcedId(call.collective()) != 0;
        String setting = tuned.parameters()
                .find(TunedParameters.algorithmName(call.collective()))
                .map(Object::toString)
                .orElse("");
        Origin origin = selection.decidedBy().orElse(null);
        if (!tuned.useDynamicRules() && (forced || configuration.rules().isPresent())) {
            line(
                    "ignored",
                    (forced ? setting : "the rule file")
                            + (forced && configuration.rules().isPresent() ? " and the rule file" : "") + ", because "
                            + TunedParameters.USE_DYNAMIC_RULES + " is off");
        } else if (forced && selection.displacesTuned()) {
            line(
                    "ignored",
                    setting + " for this call, which " + selection.component() + " takes; it holds for sub-calls");
        } else if (forced && origin instanceof FromRule) {
            line("overridden", setting + ", because up to 4.1 a rule beats a forced algorithm");
        } else if (reachesTuned()
                && origin instanceof Forced
                && explanation
                        .lookup()
                        .flatMap(Lookup::rule)
                        .filter(rule -> rule.algorithm() != 0)
                        .isPresent()) {
            line("overridden", "the rule, because from 5.0 a forced algorithm beats the file");
        }
    }

    private void algorithm() {

        if (selection instanceof Undefined undefined) {
            line("selected", "undefined: " + Undefined.CAUSE);
            line(
                    "",
                    "if they are null, or their n_msg_sizes reads 0: "
                            + selected(undefined.whenHarmless(), call, call.root()));
        }
        for (CallTree.Part part : tree.ranksAgree() ? List.of(tree.root()) : tree.parts()) {
            if (part.selection().decidedBy().isEmpty()
                    && part.selection()
                            .algorithm()
                            .filter(algorithm -> algorithm != SelectedAlgorithm.Self.COPY)
                            .isEmpty()
                    && tree.ranksAgree()) {
                continue;
            }
            String who = tree.ranksAgree() ? "" : who(part.rank()) + ": ";
            line("selected", who + selected(part.selection(), call, part.rank()));
            for (Fallback fallback : part.fallbacks()) {
                line(
                        "falls back",
                        "to " + fallback.to().algorithm().nameIn(release) + ", because " + fallback.condition());
            }
            if (part.executed().isPresent()) {
                line(
                        "executed",
                        who
                                + (Fallbacks.runsInPlaceRoutine(release, call, part.rank())
                                        ? "the one in-place routine that every " + call.collective()
                                                + " algorithm turns to"
                                        : part.executed().get().describe(release)));
            }
        }
        tree.nested().forEach(inner -> subCall("calls", "", inner));
    }

    /** Han's own calls matter little unless they fail, so only those that do are listed. */
    private void setUp() {
        List<CallTree> calls = tree.setUp();
        if (!calls.isEmpty()) {
            List<CallTree> failing =
                    calls.stream().filter(inner -> inner.failure().isPresent()).toList();
            line(
                    "set-up",
                    "han makes " + Words.count(calls.size(), "kind")
                            + " of set-up call when a communicator is first used"
                            + (failing.isEmpty() ? "" : "; these fail:"));
            failing.forEach(inner -> subCall("", "", inner));
        }
    }

    private void subCall(String label, String indent, CallTree inner) {
        CallTree.Part part = inner.root();
        SubCall sub = inner.madeAs().orElseThrow();
        line(
                label,
                indent + describe(inner) + ": "
                        + (part.selection().tunedId().isPresent() && !sub.isOnAllRanks() ? "tuned " : "")
                        + selected(part.selection(), inner.call(), part.rank())
                        + (part.fallbacks().isEmpty()
                                ? ""
                                : "; it runs as " + part.running().orElseThrow().describe(release)));
        inner.hanFallback().ifPresent(how -> line("", indent + "  han " + CallWords.describe(how, configuration)));
        inner.failure()
                .filter(failure -> failure.isDirect())
                .ifPresent(failure ->
                        line("", indent + "  " + Words.list(failure.outcomes(), "or") + ": " + failure.why()));
        inner.nested().forEach(next -> subCall(label, indent + "  ", next));
    }

    private void outcome(String caveat) {
        Set<Outcome> outcomes = explanation.outcomes();
        if (outcomes.contains(Outcome.UNKNOWN)) {
            line("outcome", "unknown" + caveat + ": " + tree.unmodelled().orElseThrow());
            return;
        }
        Optional<CallFailure> failure = tree.failure();
        String why = explanation
                .execution()
                .or(() -> failure.map(CallFailure::account))
                .orElse("");
        if (selection instanceof Undefined) {
            why = "by what the bytes hold, and differently from run to run; " + Undefined.REMEDY;
        } else if (why.isEmpty() && outcomes.size() > 1) {
            why = "the ranks differ, and the call is too large to execute here; 'collsim trace' can tell";
        }
        line("outcome", Words.list(outcomes, "or") + caveat + (why.isEmpty() ? "" : ": " + why));
        explanation.knownFault().ifPresent(words -> line("known bug", words));
    }

    private String selected(Selection made, Call of, int rank) {
        if (made.tunedId().isEmpty()) {
            return made.otherComponent()
                    .map(name -> made.algorithm()
                                    .map(algorithm -> name + " " + algorithm.describe(release))
                                    .orElse("served by " + name)
                            + made.decidedBy()
                                    .map(origin -> ", " + origin.describe(configuration))
                                    .orElse(""))
                    .orElse(made instanceof Bypassed ? "returns at once" : "nothing");
        }
        return made.tunedChoice().map(choice -> choice.describe(release) + ", ").orElse("") + "algorithm "
                + made.tunedId().get() + ", " + reason(made.decidedBy().orElseThrow(), of, rank);
    }

    private String reason(Origin origin, Call of, int rank) {
        if (origin instanceof Origin.Fixed fixed && fixed.bySize()) {
            long bytes = MessageSize.forFixedDecision(release, of.collective()).bytes(of, rank);
            return fixed.describe(configuration)
                    + (bytes == of.blockBytes() ? "" : ", where this call counts as " + Sizes.format(bytes));
        }
        return origin.describe(configuration);
    }

    private String who(int rank) {
        return call.collective().isRooted() && rank == call.root()
                ? "the root"
                : call.byRank().containsKey(rank) ? "rank " + rank : "the other ranks";
    }

    private boolean reachesTuned() {
        return selection.tunedId().isPresent();
    }

    private void line(String label, String text) {
        out.write(labelled(label, text));
    }

    static String labelled(String label, String text) {
        return Prose.hanging(
                "  "
                        + StringUtils.rightPad(
                                label,
                                LABEL_WIDTH
                                        + text.length()
                                        - text.stripLeading().length()),
                text.stripLeading());
    }
}
