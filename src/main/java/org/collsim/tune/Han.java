package org.collsim.tune;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.collsim.catalogue.han.HanFault;
import org.collsim.catalogue.han.HanLevel;
import org.collsim.io.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.tune.timings.TimedCell;
import org.collsim.tune.timings.TimedChoice;

/** Decides which collectives to take from han, which outranks tuned across nodes: only those it is nowhere faster in. */
final class Han {
    /** What han must win by for it not to be noise. */
    private static final double MARGIN = 1.05;

    /** The value of han's parameter that stands for tuned. */
    private static final String TUNED_MODULE = "3";

    private static final class Tally {
        int compared;
        int hanWins;
        double logGain;

        boolean keepsHan() {
            return compared == 0 || hanWins > 0 || logGain <= 0;
        }
    }

    private final Configuration configuration;
    private final Pricing pricing;
    private final Map<Collective, Tally> tallies = new EnumMap<>(Collective.class);

    /** Decides for the collectives of these cells, from the score on measured ones of rules that run without han. */
    Han(Configuration configuration, List<TimedCell> cells, DefaultRows defaultRows, Score withoutHan) {
        this.configuration = configuration;
        pricing = new Pricing(configuration);
        for (TimedCell cell : cells) {
            if (serves(cell)) {
                tallies.putIfAbsent(cell.collective(), new Tally());
            }
        }
        for (CellScore scored : withoutHan.cells()) {
            TimedCell cell = scored.cell();
            Tally tally = tallies.get(cell.collective());
            if (tally != null && serves(cell) && defaultRows.trusted(cell).isPresent()) {
                double ratio = cell.medianMicros(TimedChoice.DEFAULT) / scored.micros();
                tally.compared++;
                tally.hanWins += ratio * MARGIN < 1 ? 1 : 0;
                tally.logGain += Math.log(ratio);
            }
        }
    }

    /** Whether the cell's call stays with han, so that no rule should be made from it. */
    boolean keeps(TimedCell cell) {
        Tally tally = tallies.get(cell.collective());
        return tally != null && tally.keepsHan() && serves(cell);
    }

    private boolean keepsAny() {
        return tallies.values().stream().anyMatch(Tally::keepsHan);
    }

    /** One parameter for each collective that is taken; han as a whole goes only if nothing would be left to it. */
    Map<String, String> parameters() {
        Map<String, String> parameters = new LinkedHashMap<>();
        tallies.forEach((collective, tally) -> {
            if (!tally.keepsHan()) {
                parameters.put(HanParameters.moduleName(collective, HanLevel.GLOBAL_COMMUNICATOR), TUNED_MODULE);
            }
        });
        Configuration spread = configuration.withLayout(new Layout(2));
        for (var parameter : parameters.entrySet()) {
            spread = spread.with(parameter.getKey(), parameter.getValue());
        }
        Selector selector = Selector.of(spread);
        boolean idle = Arrays.stream(Collective.values())
                .noneMatch(collective -> takes(selector.select(Call.of(collective, 4, 1, 4))));
        // Handing allreduce on crashes some releases, so there han goes as a whole.
        boolean crashes = configuration.release().has(HanFault.ALLREDUCE_HANDED_ON.releases())
                && parameters.containsKey(HanParameters.moduleName(Collective.ALLREDUCE, HanLevel.GLOBAL_COMMUNICATOR));
        return crashes
                        || (idle
                                && !parameters.isEmpty()
                                && configuration.parameters().text("coll").isEmpty())
                ? Map.of("coll", configuration.withoutHan().parameters().text("coll"))
                : parameters;
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        List<Collective> untimed = new ArrayList<>();
        tallies.forEach((collective, tally) -> {
            if (tally.compared == 0) {
                untimed.add(collective);
            } else if (tally.keepsHan()) {
                notes.add(String.format(
                        Locale.ROOT,
                        "han keeps %s across nodes: it was clearly faster in %d of %s, and overall tuned would run"
                                + " at %.2f times its speed",
                        collective,
                        tally.hanWins,
                        Words.count(tally.compared, "cell"),
                        Math.exp(tally.logGain / tally.compared)));
            }
        });
        if (!untimed.isEmpty()) {
            notes.add("han keeps " + Words.list(untimed, "and") + " across nodes: han was not timed there, so"
                    + " nothing shows that tuned is faster");
        }
        if (keepsAny()) {
            notes.add("han passes its parts to tuned, so the rules also act inside it; to tune for a job without han,"
                    + " add --mca coll ^han");
        }
        return notes;
    }

    static boolean takes(Selection selection) {
        return selection.component().equals("han");
    }

    private boolean serves(TimedCell cell) {
        return takes(pricing.select(cell.call()));
    }
}
