package org.collsim.sim.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Group;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.algorithm.Rank.Tag;
import org.collsim.algorithm.Slice;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.mpi.Outcome;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.junit.jupiter.api.Test;

/** Each way of getting an algorithm wrong is caught, and named. */
class BrokenAlgorithmsTest {
    private static final EagerLimits EAGER_TO_100 = new EagerLimits(100, 100, 100, Layout.UNKNOWN);
    private static final Call ALLGATHER = Call.of(Collective.ALLGATHER, 4, 2, 4);
    private static final Call ALLREDUCE = Call.of(Collective.ALLREDUCE, 2, 2, 4);

    private static Verdict run(Call call, EagerLimits limits, BiConsumer<Rank, Invocation> steps) {
        Algorithm algorithm = new Algorithm() {
            @Override
            public void run(Rank rank, Invocation invocation) {
                steps.accept(rank, invocation);
            }

            @Override
            public long messages(Invocation invocation) {
                return 0;
            }
        };
        Choice replaced = Choice.of(TunedAlgorithm.of(call.collective()).get(0));
        return Verifier.verify(Execution.of(Selector.of(Configuration.of("5.0")), call, replaced, algorithm), limits);
    }

    private static String problem(Call call, Outcome outcome, BiConsumer<Rank, Invocation> steps) {
        Verdict verdict = run(call, EAGER_TO_100, steps);
        assertThat(verdict.outcome()).isEqualTo(outcome);
        return verdict.problems().get(0).toString();
    }

    private static void ring(Rank rank, Invocation call, int rounds, int misplacement) {
        rank.copy(call.contribution(rank.id()), call.block(rank.id()));
        rank.repeat(rounds, round -> {
            rank.send(rank.ahead(1), call.block(rank.behind(round)));
            rank.recv(rank.behind(1), call.block(rank.behind(round + 1 + misplacement)));
        });
    }

    @Test
    void aRingThatStopsOneRoundEarly() {
        assertThat(problem(ALLGATHER, Outcome.WRONG, (rank, call) -> ring(rank, call, 2, 0)))
                .isEqualTo(
                        "rank 0 ends with nothing that any rank sent in bytes 8-15 of its receive buffer, instead of bytes 0-7 of rank 1's input");
    }

    @Test
    void aRingThatPutsBlocksInTheWrongPlace() {
        assertThat(problem(ALLGATHER, Outcome.WRONG, (rank, call) -> ring(rank, call, 3, 1)))
                .contains(
                        "ends with bytes 0-7 of rank 2's input in bytes 0-7", "instead of bytes 0-7 of rank 0's input");
    }

    @Test
    void aRingThatSendsFirstWorksOnlyWhileItsMessagesAreEager() {
        assertThat(run(ALLGATHER, EAGER_TO_100, (rank, call) -> ring(rank, call, 3, 0))
                        .outcome())
                .isEqualTo(Outcome.OK);
        Verdict large =
                run(Call.of(Collective.ALLGATHER, 4, 101, 1), EAGER_TO_100, (rank, call) -> ring(rank, call, 3, 0));
        assertThat(large.problems())
                .containsExactly(new Problem.Deadlock(
                        IntStream.range(0, 4)
                                .mapToObj(rank -> new Problem.Wait(rank, true, (rank + 1) % 4, 101))
                                .toList(),
                        true));
    }

    @Test
    void theEagerLimitDependsOnWhereThePeerIs() {
        EagerLimits betweenNodesOnly = new EagerLimits(0, 0, 100, new Layout(2));
        assertThat(run(ALLGATHER, betweenNodesOnly, (rank, call) -> ring(rank, call, 3, 0))
                        .outcome())
                .isEqualTo(Outcome.OK);
        EagerLimits oneNode = new EagerLimits(0, 0, 100, new Layout(4));
        assertThat(run(ALLGATHER, oneNode, (rank, call) -> ring(rank, call, 3, 0))
                        .outcome())
                .isEqualTo(Outcome.HANG);
    }

    @Test
    void aSynchronousSendIsNeverEager() {
        assertThat(problem(ALLREDUCE, Outcome.HANG, (rank, call) -> {
                    rank.sendSynchronous(rank.ahead(1), Slice.EMPTY);
                    rank.recv(rank.ahead(1), Slice.EMPTY);
                }))
                .endsWith("closes the cycle");
    }

    private static void swapAndReduce(Rank rank, Invocation call, int times) {
        Slice incoming = call.output().in(Buffer.INCOMING);
        rank.copy(call.input(), call.output());
        rank.exchange(rank.ahead(1), call.input(), incoming);
        rank.repeat(times, time -> rank.reduce(incoming, call.output()));
    }

    @Test
    void anOperandOnTheWrongSideMattersOnlyIfTheOperationDoesNotCommute() {
        assertThat(run(ALLREDUCE, EAGER_TO_100, (rank, call) -> swapAndReduce(rank, call, 1))
                        .outcome())
                .isEqualTo(Outcome.OK);
        Verdict verdict =
                run(ALLREDUCE.withCommutative(false), EAGER_TO_100, (rank, call) -> swapAndReduce(rank, call, 1));
        assertThat(verdict.byRank()).containsExactly(Outcome.WRONG, Outcome.OK);
        assertThat(verdict.problems().get(0).toString()).contains("ranks 1, 0 in that order");
    }

    @Test
    void aContributionCountedTwice() {
        assertThat(problem(ALLREDUCE, Outcome.WRONG, (rank, call) -> swapAndReduce(rank, call, 2)))
                .contains("the reduction of ranks 0-1, 1 in");
    }

    @Test
    void elementsFromDifferentPlaces() {
        assertThat(problem(ALLREDUCE, Outcome.WRONG, (rank, call) -> {
                    rank.exchange(rank.ahead(1), call.input(), call.output());
                    rank.reduce(call.input().after(4), call.output().withBytes(4));
                }))
                .contains("a reduction of unrelated bytes in bytes 0-3");
    }

    @Test
    void usingAReceiveBeforeWaitingForIt() {
        assertThat(problem(ALLREDUCE, Outcome.WRONG, (rank, call) -> {
                    rank.copy(call.input(), call.output());
                    rank.irecv(rank.ahead(1), call.output().in(Buffer.INCOMING), Group.FIRST);
                    rank.sendSynchronous(rank.ahead(1), call.input());
                    rank.reduce(call.output().in(Buffer.INCOMING), call.output());
                    rank.await(Group.FIRST);
                }))
                .contains("unrelated bytes");
    }

    @Test
    void writingToTheSendBuffer() {
        assertThat(problem(ALLREDUCE, Outcome.WRONG, (rank, call) -> {
                    swapAndReduce(rank, call, 1);
                    rank.copy(call.output(), call.input());
                }))
                .contains("of its send buffer");
    }

    @Test
    void aReceiveThatIsTooShort() {
        assertThat(problem(
                        ALLREDUCE,
                        Outcome.MPI_ERR_TRUNCATE,
                        (rank, call) -> rank.exchange(
                                rank.ahead(1), call.input(), call.output().withBytes(7))))
                .isEqualTo("rank 0 posts a receive for 7 bytes, and rank 1 sends 8");
    }

    @Test
    void aTagThatTheReceiverDoesNotExpect() {
        Verdict verdict = run(Call.of(Collective.BCAST, 2, 1, 4), EAGER_TO_100, (rank, call) -> {
            if (rank.id() == 0) {
                rank.useTag(Tag.of(Collective.SCATTERV));
                rank.send(1, call.output());
            } else {
                rank.recv(0, call.output());
            }
        });
        assertThat(verdict.strayMessages()).isEqualTo(1);
        assertThat(verdict.problems().get(0))
                .hasToString("rank 1 waits to receive 4 bytes from rank 0, which has left the call");
    }

    @Test
    void aBarrierThatHearsFromOneNeighbourOnly() {
        assertThat(problem(
                        Call.of(Collective.BARRIER, 3, 0, 0),
                        Outcome.WRONG,
                        (rank, call) -> rank.sendRecv(rank.ahead(1), Slice.EMPTY, rank.behind(1), Slice.EMPTY)))
                .isEqualTo("rank 0 leaves the barrier having heard only from ranks 0, 2");
    }
}
