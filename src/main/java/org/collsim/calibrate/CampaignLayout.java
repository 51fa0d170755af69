package org.collsim.calibrate;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.collsim.mpi.Layout;
import org.collsim.sim.machine.Machine;
import org.collsim.timings.TimedCell;

/** Finds how a campaign's ranks lay on nodes. */
final class CampaignLayout {
    private CampaignLayout() {}

    /**
     * The campaign's mapping and ranks per node: those given, else those that most cells state, else
     * the most that any node held. Timings that say nothing of nodes count as from one node.
     */
    public static Layout of(Machine machine, Layout given, List<TimedCell> cells) {
        Map<Integer, Integer> stated = new TreeMap<>();
        int fullest = 0;
        int byNode = 0;
        for (TimedCell cell : cells) {
            if (cell.conditions().ranksPerNode() > 0) {
                stated.merge(cell.conditions().ranksPerNode(), 1, Integer::sum);
            }
            fullest = Math.max(fullest, cell.layout().isKnown() ? cell.layout().ranksPerNode() : cell.ranks());
            byNode +=
                    cell.conditions().mapBy().isEmpty() ? 0 : cell.conditions().isByNode() ? 1 : -1;
        }
        int ranksPerNode = given.isKnown()
                ? given.ranksPerNode()
                : stated.entrySet().stream()
                        .max(Map.Entry.comparingByValue())
                        .map(Map.Entry::getKey)
                        .orElse(fullest > 0 ? fullest : machine.ranksPerNode());
        boolean dealt = byNode == 0 ? given.isByNode() || machine.layout().isByNode() : byNode > 0;
        return dealt ? Layout.byNode(ranksPerNode) : new Layout(ranksPerNode);
    }
}
