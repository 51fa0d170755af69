package org.collsim.sim.time;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.mpi.Call;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.engine.Simulator;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.MachineFile;

/**
 * What simulating each algorithm costs per message, against the ring allreduce on as many ranks: processor time with
 * the collector's, once compiled. Too many cases for JMH, so it is a plain program; {@code benchmarks/simulate} runs it.
 */
public final class AlgorithmSurvey {
    private static final int SEGMENT_BYTES = 1024;
    private static final int SEGMENTS = 32;
    private static final long LEAST_NANOS = 100_000_000;
    private static final int TRIALS = 4;
    private static final Configuration NEWEST = Configuration.of("6.0");

    private AlgorithmSurvey() {}

    /** Takes the ranks per node, a list of rank counts, and optionally a pattern for the algorithms' names. */
    public static void main(String[] args) {
        Machine machine = MachineFile.standard().withLayout(Integer.parseInt(args[0]), Machine.Mapping.CORE);
        Simulator simulator = new Simulator(machine, Selector.of(NEWEST), true);
        List<Choice> choices = choices(args.length > 2 ? args[2] : ".*");
        for (Choice choice : choices) {
            nanosPerMessage(simulator, choice, 48);
        }
        System.out.println("ranks\talgorithm\tsegment_bytes\tns_per_message\ttimes_ring");
        for (String word : args[1].split(",", -1)) {
            int ranks = Integer.parseInt(word);
            double ring = best(simulator, Choice.of(TunedAlgorithm.ALLREDUCE_RING), ranks);
            for (Choice choice : choices) {
                double nanos = best(simulator, choice, ranks);
                System.out.printf(
                        Locale.ROOT,
                        "%d\t%s\t%d\t%.0f\t%.2f%n",
                        ranks,
                        choice.algorithm(),
                        choice.segmentBytes(),
                        nanos,
                        nanos / ring);
            }
        }
    }

    private static List<Choice> choices(String pattern) {
        List<Choice> choices = new ArrayList<>();
        for (TunedAlgorithm algorithm : TunedAlgorithm.values()) {
            if (!algorithm.isTwoProc() && algorithm.name().matches(pattern)) {
                choices.add(NEWEST.tuned().forcedChoice(algorithm));
                if (algorithm.takes(Knob.SEGMENT_SIZE, NEWEST.release())) {
                    choices.add(Choice.of(NEWEST.release(), algorithm, 4, SEGMENT_BYTES, 0));
                } else if (algorithm.takes(Knob.MAX_REQUESTS, NEWEST.release())) {
                    choices.add(Choice.of(NEWEST.release(), algorithm, 0, 0, 8));
                }
            }
        }
        return choices;
    }

    /** Small, but with an element for each rank where an algorithm would otherwise fall back. */
    private static Call call(Choice choice, int ranks) {
        int bytes = switch (choice.algorithm()) {
            case ALLREDUCE_SEGMENTED_RING -> ranks * Math.max(8, 2 * choice.segmentBytes());
            case ALLREDUCE_RING, ALLREDUCE_RABENSEIFNER, REDUCE_RABENSEIFNER -> ranks * 8;
            case BCAST_SCATTER_ALLGATHER, BCAST_SCATTER_ALLGATHER_RING -> ranks * 8;
            default -> Math.max(8, SEGMENTS * choice.segmentBytes());
        };
        return Call.of(choice.algorithm().collective(), ranks, bytes / 4, 4);
    }

    /** A trial that meets new code paths pays for their compilation, so short cases get several. */
    private static double best(Simulator simulator, Choice choice, int ranks) {
        boolean isLong = simulator.estimatedMessages(call(choice, ranks), choice) > 5_000_000;
        double best = Double.MAX_VALUE;
        for (int trial = 0; trial < (isLong ? 1 : TRIALS); trial++) {
            best = Math.min(best, nanosPerMessage(simulator, choice, ranks));
        }
        return best;
    }

    private static double nanosPerMessage(Simulator simulator, Choice choice, int ranks) {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        Call call = call(choice, ranks);
        long start = system.getProcessCpuTime();
        long messages = 0;
        long nanos;
        do {
            long enough = messages + 50_000;
            while (messages < enough) {
                messages += simulator.predict(call, choice).messages();
            }
            nanos = system.getProcessCpuTime() - start;
        } while (nanos < LEAST_NANOS);
        return (double) nanos / messages;
    }
}
