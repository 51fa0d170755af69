package org.collsim.tune.search;

import static org.collsim.select.Measure.TOTAL_BYTES;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanLevel;
import org.collsim.check.compare.Converter;
import org.collsim.estimate.TimingLookup;
import org.collsim.io.InputException;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Layout;
import org.collsim.release.Release;
import org.collsim.rules.Draft;
import org.collsim.rules.RuleText;
import org.collsim.rules.ids.CollectiveIds;
import org.collsim.select.Configuration;
import org.collsim.select.MessageSize;
import org.collsim.select.Selector;
import org.collsim.timings.Metric;
import org.collsim.timings.TimedChoice;
import org.collsim.tune.TuneOptions;
import org.collsim.tune.Tuning;
import org.collsim.tune.Tuning.Basis;
import org.collsim.tune.search.RankRules.SizeRule;

/** Writes the tuner's result for a release, and reads it back as that release would. */
final class RuleFiles {
    private RuleFiles() {}

    /** A release that reads JSON gets JSON, because its reader of the classic format shifts the blocks. */
    static RuleText write(Release release, List<String> comments, Map<Collective, List<RankRules>> blocks) {
        Map<Collective, List<Draft.Band>> bands = new EnumMap<>(Collective.class);
        blocks.forEach((collective, own) ->
                bands.put(collective, own.stream().map(RankRules::band).toList()));

        return Checksum.sign(RuleText.of(
                "the tuned rules",
                new Draft(comments, bands).write(release, Converter.to(release).format())));
    }

    /** Collectives and levels go by number, which every release reads. */
    static RuleText writeHan(Release release, Map<Collective, List<RankRules>> blocks) {
        StringBuilder out = new StringBuilder(Tuning.HAN_FILE_START + " of Open MPI " + release + ".\n"
                + "# They go with tuned's file of the same run, which lists the parameters.\n# " + Checksum.BLANK
                + "\n");
        BiConsumer<String, String> line = (values, comment) -> out.append(
                        (String.format("%-23s", values) + (comment.isEmpty() ? "" : " # " + comment)).stripTrailing())
                .append('\n');
        line.accept("" + blocks.size(), "collectives");
        blocks.forEach((collective, own) -> {
            out.append('\n');
            line.accept("" + CollectiveIds.of(release, collective), collective.toString());
            line.accept("1", "levels");
            line.accept("" + HanLevel.GLOBAL_COMMUNICATOR.ordinal(), "the whole communicator");
            line.accept("" + own.size(), "blocks");
            for (RankRules block : own) {
                line.accept("  " + (block.equals(own.getFirst()) ? 1 : block.fromRanks()), "ranks, and up");
                line.accept("  " + block.rules().size(), "rules: one rank's bytes, component");
                for (SizeRule rule : block.rules()) {
                    TimedChoice option = rule.choice();
                    String named = option == null
                            ? "han"
                            : option.han() == null
                                    ? "tuned"
                                    : "han @" + option.han().algorithm();
                    line.accept("    " + rule.fromBytes() + " " + named, rule.comment());
                }
            }
        });
        return Checksum.sign(RuleText.of("han's rules", out.toString()));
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
        options.scope().profile().ifPresent(profile -> lines.add("Only for the calls in " + profile.name() + "."));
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
        lines.add(
                "From 2^32 elements in all, Open MPI's lookup wraps and may pick any rule; 'collsim check' names such calls.");
        lines.add("To use it, put these lines in ~/.openmpi/mca-params.conf:");
        parameters.forEach((name, value) -> lines.add("  " + name + " = " + value));
        lines.add("  " + TunedParameters.RULES_FILENAME + " = <this file's path on every node>");
        if (parameters.containsKey(HanParameters.USE_FILE)) {
            lines.add("  " + HanParameters.RULES_FILENAME + " = <the path of han's file of the same run>");
        }
        lines.add(Checksum.BLANK);
        return lines;
    }

    /** Asks the selector at the first rank count and size of every rule. */
    static void requireSelectsAsMeant(Configuration configuration, Map<Collective, List<RankRules>> blocks) {
        Selector selector = Selector.of(configuration.withLayout(Layout.UNKNOWN).withoutHan());
        blocks.forEach((collective, own) -> {
            MessageSize lookup = MessageSize.forRules(configuration.release(), collective);
            for (Draft.Band band : own.stream().map(RankRules::band).toList()) {
                for (int i = 0; i < band.steps().size(); i++) {
                    Draft.Step step = band.steps().get(i);
                    long end = i + 1 < band.steps().size()
                            ? band.steps().get(i + 1).fromBytes()
                            : Long.MAX_VALUE;
                    long share = lookup.measure() == TOTAL_BYTES ? band.fromRanks() : 1;
                    long typeBytes = Math.max(1, (step.fromBytes() + share - 1) / share);
                    Call call = Call.of(collective, band.fromRanks(), 1, typeBytes)
                            .withLayout(
                                    switch (band.distribution()) {
                                        case SINGLE_NODE -> Layout.UNKNOWN;
                                        case ONE_PER_NODE -> new Layout(1).created();
                                        case ANY -> new Layout(1);
                                    });
                    Optional<Choice> selected = TimingLookup.choice(selector.select(call));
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
