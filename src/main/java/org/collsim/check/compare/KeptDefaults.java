package org.collsim.check.compare;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Fallbacks;
import org.collsim.catalogue.Hazards;
import org.collsim.check.compare.Loss.Cause;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;
import org.collsim.rules.RuleFile;
import org.collsim.select.Cell;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Region;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.jspecify.annotations.Nullable;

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
        if (!converter.onlyRules()) {
            for (Cell cell : oldDefault.cells(Region.all(collective).narrow(Measure.COMMUTATIVE, Interval.of(1)))) {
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

    /** Why a row of the old default got no rule, if it needed one. */
    Optional<Cause> refusal(Selection oldSelection) {
        return Optional.ofNullable(refused.get(oldSelection));
    }

    /**
     * Rules are looked up by the send arguments, also where MPI ignores them. In a gather or scatter that lets ranks
     * disagree. Elsewhere it only follows a null pointer given with MPI_IN_PLACE, as the source may do already.
     */
    private boolean readsIgnoredArguments(RuleFile source) {
        if (!collective.hasTwoSides() || collective == Collective.ALLTOALLV) {
            return false;
        }
        if (collective.isRooted()) {
            return true;
        }
        // A classic section serves all ranks, so its lookup is made for every call.
        boolean lookedUp = source.format() == RuleFile.Format.CLASSIC
                && source.section(collective)
                        .filter(section -> !section.blocks().isEmpty())
                        .isPresent();
        return !lookedUp && source.release().has(SelectionTrait.IN_PLACE_USES_RECV_TYPE);
    }

    private void consider(Cell cell) {
        Selection tuned = cell.selection();
        Choice old = tuned.tunedChoice().orElse(null);
        if (old == null) {
            return;
        }
        Choice choice = WantedChoice.carried(old, oldDefault.release(), converter.target());
        // A rule serves both kinds of operation.
        Interval operations = converter.scope().regions(collective).get(0).interval(Measure.COMMUTATIVE);
        Region served = cell.region().with(Measure.COMMUTATIVE, operations);
        if (choice == null || !changes(served, SameChoice.of(oldDefault.release(), tuned))) {
            return;
        }
        Cause objection = objection(served, old, choice);
        if (objection == null) {
            wishes.add(new WantedChoice(cell.region(), new WantedChoice.WantedRule(choice, null)));
        } else {
            refused.put(tuned, objection);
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

    private @Nullable Cause objection(Region served, Choice old, Choice choice) {
        if (argumentsMayDiffer) {
            return Cause.UNSAFE_IF_ARGUMENTS_DIFFER;
        }
        // Large enough that no algorithm falls back for want of elements, and that a 32-bit product wraps.
        Call large = Call.of(collective, 1 << 10, 1 << 22, 16);
        for (Cell other : oldDefault.cells(served.narrow(Measure.COMMUTATIVE, Interval.of(0)))) {
            Choice was = other.selection().tunedChoice().orElse(old);
            if (!was.equals(old) && !servesAsWell(choice, was, large.withCommutative(false))) {
                return Cause.UNSAFE_IF_NON_COMMUTATIVE;
            }
        }
        return fails(converter.target(), choice, large) && !fails(oldDefault.release(), old, large)
                ? Cause.UNSAFE_ON_TARGET
                : null;
    }

    /** A nested call counts against an algorithm, since a rule of the file may be unsafe for it. */
    private boolean servesAsWell(Choice choice, Choice was, Call call) {
        Release target = converter.target();
        Choice executed = Fallbacks.executed(target, choice, call, 0);
        return executed.equals(was)
                || (!fails(target, choice, call)
                        && executed.subCalls(target, call).isEmpty());
    }

    private static boolean fails(Release release, Choice choice, Call call) {
        return Hazards.of(release, Fallbacks.executed(release, choice, call, 0), call)
                .isPresent();
    }
}
