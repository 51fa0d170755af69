package org.collsim.report;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.collsim.check.search.Fixer;
import org.collsim.io.text.Json;
import org.collsim.io.text.Prose;
import org.collsim.io.text.Words;
import org.collsim.mca.HanParameters;
import org.collsim.mca.TunedParameters;
import org.collsim.mpi.Collective;
import org.collsim.score.Score;
import org.collsim.score.ScoreChange.CellChange;
import org.collsim.tune.Tuning;
import org.collsim.tune.Tuning.Basis;
import org.collsim.tune.Tuning.CollectiveResult;
import org.collsim.tune.Tuning.Unlocked;
import org.collsim.tune.Tuning.Updated;
import org.jspecify.annotations.Nullable;

/**
 * What a tuned file gains, and how to switch it on.
 *
 * @param file where it was written; null for standard output
 * @param hanFile the same for han's, whose text the report then holds
 */
public record TuningReport(
        Tuning tuning, @Nullable Path file, @Nullable Path hanFile) implements Report {
    private static final CollectiveResult UNTUNED = new CollectiveResult(0, OptionalDouble.empty());

    @Override
    public String verdict() {
        if (tuning.rules() == 0 && !tuning.changesHan()) {
            return tuning.updated().isEmpty()
                    ? "Keep the defaults: no safe algorithm is clearly faster in these timings."
                    : "Keep the old file: no safe algorithm is clearly faster in these timings.";
        }
        return tuning.profile()
                .map(own -> new SavingsReport(own).verdict())
                .orElseGet(() -> "The new file " + Figures.saving(tuning.score().gain())
                        + (tuning.basis() == Basis.SIMULATED
                                ? " on average, as predicted by simulation alone."
                                : " on average in these timings, against "
                                        + (tuning.updated().isEmpty() ? "Open MPI's defaults." : "the old file.")));
    }

    @Override
    public void details(TextPage out) {
        boolean simulated = tuning.basis() == Basis.SIMULATED;
        Updated updated = tuning.updated().orElse(null);
        if (updated != null && tuning.rules() > 0) {
            diff(updated).forEach(line -> out.write(Words.printable(line) + "\n"));
            out.write("\n" + ChangeReport.table(updated.change().cells(), true) + "\n");
        }
        out.write(Prose.paragraph(Words.count(tuning.rules(), updated == null ? "rule" : "new rule")
                        + (hanRules() == 0 ? "" : ", and " + hanRules() + " in han's file,") + " for Open MPI "
                        + tuning.configuration().release() + ", "
                        + (tuning.assumed().isEmpty()
                                ? "assuming nothing"
                                : "assuming " + Words.list(new TreeSet<>(tuning.assumed()), "and"))
                        + ". "
                        + ScoreReport.legend(
                                simulated
                                        ? "algorithm, PREDICTED by simulation alone"
                                        : "measured" + ScoreReport.metrics(tuning.score())))
                + "\n");
        TextTable table = new TextTable(
                "collective",
                "cells",
                "rules",
                updated == null ? "no file" : "old file",
                "this file",
                "gain",
                "at least");
        tuning.score().byCollective().forEach((collective, own) -> row(table, collective, own, part(collective)));
        row(table, "all", tuning.score(), new CollectiveResult(tuning.rules(), tuning.heldOutGain()));
        out.write(table + "\n");
        if (!simulated) {
            out.write(
                    "'at least' is the gain after allowing for noise and for one outlying run. Repeated runs raise it.\n");
        }
        tuning.unlocked().forEach((assumption, unlocked) -> {
            List<String> gains = new ArrayList<>();
            unlocked.byCollective().forEach((name, gain) -> gains.add(name + " " + Figures.ratio(gain)));
            out.line("--assume " + assumption
                    + (gains.isEmpty()
                            ? " would gain nothing"
                            : " would make it another " + Figures.ratio(unlocked.gain()) + " times as fast ("
                                    + String.join(", ", gains) + ")")
                    + ".");
        });
        tuning.profile().ifPresent(own -> new SavingsReport(own).text(out));
        if (tuning.rules() == 0 && !tuning.changesHan()) {
            return;
        }
        if (hanFile == null && tuning.hanText().isPresent()) {
            out.write("\nSave this as HAN_FILE, or run again with -o:\n\n"
                    + tuning.hanText().get());
        }
        out.write(
                "\nNext: 'collsim deploy' turns the file into modules to install. To try it at once, give mpirun:\n\n");
        parameters().forEach((name, value) -> out.write("  --mca " + name + " " + Words.shellQuote(value) + "\n"));
    }

    @Override
    public Record view() {
        record TunedCollective(Collective collective, Record gainFields, Map<?, ?> gainIfAssumed) {}
        record TuningView(
                String ompi,
                boolean predicted,
                Set<?> assumed,
                double price,

                Record gainFields,
                Stream<?> collectives,
                Map<?, ?> gainIfAssumed,
                Map<?, ?> mca,
                List<String> notes,
                Optional<Long> hanRules,
                Optional<String> hanText,
                Optional<?> diff,
                Optional<?> changed,
                Optional<?> profile) {}
        Stream<?> collectives = tuning.score().byCollective().entrySet().stream()
                .map(own -> new TunedCollective(
                        own.getKey(),
                        view(own.getValue(), part(own.getKey())),
                        gainsIfAssumed(unlocked -> unlocked.byCollective().getOrDefault(own.getKey(), 1.0))));
        return new TuningView(
                tuning.configuration().release().toString(),
                tuning.basis() == Basis.SIMULATED,
                new TreeSet<>(tuning.assumed()),
                tuning.price(),
                view(tuning.score(), new CollectiveResult(tuning.rules(), tuning.heldOutGain())),
                collectives,
                gainsIfAssumed(Unlocked::gain),
                parameters(),
                tuning.notes(),
                Json.when(hanRules() > 0, hanRules()),
                tuning.hanText(),
                tuning.updated().map(this::diff),
                tuning.updated()
                        .map(updated -> updated.change().cells().stream()
                                .filter(CellChange::isChanged)
                                .map(ChangeReport::view)
                                .toList()),
                tuning.profile().map(own -> new SavingsReport(own).view()));
    }

    private long hanRules() {
        return tuning.hanText().isEmpty()
                ? 0
                : tuning.configuration().hanRules().orElseThrow().entryCount();
    }

    private List<String> diff(Updated updated) {
        return Fixer.diff(
                updated.old(), tuning.configuration().rules().orElseThrow().text(), Objects.toString(file, "FILE"));
    }

    private Map<?, ?> gainsIfAssumed(Function<Unlocked, Double> gain) {
        return Json.object(tuning.unlocked().entrySet(), Map.Entry::getKey, each -> gain.apply(each.getValue()));
    }

    /** Each process opens the file from its own folder, so the path is absolute. */
    private Map<String, String> parameters() {
        Map<String, String> parameters = new LinkedHashMap<>(tuning.parameters());
        if (tuning.hanText().isPresent()) {
            parameters.put(
                    HanParameters.RULES_FILENAME,
                    hanFile == null
                            ? "HAN_FILE"
                            : hanFile.toAbsolutePath().normalize().toString());
        }
        parameters.put(
                TunedParameters.RULES_FILENAME,
                file == null ? "FILE" : file.toAbsolutePath().normalize().toString());
        return parameters;
    }

    private CollectiveResult part(Collective collective) {
        return tuning.parts().getOrDefault(collective, UNTUNED);
    }

    private static Record view(Score score, CollectiveResult part) {
        record GainView(int rules, Record scoreFields, Optional<Double> heldOutGain) {}
        return new GainView(
                part.rules(),
                ScoreReport.view(score),
                part.heldOutGain().stream().boxed().findAny());
    }

    private static void row(TextTable table, Object name, Score score, CollectiveResult part) {
        table.add(
                name,
                score.cells().size(),
                part.rules(),
                Figures.ratio(score.untunedSlowDown()),
                Figures.ratio(score.slowDown()),
                Figures.ratio(score.gain()),
                part.heldOutGain().isPresent()
                        ? Figures.ratio(part.heldOutGain().getAsDouble())
                        : "-");
    }
}
