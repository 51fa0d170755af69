package org.collsim.check.compare;

import static org.collsim.select.Measure.COMMUTATIVE;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TYPE_BYTES_TIMES_RANKS;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.collsim.catalogue.Choice;
import org.collsim.check.compare.Conversion.Loss;
import org.collsim.check.compare.Conversion.Loss.Cause;
import org.collsim.check.compare.Diff.Difference;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.select.Interval;
import org.collsim.select.MessageSize;
import org.collsim.select.Region;
import org.collsim.select.Selection;
import org.collsim.select.Selection.OutOfRange;
import org.collsim.select.Selector;

/** Compares one collective before and after a conversion, and finds the cause of each difference. */
final class Verification {
    /** Between two blocks, moving thresholds can cross very often; that they do is known after far fewer. */
    private static final int MAX_DIFFERENCES_BETWEEN_BLOCKS = 2000;

    /** @param subject the algorithm, id or component that the cause is about */
    private record LossKind(Cause cause, boolean ofRules, String subject) {}

    private final Converter converter;
    private final Translation translation;
    private final Collective collective;
    private final Selector before;
    private final Selector after;
    private final Map<LossKind, Loss> losses = new LinkedHashMap<>();
    private int seen;

    Verification(Converter converter, Translation translation, Selector before, Selector after) {
        this.converter = converter;
        this.translation = translation;
        this.before = before;
        this.after = after;
        collective = translation.collective();
    }

    List<Loss> losses() {
        if (translation.countIsRedefined()) {
            Crossings.requireFew(before.configuration(), after.configuration(), collective, converter.scope());
        }
        for (Region region : converter.scope().regions(collective)) {
            long from = 0;
            for (Interval gap : translation.betweenSamples()) {
                if (!gap.intersect(region.ranks()).isEmpty()) {
                    compare(region.narrow(RANKS, new Interval(from, gap.min() - 1)), false);
                    compare(region.narrow(RANKS, gap), true);
                    from = gap.max() + 1;
                }
            }
            compare(region.atLeast(RANKS, from), false);
        }
        return new ArrayList<>(losses.values());
    }

    private void compare(Region region, boolean betweenBlocks) {
        seen = 0;
        Diff.scan(before, after, region, difference -> {
            note(difference, cause(difference, betweenBlocks));
            return !betweenBlocks
                    || ++seen < MAX_DIFFERENCES_BETWEEN_BLOCKS
                    || !losses.containsKey(new LossKind(Cause.BETWEEN_BLOCKS, true, ""));
        });
    }

    private void note(Difference difference, Cause cause) {
        LossKind kind = new LossKind(cause, difference.before().source().isRule(), subject(cause, difference));
        Interval ranks = difference.region().ranks();
        Loss known = losses.get(kind);
        losses.put(
                kind,
                known == null
                        ? new Loss(cause, ranks, why(kind), difference)
                        : new Loss(cause, known.ranks().hull(ranks), known.why(), known.example()));
    }

    private Cause cause(Difference difference, boolean betweenBlocks) {
        Selection was = difference.before().selection();
        boolean ofRules = difference.before().source().isRule();
        if (was instanceof OutOfRange) {
            return Cause.SOURCE_ABORTS;
        }
        Choice choice = was.tunedChoice().orElse(null);
        if (choice == null || !translation.isConsulted()) {
            return Cause.NOT_TUNED;
        }
        if (!ofRules && converter.onlyRules()) {
            return Cause.NOT_ASKED;
        }
        Choice carried = WantedChoice.carried(choice, before.release(), after.release());
        if (carried == null) {
            return Cause.MISSING_ALGORITHM;
        }
        if (!SameChoice.explicit(after.release(), carried).equals(SameChoice.explicit(before.release(), choice))) {
            return Cause.MISSING_ARGUMENT;
        }
        Interval small = Interval.upTo(Integer.MAX_VALUE);
        if (after.release().has(SelectionTrait.INT_RULES)
                && difference
                        .region()
                        .narrow(translation.axis().measure(), small)
                        .isEmpty()) {
            return Cause.SIZE_LIMIT;
        }
        if (ofRules) {
            return translation
                    .pins()
                    .newFailure(choice)
                    .orElseGet(() -> translation.countIsRedefined()
                            ? Cause.SIZE_DEFINITION
                            : unsampled(difference, betweenBlocks));
        }
        Cause refusal = translation.pins().refusal(was).orElse(null);
        if (refusal != null) {
            return refusal;
        }
        if (difference.region().interval(COMMUTATIVE).max() == 0) {
            return Cause.OPERATION;
        }
        if (translation.countIsRedefined()) {
            return Cause.SIZE_DEFINITION;
        }
        return betweenBlocks ? Cause.BETWEEN_BLOCKS : Cause.COUNT;
    }

    /** Nothing else can make a rule differ, so anything else is a fault here, and no file may be written. */
    private static Cause unsampled(Difference difference, boolean betweenBlocks) {
        if (!betweenBlocks) {
            throw new IllegalStateException("the converted file differs without a cause: " + difference);
        }
        return Cause.BETWEEN_BLOCKS;
    }

    private String subject(Cause cause, Difference difference) {
        Selection was = difference.before().selection();
        if (was instanceof OutOfRange bad) {
            return Integer.toString(bad.id());
        }
        Choice choice = was.tunedChoice().orElse(null);
        return switch (cause) {
            case MISSING_ALGORITHM, MISSING_ARGUMENT, UNSAFE_ON_TARGET ->
                choice == null ? "" : choice.algorithm().nameIn(before.release());
            case NOT_TUNED -> (choice == null ? before : after).release().toString();
            default -> "";
        };
    }

    private String why(LossKind kind) {
        Release from = before.release();
        Release to = after.release();
        long typeBytes = translation.axis().typeBytes();
        boolean targetCounts = translation.axis().measure() != TYPE_BYTES_TIMES_RANKS;
        String served = "; it is exact for " + typeBytes + "-byte elements (--type-size)";
        return switch (kind.cause) {
            case SOURCE_ABORTS ->
                from + " has no algorithm " + kind.subject + " and aborts; the default of " + to + " now applies";
            case NOT_TUNED -> "tuned's rules have no say over these calls in " + kind.subject;
            case MISSING_ALGORITHM -> to + " has no " + kind.subject + ", so its default applies";
            case MISSING_ARGUMENT -> "a rule of " + to + " cannot give " + kind.subject + " the same arguments";
            case SIZE_DEFINITION ->
                from + " looks up " + MessageSize.forRules(from, collective) + ", and " + to + " "
                        + MessageSize.forRules(to, collective)
                        + (targetCounts ? served : "; where the size matters, the default applies");
            case SIZE_LIMIT -> "the rules of " + to + " cannot tell sizes from 2 GiB up";
            case BETWEEN_BLOCKS ->
                "the choice moves with the number of ranks, and only some numbers have a block of their own"
                        + " (name yours with --ranks or --max-ranks)";
            case UNSAFE_IF_NON_COMMUTATIVE ->
                "a rule could give wrong results with a non-commutative operation (--assume commutative writes it)";
            case UNSAFE_IF_ARGUMENTS_DIFFER ->
                "a rule could break calls whose ranks pass different or ignored arguments" + " (--assume "
                        + KeptDefaults.needed(collective) + " writes it)";
            case UNSAFE_IF_DERIVED_TYPES ->
                "a rule could break calls with derived datatypes (--assume contiguous-types writes it)";
            case UNSAFE_ON_TARGET -> kind.subject + " fails on some calls in " + to;
            case OPERATION -> "the default treats non-commutative operations apart, which a rule cannot";
            case COUNT ->
                targetCounts
                        ? "the default looks at the count, which a rule cannot" + served
                        : "the default looks at the size, and the rules of " + to + " leave the count out";
            case NOT_ASKED -> to + " has another default";
        };
    }
}
