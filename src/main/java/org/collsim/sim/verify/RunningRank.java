package org.collsim.sim.verify;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.sim.verify.Problem.Truncation;
import org.jspecify.annotations.Nullable;

/** One rank while it runs. Data reaches its buffers only when it waits, so an algorithm that forgets to is caught. */
final class RunningRank {
    final int id;
    final Program program;
    Buffers buffers = new Buffers();

    /** The step that the rank has yet to get past, if it is one that blocks. */
    @Nullable
    StepKind blockedAt;

    boolean scheduled = true;

    /** The last round of any message that it has waited for. */
    int round;

    /** In a barrier: the ranks that are known here to have entered. */
    @Nullable
    Contributors heardFrom;

    private final Requests[] groups = new Requests[Program.GROUPS];

    static final class Requests {
        int pending;
        int lastRound;

        @Nullable
        PostedRequest firstArrived;

        @Nullable
        PostedRequest lastArrived;

        @Nullable
        Truncation truncation;
    }

    RunningRank(int id, Program program) {
        this.id = id;
        this.program = program;
    }

    private Requests group(int group) {
        if (groups[group] == null) {
            groups[group] = new Requests();
        }
        return groups[group];
    }

    int pending(int group) {
        return groups[group] == null ? 0 : groups[group].pending;
    }

    @Nullable
    Truncation truncation(int group) {
        return groups[group] == null ? null : groups[group].truncation;
    }

    void open(PostedRequest request) {
        request.pending = true;
        request.among = group(request.group);
        request.among.pending++;
    }

    void complete(PostedRequest request) {
        Requests requests = requireNonNull(request.among);
        request.pending = false;
        requests.pending--;
        requests.lastRound = Math.max(requests.lastRound, request.round);
    }

    void receive(PostedRequest receive, PostedRequest send) {
        Requests requests = requireNonNull(receive.among);
        receive.content = send.content;
        receive.heardFrom = send.heardFrom;
        receive.round = send.round;
        complete(receive);
        if (requests.lastArrived == null) {
            requests.firstArrived = receive;
        } else {
            requests.lastArrived.nextArrived = receive;
        }
        requests.lastArrived = receive;
        if (send.bytes > receive.bytes && requests.truncation == null) {
            requests.truncation = new Truncation(id, send.owner.id, receive.bytes, send.bytes);
        }
    }

    /** After an error: leaves the sub-call, and its requests behind, if its caller goes on regardless. */
    boolean abandon() {
        int left = program.abandon();
        for (int i = 0; i < left; i++) {
            buffers = buffers.leave();
            Arrays.fill(groups, null);
        }
        return left > 0;
    }

    /** Takes delivery of all that has completed in a group. */
    void collect(int group, Runs scratch) {
        Requests requests = groups[group];
        if (requests == null) {
            return;
        }
        round = Math.max(round, requests.lastRound);
        for (PostedRequest arrived = requests.firstArrived; arrived != null; arrived = arrived.nextArrived) {
            if (heardFrom != null && arrived.heardFrom != null) {
                heardFrom = heardFrom.union(arrived.heardFrom);
            } else {
                buffers.write(requireNonNull(arrived.target), scratch.unpack(requireNonNull(arrived.content)));
            }
        }
        requests.firstArrived = null;
        requests.lastArrived = null;
        requests.truncation = null;
    }

    /** Whether the step that it is blocked at waits for a request. */
    boolean awaits(PostedRequest request) {
        return request.pending
                && (blockedAt == StepKind.WAIT_ANY
                        ? request.group < 2
                        : blockedAt != null && request.group == program.group());
    }
}
