package org.collsim.check.calls;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.Hazard;
import org.collsim.catalogue.Knob;
import org.collsim.catalogue.KnownFault;
import org.collsim.catalogue.KnownFaults;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.Code;
import org.collsim.check.Culprit;
import org.collsim.check.FaultCase;
import org.collsim.check.FindingGroups;
import org.collsim.check.FindingGroups.Topic;
import org.collsim.check.Severity;
import org.collsim.check.Subject;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.select.Cell;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Prognosis;
import org.collsim.select.Region;
import org.collsim.select.Selector;

/** Open MPI's own bugs: findings where the user's settings lead calls into them, and otherwise facts of the release. */
public final class KnownFaultCheck {
    /** Beyond these, a product that wraps is a curiosity rather than a risk. */
    private static final int LIKELY_RANKS = 1 << 14;

    private static final long LIKELY_BYTES = 1L << 30;

    private KnownFaultCheck() {}

    public static void run(Subject subject) {
        subject.views.forEach(view -> subject.knownFaults.addAll(run(subject, view)));
    }

    /** Returns those that need no tuning. */
    private static List<FaultCase> run(Subject subject, Subject.View view) {
        Map<KnownFault, Prognosis> untuned = new LinkedHashMap<>();
        for (Prognosis prognosis : FaultSearch.run(subject, view)) {
            Prognosis.Trouble trouble = prognosis.trouble().orElseThrow();
            KnownFault fault = trouble.fault().orElseThrow();
            Call call = prognosis.call();
            Culprit spot = Subject.spot(trouble.selection()).orElse(null);
            if (spot == null || Prognosis.of(subject.untuned(), call).trouble().isPresent()) {
                untuned.merge(
                        fault,
                        prognosis,
                        (one, other) -> FailureWords.size(one.call()) <= FailureWords.size(call) ? one : other);
            } else if (trouble.hazard().orElseThrow().isScattered()) {
                report(subject, view, spot, call, fault);
            }
        }
        wrappingSegments(subject, view);
        List<FaultCase> cases = new ArrayList<>();
        untuned.forEach((fault, prognosis) -> {
            FindingGroups.Wording wording = FailureWords.wording(view, prognosis.call(), "");
            wording.witness().ifPresent(witness -> cases.add(new FaultCase(fault, witness, wording.message())));
        });
        cases.sort(Comparator.comparing(
                        (FaultCase each) -> !each.witness().call().commutative())
                .thenComparingDouble(each -> (double) each.witness().call().blockBytes()
                        * each.witness().call().commSize()));
        return cases;
    }

    private static void report(Subject subject, Subject.View view, Culprit spot, Call call, KnownFault fault) {
        boolean overflow = KnownFaults.hazardOf(fault) == Hazard.COUNT_OVERFLOW;
        boolean certain = call.isUniform()
                && !call.common().inPlace()
                && call.commutative()
                && (!fault.outcomes().contains(Outcome.OK) || fault.outcomes().contains(Outcome.WRONG));
        Topic topic = overflow
                ? new Topic(Code.INTEGER_TRUNCATION, Severity.NOTE, "overflow")
                : new Topic(Code.ALGORITHM_FAULT, certain ? Severity.ERROR : Severity.WARNING, fault.label());
        subject.findings.addSmallest(
                topic,
                spot,
                FailureWords.size(call),
                () -> FailureWords.wording(
                        view,
                        call,
                        (overflow ? "if your calls get that large, give them" : "give these calls")
                                + " another algorithm; " + fault.mending(subject.release)));
    }

    /** Ranks times elements per segment reaches 2^31 or 2^32: at each power of two of ranks, with the fewest elements. */
    private static void wrappingSegments(Subject subject, Subject.View view) {
        Set<Choice> seen = new HashSet<>();
        for (Cell cell : view.touches(Collective.ALLREDUCE) ? view.cells(Collective.ALLREDUCE) : List.<Cell>of()) {
            Choice choice = cell.selection().tunedChoice().orElse(null);
            Culprit spot = Subject.spot(cell.selection()).orElse(null);
            if (choice == null || spot == null || choice.algorithm() != TunedAlgorithm.ALLREDUCE_SEGMENTED_RING) {
                continue;
            }
            Call call = wrapping(view.selector, choice, cell.region().narrow(Measure.TYPE_BYTES, Interval.from(1)))
                    .or(() -> seen.add(choice) ? wrapping(view.selector, choice, cell.region()) : Optional.empty())
                    .orElse(null);
            if (call != null) {
                boolean likely =
                        call.commSize() <= LIKELY_RANKS && call.blockBytes() <= LIKELY_BYTES && call.blockBytes() > 0;
                subject.findings.addSmallest(
                        new Topic(Code.INTEGER_TRUNCATION, likely ? Severity.WARNING : Severity.NOTE, ""),
                        spot,
                        FailureWords.size(call),
                        () -> FailureWords.wording(
                                view, call, "use ring, which does not segment, or a segment size below 2^31 / ranks"));
            }
        }
    }

    private static Optional<Call> wrapping(Selector selector, Choice choice, Region region) {
        long segmentBytes = choice.value(Knob.SEGMENT_SIZE);
        for (long ranks = 2; ranks <= Math.min(1 << 30, region.ranks().max()); ranks *= 2) {
            for (long elements : List.of((1L << 31) / ranks, (1L << 32) / ranks)) {
                Region at = region.narrow(Measure.RANKS, Interval.of(ranks));
                for (Interval counts : List.of(Interval.of(elements), Interval.from(elements))) {
                    Optional<Call> call = segmentBytes == 0 || segmentBytes >= elements
                            ? at.narrow(Measure.COUNT, counts).smallestCall()
                            : Optional.empty();
                    if (call.flatMap(each -> Prognosis.of(selector, each).trouble())
                            .flatMap(Prognosis.Trouble::hazard)
                            .equals(Optional.of(Hazard.SEGMENT_PRODUCT_WRAPS))) {
                        return call;
                    }
                }
            }
        }
        return Optional.empty();
    }
}
