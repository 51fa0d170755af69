package org.collsim.tune.search;

import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.collsim.estimate.Estimate;
import org.collsim.estimate.TimingLookup;
import org.collsim.mpi.Collective;
import org.collsim.select.Configuration;
import org.collsim.timings.TimedCell;
import org.collsim.timings.TimedChoice;

/** The gain that the timings vouch for: the expected one, less what noise or one wild launch could explain. */
final class PromisedGain {
    /** The standard deviations that are taken off. */
    private static final double CAUTION = 2;

    /** The cells of one collective and rank count. They share their launches' luck, so their spreads add up. */
    private static final class RowGain {
        double cells;
        double gain;
        double spread;
        boolean repeated = true;
    }

    private final Map<Collective, Map<Integer, RowGain>> rows = new EnumMap<>(Collective.class);

    PromisedGain(TuningEvidence evidence, Configuration before, Configuration after) {
        TimingLookup was = new TimingLookup(before);
        TimingLookup now = new TimingLookup(after);
        for (Target target : evidence.targets) {
            TimedCell cell = target.cell();
            RowGain row = rows.computeIfAbsent(cell.collective(), _ -> new TreeMap<>())
                    .computeIfAbsent(cell.ranks(), _ -> new RowGain());
            TimedChoice kept = was.runs(cell.call());
            TimedChoice chosen = now.runs(cell.call());
            Estimate estimate = evidence.compare(target, chosen, kept).orElse(Estimate.SAME);
            row.cells += target.weight();
            row.gain -= target.weight() * estimate.logRatio();
            row.spread += target.weight() * estimate.spread();
            row.repeated &= estimate.equals(Estimate.SAME)
                    || !cell.hasRivals()
                    || Math.min(evidence.model.launches(cell, kept), evidence.model.launches(cell, chosen)) > 1;
        }
    }

    Set<Collective> collectives() {
        return rows.keySet();
    }

    /** How many times faster, as a geometric mean over cells. */
    double of(Collection<Collective> some) {
        List<RowGain> own = some.stream()
                .flatMap(collective -> rows.getOrDefault(collective, Map.of()).values().stream())
                .toList();
        double wild = own.stream()
                .filter(row -> !row.repeated)
                .mapToDouble(row -> row.gain)
                .reduce(0, Math::max);
        double gain = own.stream().mapToDouble(row -> row.gain).sum()
                - wild
                - CAUTION
                        * Math.sqrt(own.stream()
                                .mapToDouble(row -> row.spread * row.spread)
                                .sum());
        return Math.exp(
                Math.max(0, gain) / own.stream().mapToDouble(row -> row.cells).sum());
    }
}
