package org.collsim.sim.goal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Call;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.machine.LogGops;
import org.collsim.sim.machine.LogGops.GoalResult;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.MachineFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GoalWriterTest {
    private static final Selector SELECTOR = Selector.of(Configuration.of("6.0"));

    private static GoalResult exportAndRun(Call call, Choice choice, LogGops model) throws IOException {
        StringWriter text = new StringWriter();
        GoalWriter.write(text, Execution.of(SELECTOR, call, choice), new Machine.Compute(0, 2, 0));
        return LogGopsRun.run(GoalReader.read("out.goal", new StringReader(text.toString())), model);
    }

    @ParameterizedTest
    @EnumSource
    void everyAlgorithmReadsBackWithAllItsMessagesAndNoDeadlock(TunedAlgorithm algorithm) throws IOException {
        Call call = Call.of(algorithm.collective(), algorithm.isTwoProc() ? 2 : 11, 300, 4);
        Choice choice = Choice.of(SELECTOR.release(), algorithm, 3, 256, 2);
        GoalResult result = exportAndRun(call, choice, LogGops.parse("S=100"));
        assertThat(result.stuck()).isEmpty();
        assertThat(result.messages())
                .isEqualTo(new Simulator(MachineFile.standard(), SELECTOR)
                        .predict(call, choice)
                        .messages());
    }

    @Test
    void aReceiveHasTheSizeOfItsMessageAndNotOfItsBuffer() throws IOException {
        Choice pipeline = new Choice(TunedAlgorithm.BCAST_PIPELINE, 0, 100, 0);
        StringWriter text = new StringWriter();
        Execution execution =
                Execution.of(SELECTOR, Call.of(pipeline.algorithm().collective(), 2, 130, 1), pipeline);
        GoalWriter.write(text, execution, MachineFile.standard().compute());
        assertThat(text.toString()).containsSubsequence("l1: recv 100b from 0", "l2: recv 30b from 0");
    }

    @Test
    void dependenciesKeepTheRoundsApart() throws IOException {
        Choice doubling = Choice.of(TunedAlgorithm.ALLREDUCE_RECURSIVE_DOUBLING);
        GoalResult result =
                exportAndRun(Call.of(doubling.algorithm().collective(), 16, 100, 1), doubling, LogGops.DEFAULT);
        assertThat(result.finishByRank()).containsOnly(4 * (2500 + 2 * 1500 + 99 * 6 + 100 * 2L));
    }
}
