package org.collsim.sim.goal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.collsim.algorithm.Program;
import org.collsim.algorithm.Rank.StepKind;
import org.collsim.sim.Execution;
import org.collsim.sim.match.Matcher;

/**
 * The size of the message that each receive gets. Open MPI posts some receives for more than arrives, and LogGOPSim
 * goes wrong if the two sizes lie on different sides of its eager limit.
 */
final class SentSizes {
    private final Matcher matcher;

    /** Each distinct size once; a message's handle is its place here. */
    private final List<Long> sizes = new ArrayList<>();

    SentSizes(Execution execution) {
        matcher = new Matcher(execution.size());
        Map<Long, Integer> places = new HashMap<>();
        for (int rank = 0; rank < execution.size(); rank++) {
            Program program = execution.program(rank);
            for (StepKind step = program.next();
                    step != StepKind.DONE && step != StepKind.FAIL;
                    step = program.next()) {
                if (step == StepKind.SEND || step == StepKind.ISEND) {
                    int place = places.computeIfAbsent(program.bytes(), this::add);
                    matcher.arrive(program.peer(), rank, program.tag(), place);
                } else if (step == StepKind.WAIT_ANY) {
                    program.wake(0, 0);
                }
            }
        }
    }

    /** For a rank's receives in program order; one that nobody sends to keeps its own size. */
    long take(int rank, Program receive) {
        int place = matcher.post(rank, receive.peer(), receive.tag(), 0);
        return place == Matcher.NONE ? receive.bytes() : sizes.get(place);
    }

    private int add(long bytes) {
        sizes.add(bytes);
        return sizes.size() - 1;
    }
}
