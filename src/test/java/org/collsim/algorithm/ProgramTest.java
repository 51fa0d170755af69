package org.collsim.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.algorithm.Rank.Tag;
import org.collsim.algorithm.Slice.Buffer;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.junit.jupiter.api.Test;

class ProgramTest {
    private static Program program(Consumer<Rank> steps) {
        Algorithm algorithm = new Algorithm() {
            @Override
            public void run(Rank rank, Invocation call) {
                steps.accept(rank);
            }

            @Override
            public long messages(Invocation call) {
                return 0;
            }
        };
        Call call = Call.of(Collective.BCAST, Execution.MAX_RANKS, 1, 1);
        return Program.of(
                new Invocation(
                        algorithm,
                        Release.newest(),
                        Choice.of(TunedAlgorithm.BCAST_CHAIN),
                        call,
                        call.common(),
                        List.of()),
                0);
    }

    @Test
    void loopsNestAndKeepTheirPlaceInProgramOrder() {
        Program program = program(rank -> {
            rank.send(1, Slice.EMPTY);
            rank.repeat(3, outer -> {
                rank.repeat(2 * outer, inner -> rank.send(100 * outer + inner, Slice.EMPTY));
                rank.repeat(5, inner -> {});
                rank.send(10 + outer, Slice.EMPTY);
            });
            rank.repeat(3, round -> rank.send(20 + round, Slice.EMPTY));
            rank.send(2, Slice.EMPTY);
        });
        List<Integer> peers = new ArrayList<>();
        while (program.next() != StepKind.DONE) {
            peers.add(program.peer());
        }
        assertThat(peers).containsExactly(1, 10, 100, 101, 11, 200, 201, 202, 203, 12, 20, 21, 22, 2);
    }

    @Test
    void roundsThatAreAlikeAreExpandedOnce() {
        List<Integer> expanded = new ArrayList<>();
        Program program = program(rank -> rank.repeatAlike(7, 2, round -> {
            expanded.add(round);
            rank.repeat(3, inner -> rank.send(round < 2 || round > 4 ? round : 10 + inner, Slice.EMPTY));
        }));
        StringBuilder peers = new StringBuilder();
        while (program.next() != StepKind.DONE) {
            peers.append(program.peer()).append(' ');
        }
        assertThat(peers).hasToString("0 0 0 1 1 1 " + "10 11 12 ".repeat(3) + "5 5 5 6 6 6 ");
        assertThat(expanded).containsExactly(0, 1, 2, 5, 6);
    }

    /** A program with data expands every round, so it shows whether those said to be alike are. */
    @Property(seed = "1")
    void aProgramTakesTheSameStepsWithAndWithoutData(
            @ForAll("callsWithLoops") Call call, @ForAll @IntRange(min = 4, max = 300) int segmentBytes) {
        Configuration configuration = Configuration.of("5.0.11");
        for (String collective : List.of("allreduce", "bcast", "reduce")) {
            configuration = configuration.with("coll_han_" + collective + "_segsize", "" + segmentBytes);
        }
        Selector selector = Selector.of(configuration);
        List<Execution> executions = new ArrayList<>(List.of(Execution.of(selector, call)));
        for (TunedAlgorithm algorithm : TunedAlgorithm.of(selector.release(), call.collective())) {
            executions.add(Execution.of(selector, call, Choice.of(algorithm)));
        }
        for (Execution execution : executions) {
            for (int rank = 0; rank < call.commSize(); rank++) {
                assertThat(messages(Program.of(execution.invocation(rank), rank)))
                        .isEqualTo(messages(Program.withData(execution.invocation(rank), rank)));
            }
        }
    }

    @Provide
    Arbitrary<Call> callsWithLoops() {
        return Combinators.combine(
                        Arbitraries.of(Collective.ALLREDUCE, Collective.BCAST, Collective.REDUCE, Collective.ALLGATHER),
                        Arbitraries.integers().between(1, 6),
                        Arbitraries.integers().between(2, 4),
                        Arbitraries.integers().between(1, 600))
                .as((collective, ranksPerNode, nodes, count) ->
                        Call.of(collective, nodes * ranksPerNode, count, 4).withLayout(new Layout(ranksPerNode)));
    }

    private static List<String> messages(Program program) {
        Set<StepKind> posts = EnumSet.range(StepKind.SEND, StepKind.IRECV);
        List<String> messages = new ArrayList<>();
        for (StepKind step = program.next(); step != StepKind.DONE; step = program.next()) {
            if (posts.contains(step)) {
                messages.add(step + " " + program.peer() + " " + program.tag() + " " + program.bytes());
            }
        }
        return messages;
    }

    @Test
    void aRoundIsExpandedOnlyWhenItIsReached() {
        List<Integer> expanded = new ArrayList<>();
        Program program = program(rank -> rank.repeat(Integer.MAX_VALUE, round -> {
            expanded.add(round);
            rank.send(1, Slice.EMPTY);
        }));
        program.next();
        program.next();
        assertThat(expanded).containsExactly(0, 1);
    }

    @Test
    void everyFieldSurvivesAtItsLargest() {
        long[] sizes = {(1 << 27) - 2, (1 << 27) - 1, 1 << 27, Long.MAX_VALUE};
        Program program = program(rank -> {
            rank.useTag(Tag.SPARBIT);
            rank.repeat(
                    sizes.length, i -> rank.isendSynchronous(rank.behind(1), Buffer.SEND.first(sizes[i]), Group.THIRD));
            rank.useTag(0);
            rank.recv(Program.ANY_SOURCE, Slice.EMPTY);
        });
        for (long bytes : sizes) {
            assertThat(List.of(
                            program.next(),
                            program.peer(),
                            program.bytes(),
                            program.tag(),
                            program.group(),
                            program.synchronous()))
                    .containsExactly(StepKind.ISEND, Execution.MAX_RANKS - 1, bytes, Tag.SPARBIT, 2, true);
        }
        assertThat(List.of(program.next(), program.peer(), program.tag(), program.group()))
                .containsExactly(StepKind.RECV, Program.ANY_SOURCE, 0, Program.BLOCKING);
    }

    @Test
    void waitAnyReplacesWhicheverRequestCompletes() {
        Program program = program(rank -> rank.waitAny(
                1,
                2,
                index -> rank.irecv(10 + index, Slice.EMPTY, Group.FIRST),
                index -> rank.isend(20 + index, Slice.EMPTY, Group.SECOND)));
        assertThat(List.of(program.next(), program.next(), program.next()))
                .containsExactly(StepKind.IRECV, StepKind.ISEND, StepKind.WAIT_ANY);
        assertThat(program.wake(1, 1)).isFalse();
        assertThat(program.wake(1, 0)).isTrue();
        assertThat(List.of(program.next(), program.peer(), program.next()))
                .containsExactly(StepKind.ISEND, 21, StepKind.WAIT_ANY);
        assertThat(program.wake(1, 0)).as("no send is left to post").isFalse();
        assertThat(program.wake(0, 0)).isTrue();
        assertThat(List.of(program.next(), program.peer(), program.next(), program.next(), program.next()))
                .containsExactly(StepKind.IRECV, 11, StepKind.WAIT, StepKind.WAIT, StepKind.DONE);
    }
}
