package org.collsim.check.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.collsim.check.BrokenCalls;
import org.collsim.check.Code;
import org.collsim.check.Culprit;
import org.collsim.check.FindingGroups.Topic;
import org.collsim.check.FindingGroups.Wording;
import org.collsim.check.Severity;
import org.collsim.check.Subject;
import org.collsim.check.Witness;
import org.collsim.io.Words;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.profile.ProfiledCalls;
import org.collsim.select.Cell;
import org.collsim.select.Configuration;
import org.collsim.select.GpuBuffers;
import org.collsim.select.Interval;
import org.collsim.select.Measure;
import org.collsim.select.Prognosis;
import org.collsim.select.Prognosis.Trouble;
import org.collsim.select.Selector;

/** Calls that fail only because their buffers are in GPU memory. The other checks cover what fails on the host too. */
public final class GpuCheck {
    private static final String EVIDENCE = " (from the source code, not tested on a GPU)";
    private static final Culprit BUILD = Culprit.of(Setting.of("buffers", "gpu", Setting.Source.DEFAULT));

    private final Subject subject;
    private final Selector stock;
    private final Set<String> unsupported = new TreeSet<>();

    private GpuCheck(Subject subject) {
        this.subject = subject;
        stock = Selector.of(Configuration.of(subject.release));
    }

    public static void run(Subject subject) {
        var scope = subject.options.scope();
        boolean all = scope.buffers() == BufferKind.GPU;
        List<ProfiledCalls> rows = scope.profiled().stream()
                .filter(row -> all || row.call().buffers() == BufferKind.GPU)
                .toList();
        if ((!all && rows.isEmpty()) || subject.actual().startupFailure().isPresent()) {
            return;
        }
        GpuCheck check = new GpuCheck(subject);
        Subject.View given = subject.views.get(0);
        boolean drawsNodes = !given.layout().isKnown() && subject.actual().hanIsOn();
        for (Subject.View view : drawsNodes ? List.of(given, given.on(new Layout(2))) : List.of(given)) {
            for (ProfiledCalls row : rows) {
                for (CallKind kind : List.of(CallKind.PLAIN, CallKind.IN_PLACE)) {
                    if (row.kinds().contains(kind)) {
                        row.samples().forEach(call -> check.judge(view, kind.apply(call), Optional.of(row)));
                    }
                }
            }
            if (scope.profile().isEmpty()) {
                check.everyCall(view);
            }
        }
        check.summarise(!rows.isEmpty());
    }

    /** The verdict on GPU buffers changes within a cell only below 4 ranks, and with MPI_IN_PLACE. */
    private void everyCall(Subject.View view) {
        for (Collective collective : Collective.values()) {
            List<Call> calls = new ArrayList<>();
            view.cells(collective).forEach(cell -> examples(cell, calls::add));
            view.selector.splitNonBlocking(
                    subject.calls(collective), cell -> examples(cell, call -> calls.add(call.nonBlocking())));
            for (Call call : calls) {
                judge(view, call, Optional.empty());
                if (collective.allowsInPlace()) {
                    judge(view, call.inPlace(), Optional.empty());
                }
            }
        }
    }

    private static void examples(Cell cell, Consumer<Call> calls) {
        for (int ranks = 2; ranks <= 4; ranks++) {
            cell.region()
                    .narrow(Measure.RANKS, Interval.from(ranks))
                    .narrow(Measure.TYPE_BYTES, Interval.from(1))
                    .smallestCall()
                    .ifPresent(calls);
        }
    }

    private void judge(Subject.View view, Call plain, Optional<ProfiledCalls> row) {
        Prognosis onGpu = Prognosis.of(view.selector, plain.withBuffers(BufferKind.GPU));
        Call call = onGpu.call();
        Optional<Trouble> trouble = onGpu.trouble().filter(Trouble::needsGpuBuffers);
        boolean unknown = onGpu.unmodelled().isPresent()
                && Prognosis.of(view.selector, call.withBuffers(BufferKind.HOST))
                        .unmodelled()
                        .isEmpty();
        if (trouble.isEmpty() && !unknown) {
            return;
        }
        String name =
                call.name() + (call.blocking() && call.arguments(call.root()).inPlace() ? " in place" : "");
        Prognosis usual = Prognosis.of(stock, call);
        if (!isClear(usual)) {
            usual.trouble().filter(Trouble::needsGpuBuffers).ifPresent(any -> unsupported.add(name));
            return;
        }
        Topic topic = trouble.isPresent()
                ? new Topic(Code.GPU_CALL_BROKEN, Severity.ERROR, "")
                : new Topic(Code.OUTCOME_UNKNOWN, Severity.WARNING, "gpu");
        String copier = GpuBuffers.component(subject.release);
        boolean added = subject.findings.addSmallest(
                topic,
                culprit(view, onGpu),
                (call.commutative() ? 0 : 1L << Integer.SIZE) + call.commSize(),
                () -> new Wording(
                        name + " of GPU buffers on " + call.commSize() + " ranks "
                                + trouble.map(own -> "fails: " + own.account())
                                        .orElseGet(() -> "may fail: "
                                                + onGpu.unmodelled().orElseThrow())
                                + EVIDENCE,
                        "use a build with GPU support switched on, and keep coll/" + copier
                                + " in the coll list with the highest priority",
                        Witness.of(view.selector, onGpu)));
        if (added
                && trouble.isPresent()
                && row.isPresent()
                && subject.broken.stream().noneMatch(known -> known.row().equals(row.get()))) {
            subject.broken.add(new BrokenCalls(row.get(), call, topic.code(), topic.severity()));
        }
    }

    /** The setting without which the call works; else any that may take part, or else the rule. */
    private Culprit culprit(Subject.View view, Prognosis broken) {
        Parameters given = subject.configuration.parameters();
        List<Setting> suspects = given.chosen().stream()
                .filter(setting -> setting.name().matches("coll|coll_.*_priority|opal_cuda_support|accelerator"))
                .toList();
        return suspects.stream()
                .filter(suspect -> {
                    List<Setting> others = given.settings().stream()
                            .filter(setting -> !setting.equals(suspect))
                            .toList();
                    Configuration without =
                            view.selector.configuration().withParameters(Parameters.of(subject.release, others));
                    return isClear(Prognosis.of(Selector.of(without), broken.call()));
                })
                .findFirst()
                .or(() -> suspects.stream().findFirst())
                .map(Culprit::of)
                .or(() -> subject.spot(broken.root().selection()))
                .orElse(BUILD);
    }

    private static boolean isClear(Prognosis prognosis) {
        return prognosis.trouble().isEmpty() && prognosis.unmodelled().isEmpty();
    }

    /** @param made whether these are calls that a profile shows, or does not rule out */
    private void summarise(boolean made) {
        subject.findings.add(
                Code.GPU_CALL_UNSUPPORTED,
                made && !unsupported.isEmpty() ? Severity.ERROR : Severity.NOTE,
                BUILD,
                () -> unsupported.isEmpty()
                        ? new Wording(
                                "the default settings support the profile's blocking calls on GPU buffers" + EVIDENCE,
                                "pass host buffers to non-blocking reductions, which crash on GPU buffers")
                        : new Wording(
                                "on GPU buffers, " + Words.list(unsupported, "and") + " can crash even with no settings"
                                        + EVIDENCE,
                                "pass host buffers to these calls, or use a blocking form that is not in place"));
    }
}
