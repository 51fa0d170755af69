package org.collsim.tune.calibrate;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.collsim.mpi.Layout;
import org.collsim.sim.machine.Machine;
import org.collsim.tune.timings.TimedCell;

/** Finds how a campaign's ranks lay on nodes. */
public final class Placement {
    private Placement() {}

    /**
     * The machine with the campaign's mapping and ranks per node: those given, else those that most cells state, else
     * the most that any node held. Timings that say nothing of nodes count as from one node.
     */
    public static Machine of(Machine machine, Layout given, List<TimedCell> cells) {
        Map<Integer, Integer> stated = new TreeMap<>();
        int fullest = 0;
        int byNode = 0;
        for (TimedCell cell : cells) {
            if (cell.conditions().ranksPerNode() > 0) {
                stated.merge(cell.conditions().ranksPerNode(), 1, Integer::sum);
            }
            fullest = Math.max(fullest, cell.layout().isKnown() ? cell.layout().ranksPerNode() : cell.ranks());
            String mapBy = cell.conditions().mapBy();
            byNode += mapBy.isEmpty() ? 0 : Model.mapping(mapBy) == Machine.Mapping.NODE ? 1 : -1;
        }
        int ranksPerNode = given.isKnown()
                ? given.ranksPerNode()
                : stated.entrySet().stream()
                        .max(Map.Entry.comparingByValue())
                        .map(Map.Entry::getKey)
                        .orElse(fullest > 0 ? fullest : machine.ranksPerNode());
        return machine.withLayout(
                ranksPerNode,
                byNode == 0 ? machine.mapping() : byNode > 0 ? Machine.Mapping.NODE : Machine.Mapping.CORE);
    }

    public static boolean spansNodes(TimedCell cell, Machine machine) {
        return (cell.layout().isKnown() ? cell.layout() : machine.layout()).spansNodes(cell.ranks());
    }
}
