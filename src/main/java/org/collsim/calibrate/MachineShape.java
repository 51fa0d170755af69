package org.collsim.calibrate;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import org.collsim.sim.machine.Link;
import org.collsim.sim.machine.Link.Piece;
import org.collsim.sim.machine.Machine;
import org.collsim.sim.machine.Machine.Compute;
import org.collsim.sim.machine.Machine.Contention;

/**
 * The numbers of a machine that a fit may change, as logarithms, so that they stay positive and move by factors. Each
 * link has one piece for eager messages and one for the rest. A figure of {@link Contention} that is 0 stays so.
 */
final class MachineShape {
    private static final int PER_LINK = 9;
    private static final int COMPUTE = 2 * PER_LINK;

    /** What stands in for 0, which has no logarithm: per message, and per byte. */
    private static final double LEAST_NANOS = 2;

    private static final double LEAST_NANOS_PER_BYTE = 0.002;

    private static final double SCARCE = 4;

    private MachineShape() {}

    static double[] logarithms(Machine machine) {
        Compute compute = machine.compute();
        Contention contention = machine.contention();
        DoubleStream own = DoubleStream.of(
                nanos(compute.callNanos()),
                perByte(compute.reduceNanosPerByte()),
                perByte(compute.copyNanosPerByte()),
                nanos(compute.datatypeNanos()),
                nanos(compute.datatypeNanosPerBlock()),
                contention.queueNanos(),
                contention.queueNanosPerByte(),
                contention.bufferNanosPerByte(),
                contention.cacheBytes(),
                contention.nicSlowdown(),
                contention.nicFlows());
        return DoubleStream.concat(
                        DoubleStream.concat(values(machine.withinNode()), values(machine.betweenNodes())), own)
                .map(Math::log)
                .toArray();
    }

    /** The machine with a guess for each kind of contention that it lacks and that the timings can show. */
    static Machine contended(Machine machine, boolean withinNode, boolean betweenNodes) {
        Contention own = machine.contention();
        return machine.withContention(new Contention(
                guess(own.queueNanos(), withinNode, 100),
                guess(own.queueNanosPerByte(), withinNode, 0.02),
                guess(own.bufferNanosPerByte(), withinNode, 0.01),
                guess(own.cacheBytes(), withinNode, 250_000),
                guess(own.nicSlowdown(), betweenNodes, 0.5),
                guess(own.nicFlows(), betweenNodes, 4000)));
    }

    private static double guess(double own, boolean shown, double usual) {
        return own == 0 && shown ? usual : own;
    }

    /** Memory that is no bottleneck has no slope for a fit to follow, so the fit comes to it from the other side. */
    static double[] withScarceMemory(double[] logarithms) {
        double[] scarce = logarithms.clone();
        scarce[PER_LINK - 1] += Math.log(SCARCE);
        return scarce;
    }

    /** The template with these numbers, to three digits, and without its corrections. */
    static Machine machine(Machine template, double[] logarithms) {
        double[] values = Arrays.stream(logarithms)
                .map(Math::exp)
                .map(MachineShape::rounded)
                .toArray();
        return new Machine(
                template.name(),
                template.source(),
                template.ranksPerNode(),
                template.mapping(),
                link(template.withinNode(), values, 0),
                link(template.betweenNodes(), values, PER_LINK),
                new Compute(
                        values[COMPUTE],
                        values[COMPUTE + 1],
                        values[COMPUTE + 2],
                        values[COMPUTE + 3],
                        values[COMPUTE + 4]),
                new Contention(
                        values[COMPUTE + 5],
                        values[COMPUTE + 6],
                        values[COMPUTE + 7],
                        values[COMPUTE + 8],
                        values[COMPUTE + 9],
                        values[COMPUTE + 10]),
                template.skew(),
                List.of());
    }

    static double rounded(double value) {
        return new BigDecimal(value).round(new MathContext(3)).doubleValue();
    }

    private static DoubleStream values(Link link) {
        Piece small = link.piece(0);
        Piece large = link.piece(Long.MAX_VALUE);
        return DoubleStream.of(
                nanos(small.latencyNanos()),
                nanos(small.overheadNanos()),
                nanos(small.gapNanos()),
                perByte(small.nanosPerByte()),
                perByte(small.overheadNanosPerByte()),
                nanos(large.latencyNanos()),
                perByte(large.nanosPerByte()),
                nanos(link.sharedGapNanos()),
                perByte(link.sharedNanosPerByte()));
    }

    private static Link link(Link limits, double[] values, int at) {
        long eagerLimitBytes = limits.eagerLimitBytes();
        Piece small = new Piece(0, values[at], values[at + 1], values[at + 2], values[at + 3], values[at + 4]);
        Piece large = new Piece(eagerLimitBytes + 1, values[at + 5], values[at + 1], values[at + 2], values[at + 6], 0);
        return new Link(
                eagerLimitBytes,
                limits.blockingEagerLimitBytes(),
                values[at + 7],
                values[at + 8],
                List.of(small, large));
    }

    private static double nanos(double value) {
        return Math.max(LEAST_NANOS, value);
    }

    private static double perByte(double value) {
        return Math.max(LEAST_NANOS_PER_BYTE, value);
    }
}
