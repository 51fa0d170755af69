package org.collsim;

import org.collsim.check.CheckOptions;
import org.collsim.check.CheckResult;
import org.collsim.check.Checker;
import org.collsim.mpi.Call;
import org.collsim.select.Configuration;
import org.collsim.select.Explanation;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.time.Ranker;
import org.collsim.sim.time.Ranking;
import org.collsim.sim.verify.Trials;
import org.collsim.sim.verify.Verdict;
import org.collsim.sim.verify.Verifier;

/**
 * What Open MPI does under one configuration. Immutable and thread-safe; it neither prints nor exits, and unusable
 * input is an {@link org.collsim.io.InputException} whose message is meant for people.
 */
public final class Collsim {
    private final Selector selector;

    private Collsim(Configuration configuration) {
        selector = Selector.of(configuration);
    }

    public static Collsim of(Configuration configuration) {
        return new Collsim(configuration);
    }

    /** What the root selects. This is the fast question: it allocates nothing. */
    public Selection select(Call call) {
        return selector.select(call);
    }

    /** Which algorithm a call gets, why, and how it ends. Where ranks differ, a call of modest size is executed. */
    public Explanation explain(Call call) {
        Explanation explanation = Explanation.of(selector, call);
        Verdict verdict = Trials.settle(selector, explanation.prognosis()).orElse(null);
        return verdict == null
                ? explanation
                : explanation.withExecution(
                        verdict.possible(),
                        "the ranks differ, so the call was executed"
                                + verdict.problems().stream()
                                        .findFirst()
                                        .map(problem -> "; " + problem)
                                        .orElse(""));
    }

    /** Every place where the configuration fails, for all ranks and sizes. */
    public CheckResult check() {
        return check(CheckOptions.EVERYTHING);
    }

    public CheckResult check(CheckOptions options) {
        return Checker.check(selector.configuration(), options);
    }

    /** Runs every message of a call, and proves its result right or wrong. */
    public Verdict verify(Call call) {
        return Verifier.verify(selector, call);
    }

    /** The predicted time of a call's selected algorithm and of all its others, on a machine. The layout is the
     * call's, or else the configuration's, or else the machine's. */
    public Ranking simulate(Machine machine, Call call) {
        return new Ranker(machine, selector.configuration()).rank(call);
    }

    /** For single ranks and whole regions. */
    public Selector selector() {
        return selector;
    }
}
