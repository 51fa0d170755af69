package org.collsim.check.search;

import static org.collsim.check.Code.GPU_CALL_BROKEN;
import static org.collsim.check.Code.GPU_CALL_UNSUPPORTED;
import static org.collsim.check.Code.OUTCOME_UNKNOWN;
import static org.collsim.check.Severity.ERROR;
import static org.collsim.check.Severity.NOTE;
import static org.collsim.check.Severity.WARNING;
import static org.collsim.select.Measure.RANKS;
import static org.collsim.select.Measure.TYPE_BYTES;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.collsim.check.CheckResult.BrokenCalls;
import org.collsim.check.Finding.Witness;
import org.collsim.check.search.CheckContext.View;
import org.collsim.check.search.FindingGroups.Topic;
import org.collsim.check.search.FindingGroups.Wording;
import org.collsim.io.text.Words;
import org.collsim.mca.Parameters;
import org.collsim.mca.Setting;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.CallKind;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.profile.Profile.ProfiledCalls;
import org.collsim.select.CallTree;
import org.collsim.select.CallTree.CallFailure;
import org.collsim.select.Configuration;
import org.collsim.select.Region.Cell;
import org.collsim.select.Selector;

/** Calls that fail only because their buffers are in GPU memory. The other checks cover what fails on the host too. */
final class GpuCheck {
    private static final String EVIDENCE = " (from the source code, not tested on a GPU)";
    private static final Location BUILD = Location.of(Setting.of("buffers", "gpu", Setting.Source.DEFAULT));

    private final CheckContext context;
    private final Selector stock;
    private final Set<String> unsupported = new TreeSet<>();

    private GpuCheck(CheckContext context) {
        this.context = context;
        stock = Selector.of(Configuration.of(context.release));
    }

    static void run(CheckContext context) {
        var scope = context.scope;
        boolean all = scope.buffers() == BufferKind.GPU;
        List<ProfiledCalls> rows = scope.profiled().stream()
                .filter(row -> all || row.call().buffers() == BufferKind.GPU)
                .toList();
        if ((!all && rows.isEmpty()) || context.actual().startupFailure().isPresent()) {
            return;
        }
        GpuCheck check = new GpuCheck(context);
        View given = context.views.getFirst();
        boolean drawsNodes = !given.layout().isKnown() && context.actual().hanIsOn();
        for (View view : drawsNodes ? List.of(given, given.on(new Layout(2))) : List.of(given)) {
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
    private void everyCall(View view) {
        for (Collective collective : Collective.values()) {
            List<Call> calls = new ArrayList<>();
            view.cells(collective).forEach(cell -> examples(cell, calls::add));
            view.selector.splitNonBlocking(
                    context.calls(collective), cell -> examples(cell, call -> calls.add(call.nonBlocking())));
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
                    .atLeast(RANKS, ranks)
                    .atLeast(TYPE_BYTES, 1)
                    .smallestCall()
                    .ifPresent(calls);
        }
    }

    private void judge(View view, Call plain, Optional<ProfiledCalls> row) {
        CallTree onGpu = CallTree.of(view.selector, plain.withBuffers(BufferKind.GPU));
        Call call = onGpu.call();
        Optional<CallFailure> failure = onGpu.failure().filter(CallFailure::needsGpuBuffers);
        boolean unknown = onGpu.unmodelled().isPresent()
                && CallTree.of(view.selector, call.withBuffers(BufferKind.HOST))
                        .unmodelled()
                        .isEmpty();
        if (failure.isEmpty() && !unknown) {
            return;
        }
        String name = call.name() + (call.blocking() && call.rootArguments().inPlace() ? " in place" : "");
        CallTree usual = CallTree.of(stock, call);
        if (!isClear(usual)) {
            usual.failure().filter(CallFailure::needsGpuBuffers).ifPresent(any -> unsupported.add(name));
            return;
        }
        Topic topic = failure.isPresent()
                ? new Topic(GPU_CALL_BROKEN, ERROR, "")
                : new Topic(OUTCOME_UNKNOWN, WARNING, "gpu");
        String copier = stock.gpuCopier();
        boolean added = context.findings.addSmallest(
                topic,
                cause(view, onGpu),
                (call.commutative() ? 0 : 1L << Integer.SIZE) + call.commSize(),
                () -> new Wording(
                        name + " of GPU buffers on " + call.commSize() + " ranks "
                                + failure.map(own -> "fails: " + own.account())
                                        .orElseGet(() -> "may fail: "
                                                + onGpu.unmodelled().orElseThrow())
                                + EVIDENCE,
                        "use a build with GPU support switched on, and keep coll/" + copier
                                + " in the coll list with the highest priority",
                        Witness.of(view.selector, onGpu)));
        if (added
                && failure.isPresent()
                && row.isPresent()
                && context.broken.stream().noneMatch(known -> known.row().equals(row.get()))) {
            context.broken.add(new BrokenCalls(row.get(), call, topic.code(), topic.severity()));
        }
    }

    /** The setting without which the call works; else any that may take part, or else the rule. */
    private Location cause(View view, CallTree broken) {
        Parameters given = context.configuration.parameters();
        List<Setting> suspects = given.chosen().stream()
                .filter(setting -> setting.name().matches("coll|coll_.*_priority|opal_cuda_support|accelerator"))
                .toList();
        return suspects.stream()
                .filter(suspect -> {
                    List<Setting> others = given.settings().stream()
                            .filter(setting -> !setting.equals(suspect))
                            .toList();
                    Configuration without =
                            view.selector.configuration().withParameters(Parameters.of(context.release, others));
                    return isClear(CallTree.of(Selector.of(without), broken.call()));
                })
                .findFirst()
                .or(() -> suspects.stream().findFirst())
                .map(Location::of)
                .or(() -> context.location(broken.selection()))
                .orElse(BUILD);
    }

    private static boolean isClear(CallTree tree) {
        return tree.failure().isEmpty() && tree.unmodelled().isEmpty();
    }

    /** @param made whether these are calls that a profile shows, or does not rule out */
    private void summarise(boolean made) {
        if (unsupported.isEmpty()) {
            context.report(
                    GPU_CALL_UNSUPPORTED,
                    NOTE,
                    BUILD,
                    "the default settings support the profile's blocking calls on GPU buffers" + EVIDENCE,
                    "pass host buffers to non-blocking reductions, which crash on GPU buffers");
        } else {
            context.report(
                    GPU_CALL_UNSUPPORTED,
                    made ? ERROR : NOTE,
                    BUILD,
                    "on GPU buffers, " + Words.list(unsupported, "and") + " can crash even with no settings" + EVIDENCE,
                    "pass host buffers to these calls, or use a blocking form that is not in place");
        }
    }
}
