package org.collsim.sim.machine;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.collsim.io.InputException;

/**
 * The parameters of LogGOPSim's cost model, in whole nanoseconds and bytes.
 *
 * @param latency L
 * @param overhead o, processor time per message at each end
 * @param gap g, per message at each end
 * @param gapPerByte G
 * @param overheadPerByte O
 * @param eagerLimitBytes S
 */
public record LogGops(
        long latency, long overhead, long gap, long gapPerByte, long overheadPerByte, long eagerLimitBytes) {

    /** LogGOPSim's own defaults. */
    public static final LogGops DEFAULT = new LogGops(2500, 1500, 1000, 6, 0, 65535);

    /** Reads a list such as {@code L=2500,o=1500,G=6}; what it leaves out keeps its default. */
    public static LogGops parse(String list) {
        Map<String, Long> given = new HashMap<>();
        for (String item : list.strip().split("\\s*,\\s*", -1)) {
            if (!item.matches("[LogGOS]\\s*=\\s*\\d{1,15}")) {
                throw new InputException("'" + item + "' is not a LogGOPS parameter: write L, o, g, G, O or S, then ="
                        + " and a whole number from 0 to 10^15, as in " + DEFAULT);
            }
            String name = item.substring(0, 1);
            if (given.put(name, Long.valueOf(item.replaceAll("\\D", ""))) != null) {
                throw new InputException("the LogGOPS parameter " + name + " is given twice");
            }
        }
        return new LogGops(
                given.getOrDefault("L", DEFAULT.latency),
                given.getOrDefault("o", DEFAULT.overhead),
                given.getOrDefault("g", DEFAULT.gap),
                given.getOrDefault("G", DEFAULT.gapPerByte),
                given.getOrDefault("O", DEFAULT.overheadPerByte),
                given.getOrDefault("S", DEFAULT.eagerLimitBytes));
    }

    @Override
    public String toString() {
        return "L=" + latency + ",o=" + overhead + ",g=" + gap + ",G=" + gapPerByte + ",O=" + overheadPerByte + ",S="
                + eagerLimitBytes;
    }

    /**
     * What became of a schedule under the LogGOPS model.
     *
     * @param finishByRank when each rank's processor was last busy, in nanoseconds; meaningless after a deadlock
     * @param stuck what some ranks were left with; empty unless the schedule deadlocks
     */
    public record GoalResult(List<Long> finishByRank, long messages, List<String> stuck) {
        public boolean deadlocks() {
            return !stuck.isEmpty();
        }

        /** The slowest rank's time. */
        public long finishNanos() {
            return finishByRank.stream().reduce(0L, Math::max);
        }
    }
}
