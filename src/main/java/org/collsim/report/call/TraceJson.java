package org.collsim.report.call;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.algorithm.Program;
import org.collsim.catalogue.SelectedAlgorithm;
import org.collsim.io.text.Json;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.report.FaultView;
import org.collsim.select.CallTree;
import org.collsim.select.Configuration;
import org.collsim.sim.verify.Problem;
import org.collsim.sim.verify.Problem.Deadlock;
import org.collsim.sim.verify.Problem.WrongData;
import org.collsim.sim.verify.Trace;
import org.collsim.sim.verify.Transcript;
import org.collsim.sim.verify.Verdict;
import org.jspecify.annotations.Nullable;

/** A traced call for programs: the verdict, and every operation of every rank.
 *
 * @param persistent whether the call stands for its {@code _init} form
 */
record TraceJson(Configuration configuration, Trace trace, boolean persistent) {

    private record TraceView(
            String ompi,
            String evidence,
            String collective,
            int commSize,
            Ran ranFields,
            Optional<Record> tree,
            Outcome outcome,
            Collection<?> outcomes,
            Optional<String> caveat,
            Optional<?> knownFault,
            @Nullable String ignored,
            long messages,
            long bytes,
            long strayMessages,
            Stream<?> problems,
            Stream<?> ranks) {}

    private record Ran(@Nullable String selected, @Nullable String executed) {}

    private record RankView(
            int rank, Optional<Integer> node, Ran ranFields, Outcome outcome, Stream<PostView> operations) {}

    private record PostView(String kind, Object peer, long bytes, Optional<?> round) {}

    private record ProblemView(int rank, String message, Object detailFields) {}

    private record WrongView(long offset, long bytes) {}

    private record DeadlockView(boolean cycle, Stream<WaitView> waits) {}

    private record WaitView(int rank, String kind, Object peer, long bytes) {}

    /** The trace must have a transcript. */
    Record view() {
        CallTree tree = trace.execution().tree();
        Verdict verdict = trace.verdict();
        Release release = configuration.release();
        Call call = trace.execution().call();
        boolean nodes = call.spansNodes();
        Stream<RankView> ranks = IntStream.range(0, call.commSize())
                .mapToObj(rank -> new RankView(
                        rank,
                        Json.when(nodes, call.layout().nodeOf(rank, call.commSize())),
                        ran(tree.part(rank)),
                        verdict.byRank().get(rank),
                        trace.transcript().orElseThrow().posts(rank).stream().map(TraceJson::view)));
        return new TraceView(
                release.toString(),
                TraceReport.evidence(release, tree),
                call.name(),
                call.commSize(),
                ran(tree.part(call.root())),
                Json.when(nodes || call.buffers() == BufferKind.GPU, new TreeJson(configuration).tree(tree)),
                verdict.outcome(),
                verdict.foreseen().isEmpty() ? verdict.outcomes() : verdict.foreseen(),
                Caveats.of(release, call, persistent),
                FaultView.of(release, tree),
                configuration.whyIgnored().orElse(null),
                verdict.messages(),
                verdict.bytes(),
                verdict.strayMessages(),
                verdict.problems().stream().map(TraceJson::view),
                ranks);
    }

    private Ran ran(CallTree.Part part) {
        TreeJson names = new TreeJson(configuration);
        return new Ran(
                names.name(part.selected()),
                names.name(part.running().filter(each -> each != SelectedAlgorithm.Self.COPY)));
    }

    private static PostView view(Transcript.Post post) {
        return new PostView(post.kindName(), peer(post.peer()), post.bytes(), Json.when(post.isSend(), post.round()));
    }

    private static ProblemView view(Problem problem) {
        Object details = switch (problem) {
            case WrongData wrong -> new WrongView(wrong.offset(), wrong.bytes());
            case Deadlock(List<Problem.Wait> waits, boolean cycle) ->
                new DeadlockView(cycle, waits.stream().map(TraceJson::view));
            default -> Map.of();
        };
        return new ProblemView(problem.rank(), problem.toString(), details);
    }

    private static WaitView view(Problem.Wait wait) {
        return new WaitView(wait.rank(), wait.sending() ? "send" : "recv", peer(wait.peer()), wait.bytes());
    }

    private static Object peer(int peer) {
        return peer == Program.ANY_SOURCE ? "any" : peer;
    }
}
