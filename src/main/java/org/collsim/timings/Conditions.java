package org.collsim.timings;

import java.util.ArrayList;
import java.util.List;
import org.collsim.mpi.BufferKind;
import org.collsim.mpi.Layout;

/**
 * Where and when times were taken. Times are compared only under equal conditions. What is not known is 0 or empty.
 *
 * @param mapBy the argument of mpirun's {@code --map-by}
 * @param buffers the kind of device memory, such as {@code cuda}; empty for host memory
 */
public record Conditions(String job, int nodes, int ranksPerNode, String mapBy, String buffers) {
    public static final Conditions UNKNOWN = new Conditions("", 0, 0, "", "");

    /** The layout of that many ranks: as stated, else spread evenly over the nodes. */
    public Layout layout(int ranks) {
        return layout(ranks, Layout.UNKNOWN);
    }

    /** The same, with what is not stated taken from the usual layout. */
    public Layout layout(int ranks, Layout usual) {
        int perNode = ranksPerNode > 0 ? ranksPerNode : usual.ranksPerNode();
        if (nodes > 0 && (perNode == 0 || (ranks - 1) / perNode + 1 != nodes)) {
            perNode = (ranks - 1) / nodes + 1;
        }
        return (mapBy.isEmpty() ? usual.isByNode() : isByNode()) ? Layout.byNode(perNode) : new Layout(perNode);
    }

    public BufferKind bufferKind() {
        return buffers.isEmpty() ? BufferKind.HOST : BufferKind.GPU;
    }

    public boolean isByNode() {
        return mapBy.startsWith("node");
    }

    /** The parts that tell one set of measurements from another, as {@code --only} takes them. */
    public List<String> labels() {
        List<String> labels =
                new ArrayList<>(List.of("job=" + job, "nodes=" + nodes, "ppn=" + ranksPerNode, "map_by=" + mapBy));
        labels.removeIf(label -> label.endsWith("=") || label.endsWith("=0"));
        labels.add("buffers=" + (buffers.isEmpty() ? "host" : buffers));
        return labels;
    }
}
