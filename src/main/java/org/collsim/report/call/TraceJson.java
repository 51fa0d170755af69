package org.collsim.report.call;

import java.io.IOException;
import java.io.Writer;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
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
import org.collsim.sim.Execution;
import org.collsim.sim.verify.Problem;
import org.collsim.sim.verify.Transcript;
import org.collsim.sim.verify.Verdict;
import org.jspecify.annotations.Nullable;

/** A traced call for programs: the verdict, and every operation of every rank. */
public final class TraceJson {
    private record TraceView(
            TracedCall callFields,
            Ending endFields,
            TrafficFields trafficFields,
            Stream<?> problems,
            Stream<?> ranks) {}

    private record TracedCall(
            String ompi, String evidence, String collective, int commSize, Ran ranFields, Optional<Record> tree) {}

    private record Ran(@Nullable String selected, @Nullable String executed) {}

    private record Ending(
            Outcome outcome,
            Collection<?> outcomes,
            Optional<String> caveat,
            Optional<?> knownFault,
            @Nullable String ignored) {}

    private record TrafficFields(long messages, long bytes, long strayMessages) {}

    private record RankView(
            int rank, Optional<Integer> node, Ran ranFields, Outcome outcome, Stream<PostView> operations) {}

    private record PostView(String kind, Object peer, long bytes, Optional<?> round) {}

    private record ProblemView(int rank, String message, Object detailFields) {}

    private record WrongView(long offset, long bytes) {}

    private record DeadlockView(boolean cycle, Stream<WaitView> waits) {}

    private record WaitView(int rank, String kind, Object peer, long bytes) {}

    private TraceJson() {}

    /** @param persistent whether the call stands for its {@code _init} form */
    public static void write(
            Writer out,
            Configuration configuration,
            Execution execution,
            Verdict verdict,
            Transcript transcript,
            boolean persistent)
            throws IOException {
        Release release = execution.release();
        Call call = execution.call();
        boolean nodes = call.layout().spansNodes(call.commSize());
        TracedCall traced = new TracedCall(
                release.toString(),
                TraceText.evidence(release, execution.tree()),
                call.name(),
                call.commSize(),
                ran(execution, call.root()),
                Json.when(
                        nodes || call.buffers() == BufferKind.GPU, new TreeJson(configuration).tree(execution.tree())));
        Ending ending = new Ending(
                verdict.outcome(),
                verdict.foreseen().isEmpty() ? verdict.outcomes() : verdict.foreseen(),
                Caveats.of(release, call, persistent),
                FaultView.of(release, execution.tree()),
                configuration.whyIgnored().orElse(null));
        TrafficFields traffic = new TrafficFields(verdict.messages(), verdict.bytes(), verdict.strayMessages());
        Stream<RankView> ranks = IntStream.range(0, execution.size()).mapToObj(rank -> {
            Stream<PostView> posts = transcript.posts(rank).stream().map(TraceJson::view);
            return new RankView(
                    rank,
                    Json.when(nodes, call.layout().nodeOf(rank, call.commSize())),
                    ran(execution, rank),
                    verdict.byRank().get(rank),
                    posts);
        });
        Json.write(
                out,
                new TraceView(
                        traced, ending, traffic, verdict.problems().stream().map(TraceJson::view), ranks));
    }

    private static Ran ran(Execution execution, int rank) {
        CallTree.Part part = execution.tree().part(rank);
        Function<SelectedAlgorithm, String> name = algorithm -> algorithm.nameIn(execution.release());
        Optional<SelectedAlgorithm> running = part.running().filter(each -> each != SelectedAlgorithm.Self.COPY);
        return new Ran(part.selected().map(name).orElse(null), running.map(name).orElse(null));
    }

    private static PostView view(Transcript.Post post) {
        return new PostView(post.kindName(), peer(post.peer()), post.bytes(), Json.when(post.isSend(), post.round()));
    }

    private static ProblemView view(Problem problem) {
        Object details = Map.of();
        if (problem instanceof Problem.WrongData wrong) {
            details = new WrongView(wrong.offset(), wrong.bytes());
        } else if (problem instanceof Problem.Deadlock deadlock) {
            details =
                    new DeadlockView(deadlock.cycle(), deadlock.waits().stream().map(TraceJson::view));
        }
        return new ProblemView(problem.rank(), problem.toString(), details);
    }

    private static WaitView view(Problem.Wait wait) {
        return new WaitView(wait.rank(), wait.sending() ? "send" : "recv", peer(wait.peer()), wait.bytes());
    }

    private static Object peer(int peer) {
        return peer == Program.ANY_SOURCE ? "any" : peer;
    }
}
