package org.collsim.rules;

import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.io.InputException;
import org.collsim.io.text.Json;
import org.collsim.io.text.Words;
import org.collsim.release.Release;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.JsonEditor.NewRule;

/** Writes a draft as JSON, with the spellings that the reader takes rather than those of Open MPI's schema. */
final class JsonRulesWriter {
    private static final int FORMAT_VERSION = 3;

    private record FileOut(Optional<?> comment, int ruleFileVersion, String module, Map<?, ?> collectives) {}

    private record BlockOut(
            Optional<?> comment,
            long commSizeMin,
            Optional<?> commSizeMax,
            Optional<?> commRankDistribution,
            Stream<RuleOut> rules) {}

    private record RuleOut(
            long msgSizeMin,
            Optional<?> msgSizeMax,
            String alg,
            Optional<?> faninout,
            Optional<?> segSize,
            Optional<?> reqs,
            Optional<?> comment) {}

    private JsonRulesWriter() {}

    static String write(Draft draft, Release release) {
        if (!release.has(SelectionTrait.JSON_RULES)) {
            throw new InputException("Open MPI " + release + " cannot read JSON rules");
        }
        List<String> comments = Stream.concat(draft.comments().stream(), draft.closing().stream())
                .toList();
        Map<?, ?> sections =
                Json.object(draft.bands().entrySet(), Map.Entry::getKey, each -> blocks(release, each.getValue()));
        return text(new FileOut(Json.unlessEmpty(comments), FORMAT_VERSION, "tuned", sections));
    }

    /** Unlike a classic file, this one can leave a gap. */
    private static Stream<BlockOut> blocks(Release release, List<Draft.Band> bands) {
        return IntStream.range(0, bands.size())
                .filter(i -> !bands.get(i).steps().isEmpty())
                .mapToObj(i -> {
                    Draft.Band band = bands.get(i);
                    Optional<?> max = after(bands, i)
                            .filter(next -> next.distribution() == band.distribution())
                            .map(next -> next.fromRanks() - 1);
                    Stream<RuleOut> rules = IntStream.range(0, band.steps().size())
                            .mapToObj(s -> rule(
                                    release,
                                    band.steps().get(s),
                                    after(band.steps(), s).map(next -> next.fromBytes() - 1)));
                    return new BlockOut(
                            Json.unlessEmpty(band.comments()),
                            i == 0 ? 0 : band.fromRanks(),
                            max,
                            Json.when(
                                    band.distribution() != Distribution.ANY,
                                    Words.lowerCase(band.distribution()).replace('_', '-')),
                            rules);
                });
    }

    /** One rule on one line, with further lines for its comment. */
    static String line(Release release, NewRule rule, List<String> remarks) {
        Draft.Step step = rule.step();
        String comment = String.join(
                "\n", Stream.concat(remarks.stream(), Stream.of(step.comment())).toList());
        RuleOut written = rule(
                release,
                new Draft.Step(step.fromBytes(), step.choice(), comment),
                Json.when(rule.maxBytes() < Long.MAX_VALUE, rule.maxBytes()));
        return text(written).strip().replaceAll(",\n *", ", ").replaceAll("\n *", "");
    }

    private static RuleOut rule(Release release, Draft.Step step, Optional<Long> maxBytes) {
        Choice choice = step.choice();
        Function<Knob, Optional<?>> column =
                knob -> Optional.of((int) step.column(knob, release)).filter(n -> n != 0);
        Object comment = step.comment().contains("\n") ? step.comment().lines().toList() : step.comment();
        return new RuleOut(
                step.fromBytes(),
                maxBytes,
                choice == null ? "ignore" : choice.algorithm().nameIn(release),
                column.apply(Knob.FANOUT),
                column.apply(Knob.SEGMENT_SIZE),
                column.apply(Knob.MAX_REQUESTS),
                Json.when(!step.comment().isEmpty(), comment));
    }

    private static <T> Optional<T> after(List<T> items, int index) {
        return Json.when(index + 1 < items.size(), index + 1).map(items::get);
    }

    private static String text(Record view) {
        StringWriter out = new StringWriter();
        Uncheck.accept(Json::write, out, view);
        return out.toString();
    }
}
