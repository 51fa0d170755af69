package org.collsim.testkit;

import static java.util.stream.Collectors.joining;
import static org.collsim.check.Code.COLLECTIVE_NOT_TUNED;
import static org.collsim.check.Code.FIRST_BLOCK_CATCHES_SMALLER;
import static org.collsim.check.Code.FORCED_VERSUS_FILE;
import static org.collsim.check.Code.HAN_RULE_UNUSED;
import static org.collsim.check.Code.JSON_COMM_MAX_INF;
import static org.collsim.check.Code.JSON_RULE_WITHOUT_ALG;
import static org.collsim.check.Code.PARAMETER_UNUSED;
import static org.collsim.check.Code.RULES_INERT;
import static org.collsim.check.Code.SIZE_NEVER_VARIES;
import static org.collsim.check.Code.TRAILING_RULES_UNREAD;
import static org.collsim.check.Code.UNSORTED_OR_REPEATED_ENTRY;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.mpi.Outcome.OK;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractAssert;
import org.collsim.Collsim;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.CheckOptions;
import org.collsim.check.Code;
import org.collsim.check.Finding;
import org.collsim.check.map.Source;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Prediction;

/** What a configuration should do. A failure names the cause, and the line of the rule file where there is one. */
@SuppressWarnings("exports") // See module-info.
public final class ConfigurationAssert extends AbstractAssert<ConfigurationAssert, Configuration> {
    /** A rule or a setting is unused, or applies to other calls than it seems to. A call that fails has a finding of its own. */
    private static final Set<Code> HARMLESS = Set.of(
            RULES_INERT,
            UNSORTED_OR_REPEATED_ENTRY,
            TRAILING_RULES_UNREAD,
            COLLECTIVE_NOT_TUNED,
            HAN_RULE_UNUSED,
            SIZE_NEVER_VARIES,
            FIRST_BLOCK_CATCHES_SMALLER,
            FORCED_VERSUS_FILE,
            PARAMETER_UNUSED,
            JSON_COMM_MAX_INF,
            JSON_RULE_WITHOUT_ALG);

    private final Collsim collsim;

    ConfigurationAssert(Configuration configuration) {
        super(configuration, ConfigurationAssert.class);
        collsim = Collsim.of(configuration);
    }

    /** It has a rule file, of tuned's or han's, and Open MPI reads each one and keeps it. */
    public ConfigurationAssert loads() {
        if (actual.rules().isEmpty() && actual.hanRules().isEmpty()) {
            throw failure("Expected a rule file that loads, but the configuration has none");
        }
        boolean tuned = actual.rules()
                .map(file -> file.loads() && actual.tuned().useDynamicRules())
                .orElse(true);
        boolean han = actual.hanRules()
                .map(file -> file.loads() && actual.han().usesFile())
                .orElse(true);
        if (!tuned || !han) {
            throw failure(
                    "Expected the rules to load, but %s%s",
                    actual.whyIgnored().orElse("they do not"),
                    list(collsim.check().findings(ERROR)));
        }
        return this;
    }

    /** {@code check} finds no error and no warning. Dead rules, and bugs that the release has with no tuning, do not count. */
    public ConfigurationAssert neverFails() {
        return neverFails(CheckOptions.EVERYTHING);
    }

    /** The same, for the ranks and kinds of call that the options leave. */
    public ConfigurationAssert neverFails(CheckOptions options) {
        List<Finding> findings = collsim.check(options).findings().stream()
                .filter(finding -> finding.severity() != NOTE && !HARMLESS.contains(finding.code()))
                .toList();
        if (!findings.isEmpty()) {
            throw failure(
                    "Expected no call to fail on Open MPI %s, but check finds:%s", actual.release(), list(findings));
        }
        return this;
    }

    /** The call is sure to return the right result. One that reaches what is not modelled does not pass. */
    public ConfigurationAssert succeeds(Call call) {
        return endsIn(call, OK);
    }

    /** These are all the ways in which the call may end. */
    public ConfigurationAssert endsIn(Call call, Outcome... outcomes) {
        Explanation explanation = collsim.explain(call);
        if (!explanation.outcomes().equals(Set.copyOf(List.of(outcomes)))) {
            throw failure(
                    "Expected %s to end in %s, but it ends in %s%n%s",
                    Job.describe(explanation.call()), List.of(outcomes), explanation.outcomes(), why(explanation));
        }
        return this;
    }

    /** Tuned selects that algorithm on every rank. It may still fall back to another. */
    public ConfigurationAssert selects(Call call, TunedAlgorithm algorithm) {
        return gets(call, algorithm, "select", CallTree.Part::selected);
    }

    /** That algorithm of tuned's runs on every rank, after all fallbacks. */
    public ConfigurationAssert executes(Call call, TunedAlgorithm algorithm) {
        return gets(call, algorithm, "execute", CallTree.Part::executed);
    }

    /** The call works under both configurations, and its predicted time is not longer under this one. */
    public ConfigurationAssert isNoSlowerThan(Configuration other, Machine machine, Call call) {
        long own = predictedNanos(actual, machine, call, "this");
        long others = predictedNanos(other, machine, call, "the other");
        if (own > others) {
            throw failure(
                    "Expected %s to be no slower, but it is predicted to take %d ns, not %d ns%n%s%nand the other:%n%s",
                    Job.describe(call), own, others, why(actual, machine, call), why(other, machine, call));
        }
        return this;
    }

    private ConfigurationAssert gets(
            Call call, TunedAlgorithm algorithm, String verb, Function<CallTree.Part, Optional<Choice>> choice) {
        Explanation explanation = collsim.explain(call);
        for (CallTree.Part part : explanation.tree().parts()) {
            if (choice.apply(part).filter(got -> got.algorithm() == algorithm).isEmpty()) {
                throw failure(
                        "Expected %s to %s %s, but%n%s",
                        Job.describe(explanation.call()), verb, algorithm.nameIn(actual.release()), why(explanation));
            }
        }
        return this;
    }

    private long predictedNanos(Configuration configuration, Machine machine, Call call, String which) {
        Prediction prediction = new Simulator(machine, Selector.of(configuration)).predict(call);
        if (prediction.outcome() != OK) {
            throw failure(
                    "Expected %s to have a time, but under %s configuration it ends in %s%n%s",
                    Job.describe(call), which, prediction.outcome(), why(configuration, machine, call));
        }
        return prediction.finishNanos();
    }

    private static String why(Configuration configuration, Machine machine, Call call) {
        Collsim collsim = Collsim.of(configuration);
        return why(collsim.explain(new Simulator(machine, collsim.selector()).placed(call)));
    }

    private static String why(Explanation explanation) {
        Configuration configuration = explanation.configuration();
        CallTree tree = explanation.tree();
        Release release = configuration.release();
        StringJoiner lines = new StringJoiner("\n  ", "  ", "");
        for (CallTree.Part part : tree.ranksAgree() ? List.of(tree.root()) : tree.parts()) {
            lines.add((tree.ranksAgree() ? "Open MPI " + release : "rank " + part.rank()) + " selects "
                    + part.selection().describe(release) + origin(configuration, part.selection())
                    + (part.fallbacks().isEmpty()
                            ? ""
                            : ", and falls back to "
                                    + part.running().orElseThrow().nameIn(release)));
        }
        tree.failure().ifPresent(failure -> lines.add(failure.account() + origin(configuration, failure.selection())));
        Stream.of(tree.unmodelled(), explanation.execution(), explanation.knownFault(), configuration.whyIgnored())
                .forEach(remark -> remark.ifPresent(lines::add));
        return lines.toString();
    }

    private static String origin(Configuration configuration, Selection selection) {
        Source source = Source.of(configuration, selection);
        return source.isRule()
                ? " (" + configuration.rules().orElseThrow().text().name() + ":" + source.firstLine() + ")"
                : source.toString().isEmpty() ? "" : " (" + source + ")";
    }

    private static String list(List<Finding> findings) {
        return findings.stream()
                .map(finding -> "\n  " + finding + "\n    " + finding.remedy())
                .collect(joining());
    }
}
