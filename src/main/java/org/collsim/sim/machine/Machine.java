package org.collsim.sim.machine;

import static java.util.Comparator.comparingLong;

import java.util.List;
import java.util.Locale;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.sim.machine.Fields.RangeException;

/**
 * A cluster as the simulator sees it. {@code docs/simulation.md} gives the model that these numbers feed.
 *
 * @param source where the numbers come from, which is shown beside every prediction
 */
public record Machine(
        String name,
        String source,
        int ranksPerNode,
        Mapping mapping,
        Link withinNode,
        Link betweenNodes,
        Compute compute,
        Contention contention,
        Skew skew,
        List<Correction> corrections) {

    /** How ranks are dealt to nodes, in the words of {@code mpirun --map-by}. */
    public enum Mapping {
        /** Each node is filled before the next. */
        CORE,
        /** Neighbouring ranks go to different nodes, round the fewest nodes that hold them all. */
        NODE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What a rank's own work costs.
     *
     * @param callNanos to enter a collective
     * @param datatypeNanos to build, commit and free a derived datatype, besides its blocks
     */
    public record Compute(
            double callNanos,
            double reduceNanosPerByte,
            double copyNanosPerByte,
            double datatypeNanos,
            double datatypeNanosPerBlock) {
        public Compute {
            Fields.cost("call_ns", callNanos);
            Fields.cost("reduce_ns_per_byte", reduceNanosPerByte);
            Fields.cost("copy_ns_per_byte", copyNanosPerByte);
            Fields.cost("datatype_ns", datatypeNanos);
            Fields.cost("datatype_ns_per_block", datatypeNanosPerBlock);
        }

        /** With datatypes that cost nothing. */
        public Compute(double callNanos, double reduceNanosPerByte, double copyNanosPerByte) {
            this(callNanos, reduceNanosPerByte, copyNanosPerByte, 0, 0);
        }
    }

    /** Each rank enters the call at a time from 0 to {@code maxNanos}, which the seed and the rank decide. */
    public record Skew(long maxNanos, long seed) {
        public static final Skew NONE = new Skew(0, 0);

        public Skew {
            Fields.cost("max_ns", (double) maxNanos);
        }

        public long startNanos(int rank) {
            if (maxNanos == 0) {
                return 0;
            }
            // SplitMix64, spelt out because the JDK does not promise to keep its generators' sequences.
            long bits = seed + (rank + 1L) * 0x9E3779B97F4A7C15L;
            bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
            bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
            return ((bits ^ (bits >>> 31)) >>> 1) % (maxNanos + 1);
        }
    }

    public Machine {
        Fields.atLeast("ranks_per_node", ranksPerNode, 1);
        corrections = List.copyOf(corrections);
    }

    /** A machine with no {@link Contention} beyond what its links state. */
    public Machine(
            String name,
            String source,
            int ranksPerNode,
            Mapping mapping,
            Link withinNode,
            Link betweenNodes,
            Compute compute,
            Skew skew,
            List<Correction> corrections) {
        this(
                name,
                source,
                ranksPerNode,
                mapping,
                withinNode,
                betweenNodes,
                compute,
                Contention.NONE,
                skew,
                corrections);
    }

    /** The layout of the calls for which neither they nor their configuration give one. */
    public Layout layout() {
        return mapping == Mapping.CORE ? new Layout(ranksPerNode) : Layout.byNode(ranksPerNode);
    }

    /** The factor for an algorithm's simulated time on this call: 1 if it has no {@link Correction}. */
    public double correction(Call call, int algorithm) {
        return corrections.isEmpty() ? 1 : Correction.factor(corrections, call, algorithm);
    }

    public Machine withLabel(String newName, String newSource) {
        return new Machine(
                newName,
                newSource,
                ranksPerNode,
                mapping,
                withinNode,
                betweenNodes,
                compute,
                contention,
                skew,
                corrections);
    }

    public Machine withLayout(int newRanksPerNode, Mapping newMapping) {
        return new Machine(
                name,
                source,
                newRanksPerNode,
                newMapping,
                withinNode,
                betweenNodes,
                compute,
                contention,
                skew,
                corrections);
    }

    public Machine withLinks(Link within, Link between) {
        return new Machine(
                name, source, ranksPerNode, mapping, within, between, compute, contention, skew, corrections);
    }

    public Machine withContention(Contention other) {
        return new Machine(
                name, source, ranksPerNode, mapping, withinNode, betweenNodes, compute, other, skew, corrections);
    }

    public Machine withSkew(Skew newSkew) {
        return new Machine(
                name,
                source,
                ranksPerNode,
                mapping,
                withinNode,
                betweenNodes,
                compute,
                contention,
                newSkew,
                corrections);
    }

    public Machine withCorrections(List<Correction> factors) {
        return new Machine(
                name, source, ranksPerNode, mapping, withinNode, betweenNodes, compute, contention, skew, factors);
    }

    /**
     * How ranks get in each other's way, beyond the bandwidth that their links share. Any figure may be 0.
     *
     * @param queueNanos how long a sender holds the queue of a receiver on its node, besides the bytes of an eager message
     * @param bufferNanosPerByte what an eager message within a node costs the memory for its way through shared buffers
     * @param cacheBytes the size of a copy, reduction or message of which half stays in the caches, and so spares the memory
     * @param nicSlowdown by what share of its cost a NIC slows down when a great many sends are open at once
     * @param nicFlows the number of open sends at which it shows half of that
     */
    public record Contention(
            double queueNanos,
            double queueNanosPerByte,
            double bufferNanosPerByte,
            double cacheBytes,
            double nicSlowdown,
            double nicFlows) {
        public static final Contention NONE = new Contention(0, 0, 0, 0, 0, 0);

        public Contention {
            Fields.cost("queue_ns", queueNanos);
            Fields.cost("queue_ns_per_byte", queueNanosPerByte);
            Fields.cost("buffer_ns_per_byte", bufferNanosPerByte);
            Fields.cost("cache_bytes", cacheBytes);
            Fields.cost("nic_slowdown", nicSlowdown);
            Fields.cost("nic_flows", nicFlows);
        }

        /** The share of so many bytes that goes past the caches. */
        public double missed(long bytes) {
            return cacheBytes == 0 ? 1 : bytes / (bytes + cacheBytes);
        }

        /** What a NIC's costs are multiplied by while so many sends, at least one, are open. */
        public double nicFactor(long flows) {
            return 1 + nicSlowdown * flows / (flows + nicFlows);
        }
    }

    /**
     * A factor by which one algorithm's simulated time is multiplied, for what the model misses. As in a rule file, the
     * entries with the largest {@code fromRanks} that a call reaches apply, and of those the one with the largest
     * {@code fromBytes}; a call below them all takes the smallest.
     *
     * @param algorithm tuned's id
     * @param fromBytes count times type size
     */
    public record Correction(Collective collective, int algorithm, int fromRanks, long fromBytes, double factor) {
        public Correction {
            Fields.atLeast("algorithm", algorithm, 1);
            Fields.atLeast("from_ranks", fromRanks, 0);
            Fields.atLeast("from_bytes", fromBytes, 0);
            if (!(factor >= 1e-6 && factor <= 1e6)) {
                throw new RangeException("factor", "must be from 0.000001 to 1000000, but is " + factor);
            }
        }

        static double factor(List<Correction> corrections, Call call, int algorithm) {
            return corrections.stream()
                    .filter(entry -> entry.collective == call.collective() && entry.algorithm == algorithm)
                    .max(comparingLong((Correction entry) -> nearness(entry.fromRanks, call.commSize()))
                            .thenComparingLong(entry -> nearness(entry.fromBytes, call.blockBytes())))
                    .map(Correction::factor)
                    .orElse(1.0);
        }

        /** Orders thresholds: those reached, the higher the better, above those not reached, the lower the better. */
        private static long nearness(long threshold, long value) {
            return threshold <= value ? threshold : -threshold;
        }
    }
}
