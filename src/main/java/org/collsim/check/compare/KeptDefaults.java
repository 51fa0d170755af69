package org.collsim.check.compare;

import static java.util.Objects.requireNonNullElse;
import static org.collsim.mpi.Collective.ALLTOALLV;
import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.RANKS;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.Choice;
import org.collsim.check.compare.Conversion.Loss.Cause;
import org.collsim.check.compare.WantedChoice.WantedRule;
import org.collsim.check.safety.RuleSafety;
import org.collsim.check.safety.Safety;
import org.collsim.check.safety.Safety.Breakage;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.select.Interval;
import org.collsim.select.MessageSize;
import org.collsim.select.Region;
import org.collsim.select.Region.Cell;
import org.collsim.select.Selection;
import org.collsim.select.Selector;

/**
 * The rules that hold one collective to the source release's default where the target's is another. The default sees
 * more of a call than a rule does, so a rule is refused if it would break a call that the default served.
 */
final class KeptDefaults {
    private final Converter converter;
    private final Selector oldDefault;
    private final Selector newDefault;
    private final Collective collective;
    private final boolean argumentsMayDiffer;
    private final RuleSafety safety;
    private final RuleSafety ofOwnRules;
    private final Map<Choice, Optional<Cause>> newFailures = new HashMap<>();
    private final List<WantedChoice> wishes = new ArrayList<>();
    private final Map<Selection, Cause> refused = new HashMap<>();

    KeptDefaults(
            Converter converter, RuleFile source, Selector oldDefault, Selector newDefault, Collective collective) {
        this.converter = converter;
        this.oldDefault = oldDefault;
        this.newDefault = newDefault;
        this.collective = collective;
        argumentsMayDiffer =
                !needed(collective).followsFrom(converter.scope().assumed()) && readsIgnoredArguments(source);
        Safety onTarget = new Safety(Configuration.of(converter.target()), converter.scope());
        safety = onTarget.ofRules(collective);
        // A call that crashes the source's lookup never reached the source's rules.
        boolean crashed = new Safety(Configuration.of(source.release()), Set.of(), BufferKind.HOST)
                .ofRules(collective)
                .lookupCrashes();
        ofOwnRules = crashed ? onTarget.assuming(Set.of(Assumption.VALID_TYPES)).ofRules(collective) : safety;
        if (!converter.onlyRules()) {
            for (Cell cell : oldDefault.cells(Region.all(collective).exactly(COMMUTATIVE, 1))) {
                consider(cell);
            }
        }
    }

    /** The promise under which a rule may read the arguments that MPI ignores. */
    static Assumption needed(Collective collective) {
        return collective.isRooted() ? Assumption.SAME_ARGUMENTS : Assumption.VALID_TYPES;
    }

    static String comment(Release source) {
        return "default of " + source;
    }

    List<WantedChoice> wishes() {
        return wishes;
    }

    /** Why a rule of the source's own is left out: its algorithm fails on the target for a call that it serves on the source. */
    Optional<Cause> newFailure(Choice old) {
        return newFailures.computeIfAbsent(
                old,
                _ -> Optional.ofNullable(WantedChoice.carried(old, oldDefault.release(), converter.target()))
                        .flatMap(ofOwnRules::objection)
                        .filter(broken -> broken.after().failure().isPresent()
                                && CallTree.of(oldDefault, broken.call(), old).works())
                        .map(KeptDefaults::cause));
    }

    /** Why a row of the old default got no rule, if it needed one. */
    Optional<Cause> refusal(Selection oldSelection) {
        return Optional.ofNullable(refused.get(oldSelection));
    }

    /**
     * Rules are looked up by the send arguments, also where MPI ignores them. In a gather or scatter that lets ranks
     * disagree. Elsewhere it only follows a null pointer given with MPI_IN_PLACE, as the source file may do already.
     */
    private boolean readsIgnoredArguments(RuleFile source) {
        if (!collective.hasTwoSides() || collective == ALLTOALLV) {
            return false;
        }
        if (collective.isRooted()) {
            return true;
        }
        // A classic section serves all ranks, so its lookup is made for every call.
        return source.format() != RuleFile.Format.CLASSIC
                || source.section(collective)
                        .filter(section -> !section.blocks().isEmpty())
                        .isEmpty();
    }

    private void consider(Cell cell) {
        Selection tuned = cell.selection();
        Choice old = tuned.tunedChoice().orElse(null);
        if (old == null) {
            return;
        }
        Choice choice = WantedChoice.carried(old, oldDefault.release(), converter.target());
        // A rule serves both kinds of operation.
        Interval operations = converter.scope().regions(collective).getFirst().interval(COMMUTATIVE);
        Region served = cell.region().with(COMMUTATIVE, operations);
        if (choice == null || !changes(served, SameChoice.of(oldDefault.release(), tuned))) {
            return;
        }
        Cause objection = argumentsMayDiffer
                ? Cause.UNSAFE_IF_ARGUMENTS_DIFFER
                : safety.objection(choice).map(KeptDefaults::cause).orElse(null);
        // The rule ends where the algorithm would overflow, and leaves the calls without data alone if it cannot serve
        // them.
        Region safe = cell.region()
                .atMost(RANKS, safety.mostRanks(choice))
                .narrow(
                        MessageSize.forRules(converter.target(), collective).measure(),
                        new Interval(
                                safety.allowsFirst(choice) ? 0 : 1,
                                safety.overflows(choice) ? safety.overflowBytes() - 1 : Long.MAX_VALUE));
        if (objection == null && !safe.isEmpty()) {
            wishes.add(new WantedChoice(safe, new WantedRule(choice, null)));
        }
        if (objection != null || !safe.equals(cell.region())) {
            refused.put(tuned, requireNonNullElse(objection, Cause.UNSAFE_ON_TARGET));
        }
    }

    private boolean changes(Region region, SameChoice wanted) {
        return !Diff.scan(
                oldDefault,
                newDefault,
                region,
                difference -> !wanted.equals(
                        SameChoice.of(oldDefault.release(), difference.before().selection())));
    }

    private static Cause cause(Breakage broken) {
        return broken.ruledOutBy()
                .map(assumption -> switch (assumption) {
                    case COMMUTATIVE -> Cause.UNSAFE_IF_NON_COMMUTATIVE;
                    case VALID_TYPES, SAME_ARGUMENTS -> Cause.UNSAFE_IF_ARGUMENTS_DIFFER;
                    case CONTIGUOUS_TYPES -> Cause.UNSAFE_IF_DERIVED_TYPES;
                })
                .orElse(Cause.UNSAFE_ON_TARGET);
    }
}
