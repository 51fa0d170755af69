package org.collsim.sim.verify;

import static java.util.Objects.requireNonNull;
import static org.collsim.mpi.Collective.BARRIER;
import static org.collsim.mpi.Outcome.MPI_ERR_TRUNCATE;
import static org.collsim.mpi.Outcome.WRONG;

import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Set;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Program.Data;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.algorithm.Rank.Tag;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.InputException;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.select.CallTree;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.verify.Problem.EarlyExit;
import org.collsim.sim.verify.Problem.Truncation;
import org.jspecify.annotations.Nullable;

/**
 * Runs every rank's steps under MPI's matching rules, with symbolic data, until all have ended or none can go on. Time
 * plays no part: only a barrier receives from any source, so the order in which ranks take turns changes no result.
 */
public final class Verifier {
    public static final int MAX_RANKS = 1 << 20;

    /** Where every rank handles a block of every other one by itself, however few the messages. */
    public static final int MAX_RANKS_ALL_PAIRS = 4096;

    public static final long MAX_MESSAGES = 50_000_000;

    /** A rank gives way after so many eager sends that nobody awaits yet, or a root would queue all its segments. */
    private static final int LEAD = 64;

    private final EagerLimits eagerLimits;
    private final Observer observer;
    private final Call call;
    private final int size;
    private final Inspector inspector;
    private final Operation operation;
    private final Unmatched unmatched;
    private final Endings endings;
    private final ArrayDeque<RunningRank> runnable = new ArrayDeque<>();
    private final Runs source = new Runs();
    private final Runs target = new Runs();
    private final Runs delivered = new Runs();
    private long messages;
    private long bytes;
    private int lead;

    private Verifier(Execution execution, EagerLimits eagerLimits, Observer observer) {
        this.eagerLimits = eagerLimits;
        this.observer = observer;
        call = execution.call();
        boolean isBarrier = call.collective() == BARRIER;
        size = call.commSize();
        Contract contract = new Contract(call);
        Content contents = new Content(size, call.commutative());
        inspector = new Inspector(call, contract, contents);
        operation = new Operation(contents, contract);
        unmatched = new Unmatched(size);
        endings = new Endings(execution);
        for (int id = 0; id < size; id++) {
            RunningRank rank = new RunningRank(id, Program.withData(execution.invocation(id), id));
            rank.buffers.write(contract.inputPlace(id), contract.input(id));
            rank.heardFrom = isBarrier ? Contributors.ranks(id, id) : null;
            runnable.add(rank);
        }
    }

    /** Runs a call as that configuration would, with its transports' eager limits. */
    public static Verdict verify(Selector selector, Call call) {
        return verify(Execution.of(selector, call), EagerLimits.of(selector.configuration()));
    }

    public static Verdict verify(Execution execution, EagerLimits eagerLimits) {
        return verify(execution, eagerLimits, Observer.NONE);
    }

    /** Throws {@link InputException}, before it starts, if the run is past a limit. */
    public static Verdict verify(Execution execution, EagerLimits eagerLimits, Observer observer) {
        pastLimit(execution).ifPresent(refusal -> {
            throw new InputException(refusal);
        });
        return new Verifier(execution, eagerLimits, observer).run();
    }

    /** Which limit a run is past, if any. */
    public static Optional<String> pastLimit(Execution execution) {
        Collective collective = execution.call().collective();
        int maxRanks = switch (collective) {
            case ALLTOALL, ALLTOALLV, ALLTOALLW, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> MAX_RANKS_ALL_PAIRS;
            default ->
                execution.tree().root().executed().map(Choice::algorithm).orElse(null)
                                == TunedAlgorithm.ALLREDUCE_ALLGATHER_REDUCE
                        ? MAX_RANKS_ALL_PAIRS
                        : MAX_RANKS;
        };
        if (execution.size() > maxRanks) {
            return Optional.of(execution.size() + " ranks are past the limit of " + maxRanks
                    + " for following the data of " + collective);
        }
        long estimate = execution.estimatedMessages();
        return estimate > MAX_MESSAGES
                ? Optional.of("about " + estimate + " messages are past the limit of " + MAX_MESSAGES
                        + " for following their data")
                : Optional.empty();
    }

    private Verdict run() {
        for (RunningRank rank = runnable.poll(); rank != null; rank = runnable.poll()) {
            lead = 0;
            boolean goesOn = rank.blockedAt == null || resume(rank);
            while (goesOn && lead < LEAD) {
                goesOn = step(rank);
            }
            rank.scheduled = goesOn;
            if (goesOn) {
                runnable.add(rank);
            }
        }
        return endings.verdict(unmatched.all(), messages, bytes);
    }

    /** Returns whether the rank can take another. */
    private boolean step(RunningRank rank) {
        Program program = rank.program;
        Buffers buffers = rank.buffers;
        StepKind step = program.next();
        switch (step) {
            case SEND, ISEND -> send(rank, step);
            case RECV, IRECV -> receive(rank, step);
            case COPY -> buffers.write(program.target(), buffers.read(program.source(), source));
            case REDUCE -> {
                Runs other = buffers.read(program.source(), source);
                Runs own = buffers.read(program.target(), target);
                buffers.write(
                        program.target(),
                        program.reducesBehind() ? operation.apply(own, other) : operation.apply(other, own));
            }
            case ENTER ->
                rank.buffers = buffers.enter(
                        program.source().piece(0), program.target().piece(0));
            case LEAVE -> rank.buffers = buffers.leave();
            case FAIL -> {
                Outcome failure = program.failure();
                if (failure.isError() && rank.abandon()) {
                    return true;
                }
                endings.stopped(rank.id, failure);
            }
            case DONE -> finish(rank);
            case WAIT, WAIT_ANY -> {}
            case START, WAIT_STARTED, DATATYPE, CUT -> throw new IllegalStateException(step + " is for timing only");
        }
        if (step == StepKind.SEND || step == StepKind.RECV || step == StepKind.WAIT || step == StepKind.WAIT_ANY) {
            rank.blockedAt = step;
            return resume(rank);
        }
        return step != StepKind.FAIL && step != StepKind.DONE;
    }

    private void send(RunningRank rank, StepKind step) {
        Program program = rank.program;
        PostedRequest send = post(rank, step, null);
        send.heardFrom = rank.heardFrom;
        send.content = rank.buffers.read(program.source(), source).pack();
        if (program.tag() != Tag.MAPPED) {
            messages++;
            bytes += send.bytes;
        }
        PostedRequest receive = unmatched.match(send, program.tag());
        if (receive != null) {
            rank.complete(send);
            receive.owner.receive(receive, send);
            wake(receive.owner);
        } else if (!program.synchronous() && eagerLimits.isEager(call, rank.id, send.peer, send.bytes)) {
            rank.complete(send);
            lead++;
        }
    }

    private void receive(RunningRank rank, StepKind step) {
        PostedRequest receive = post(rank, step, rank.program.target());
        PostedRequest send = unmatched.match(receive, rank.program.tag());
        if (send != null) {
            rank.receive(receive, send);
            if (send.pending) {
                send.owner.complete(send);
                wake(send.owner);
            }
        }
    }

    private PostedRequest post(RunningRank rank, StepKind step, @Nullable Data into) {
        Program program = rank.program;
        PostedRequest request = new PostedRequest(rank, program.group(), program.peer(), program.bytes(), into);
        rank.open(request);
        if (program.tag() != Tag.MAPPED) {
            request.round = rank.round + 1;
            observer.posted(rank.id, step, request.peer, request.bytes, request.round);
        }
        return request;
    }

    private void wake(RunningRank rank) {
        if (!rank.scheduled && rank.blockedAt != null) {
            rank.scheduled = true;
            runnable.add(rank);
        }
    }

    /** Returns whether the rank gets past the step that it is blocked at. */
    private boolean resume(RunningRank rank) {
        Program program = rank.program;
        if (rank.blockedAt == StepKind.WAIT_ANY) {
            if (rank.truncation(0) != null || rank.truncation(1) != null) {
                return truncated(rank, rank.truncation(0) != null ? 0 : 1);
            }
            if (!program.wake(rank.pending(0), rank.pending(1))) {
                return false;
            }
            rank.collect(0, delivered);
            rank.collect(1, delivered);
        } else {
            boolean isWait = rank.blockedAt == StepKind.WAIT;
            int group = program.group();
            if (!(isWait && program.ignoresErrors()) && rank.truncation(group) != null) {
                return truncated(rank, group);
            }
            if (rank.pending(group) > (isWait ? program.allowedPending() : 0)) {
                return false;
            }
            rank.collect(group, delivered);
        }
        rank.blockedAt = null;
        return true;
    }

    /** A wait returns at the first error, whatever else is pending. Returns whether some caller goes on regardless. */
    private boolean truncated(RunningRank rank, int group) {
        Truncation truncation = requireNonNull(rank.truncation(group));
        rank.blockedAt = null;
        rank.collect(group, delivered);
        boolean goesOn = rank.abandon();
        if (!goesOn) {
            endings.failed(MPI_ERR_TRUNCATE, truncation);
        }
        return goesOn;
    }

    private void finish(RunningRank rank) {
        Problem problem;
        if (rank.heardFrom == null) {
            problem = inspector.inspect(rank.id, rank.buffers);
        } else {
            problem = rank.heardFrom.equals(Contributors.ranks(0, size - 1))
                    ? null
                    : new EarlyExit(rank.id, rank.heardFrom.toString());
        }
        if (problem == null) {
            endings.succeeded(rank.id);
        } else {
            endings.failed(WRONG, problem);
        }
    }

    /** Is told of every send and receive that a rank posts, in that rank's program order. */
    public interface Observer {
        Observer NONE = (rank, kind, peer, bytes, round) -> {};

        /**
         * @param peer a rank, or {@link org.collsim.algorithm.Program#ANY_SOURCE}
         * @param round 1 more than the last round of any message that the rank has waited for
         */
        void posted(int rank, StepKind kind, int peer, long bytes, int round);
    }

    /** Executes a call if that takes no noticeable time. */
    public static final class Trials {
        private static final int MAX_RANKS = 1 << 14;
        private static final long MAX_MESSAGES = 300_000;

        private Trials() {}

        /** Empty if the call is too large, or reaches what collsim does not model. */
        public static Optional<Verdict> run(Selector selector, CallTree tree) {
            if (tree.call().commSize() > MAX_RANKS || tree.unmodelled().isPresent()) {
                return Optional.empty();
            }
            Execution execution = Execution.of(selector.release(), tree);
            return execution.estimatedMessages() > MAX_MESSAGES
                            || Verifier.pastLimit(execution).isPresent()
                    ? Optional.empty()
                    : Optional.of(Verifier.verify(execution, EagerLimits.of(selector.configuration())));
        }

        /** The run that settles a call, if the catalogue alone cannot tell how it ends. */
        public static Optional<Verdict> settle(Selector selector, CallTree tree) {
            return tree.settled() ? Optional.empty() : run(selector, tree);
        }

        /** Every way in which a call may end. */
        public static Set<Outcome> outcomes(Selector selector, CallTree tree) {
            return settle(selector, tree).map(Verdict::possible).orElseGet(tree::outcomes);
        }
    }
}
