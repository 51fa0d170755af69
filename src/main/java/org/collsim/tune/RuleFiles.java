package org.collsim.tune;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.collsim.catalogue.Choice;
import org.collsim.io.InputException;
import org.collsim.io.Words;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.release.SelectionTrait;
import org.collsim.rules.Draft;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.select.Configuration;
import org.collsim.select.Measure;
import org.collsim.select.MessageSize;
import org.collsim.select.Selector;
import org.collsim.tune.timings.Metric;

/** Writes the tuner's result for a release, and reads it back as that release would. */
final class RuleFiles {
    private RuleFiles() {}

    /** A release that reads JSON gets JSON, because its reader of the classic format shifts the blocks. */
    static String write(Configuration configuration, List<String> comments, Map<Collective, Optimiser.Solved> parts) {
        Map<Collective, List<Draft.Band>> bands = new EnumMap<>(Collective.class);
        parts.forEach((collective, part) -> bands.put(collective, part.bands()));
        Release release = configuration.release();
        return new Draft(comments, bands)
                .write(
                        release,
                        release.has(SelectionTrait.JSON_RULES) ? RuleFile.Format.JSON : RuleFile.Format.CLASSIC);
    }

    static List<String> header(
            Release release, Basis basis, TuneOptions options, int cells, Map<String, String> parameters) {
        List<String> lines = new ArrayList<>();
        lines.add("Rules for coll/tuned of Open MPI " + release + ", written by collsim tune.");
        if (basis == Basis.SIMULATED) {
            lines.add("FROM SIMULATION ALONE: nothing was measured, and every gain below is predicted.");
        } else {
            lines.add("From " + Words.count(cells, "measured cell") + "."
                    + (options.ranks().isEmpty() ? "" : " Also for " + Words.list(options.ranks(), "and") + " ranks."));
        }
        options.machine()
                .ifPresent(machine -> lines.add("Machine: " + machine.name() + " (" + machine.source() + ")."));
        for (Assumption assumption : Assumption.values()) {
            if (options.assumed().contains(assumption)) {
                lines.add("Safe only if " + assumption.meaning() + " (--assume " + assumption + ").");
            }
        }
        if (options.metric() == Metric.MEAN) {
            lines.add("Tuned for the mean over ranks: the slowest rank may lose (--metric mean).");
        }
        lines.add("Calls of 2^31 elements or more in all may overflow in any algorithm; 'collsim check' names them.");
        lines.add("To use it, put these lines in ~/.openmpi/mca-params.conf:");
        parameters.forEach((name, value) -> lines.add("  " + name + " = " + value));
        lines.add("  " + TunedParameters.RULES_FILENAME + " = <this file's path on every node>");
        return lines;
    }

    static Configuration readBack(Configuration configuration, String text) {
        return configuration.withRules(RuleText.of("the tuned rules", text));
    }

    /** Asks the selector at the first rank count and size of every rule. */
    static void requireSelectsAsMeant(Configuration configuration, Map<Collective, Optimiser.Solved> parts) {
        Selector selector = Selector.of(configuration.withLayout(Layout.UNKNOWN));
        parts.forEach((collective, part) -> {
            MessageSize lookup = MessageSize.forRules(configuration.release(), collective);
            for (Draft.Band band : part.bands()) {
                for (int i = 0; i < band.steps().size(); i++) {
                    Draft.Step step = band.steps().get(i);
                    long end = i + 1 < band.steps().size()
                            ? band.steps().get(i + 1).fromBytes()
                            : Long.MAX_VALUE;
                    long share = lookup.measure() == Measure.TOTAL_BYTES ? band.fromRanks() : 1;
                    long typeBytes = Math.max(1, (step.fromBytes() + share - 1) / share);
                    Call call = Call.of(collective, band.fromRanks(), 1, typeBytes);
                    Optional<Choice> selected = Pricing.choice(selector.select(call));
                    if (step.choice() != null
                            && lookup.bytes(call, 0) < end
                            && !selected.equals(Optional.of(step.choice()))) {
                        throw new InputException("with these MCA parameters, " + collective + " on " + band.fromRanks()
                                + " ranks would not follow the rules; 'collsim explain' says why");
                    }
                }
            }
        });
    }
}
