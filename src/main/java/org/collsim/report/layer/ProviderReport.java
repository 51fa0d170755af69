package org.collsim.report.layer;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.io.text.Json;
import org.collsim.io.text.Prose;
import org.collsim.io.text.Words;
import org.collsim.report.Report;
import org.collsim.report.TextPage;
import org.collsim.report.TextTable;
import org.collsim.transport.provider.Answer;
import org.collsim.transport.provider.Answer.ProviderGroup;
import org.collsim.transport.provider.Answer.Unmet;
import org.collsim.transport.provider.Listing.Entry;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a listing that meet some hints, and the hints that rejected the rest.
 *
 * @param answer the verdicts
 * @param preset whose hints they are, if not the user's own
 */
public record ProviderReport(Answer answer, @Nullable String preset) implements Report {

    @Override
    public String verdict() {
        long providers = answer.groups(true).stream()
                .map(ProviderGroup::provider)
                .distinct()
                .count();
        return providers == 0
                ? "No provider meets these hints."
                : Words.count(providers, "provider") + " in the listing " + (providers == 1 ? "meets" : "meet")
                        + " these hints.";
    }

    @Override
    public void details(TextPage out) {
        Map<?, String> hints = answer.hints().describe();
        out.write("Hints" + (preset == null ? "" : " of " + preset) + ":" + (hints.isEmpty() ? " none" : "") + "\n");
        hints.forEach((hint, value) -> out.line("  " + hint + " " + value));
        List<ProviderGroup> matching = answer.groups(true);
        if (answer.isNoData()) {
            out.write("\nNothing matches: fi_getinfo returns " + Answer.NO_DATA + " (FI_ENODATA).\n");
        } else if (matching.isEmpty()) {
            out.write("\nfi_getinfo finds providers, but mtl/ofi filters them all out.\n");
        } else {
            TextTable table = new TextTable("matches", "endpoint", "entries", "domains");
            for (ProviderGroup group : matching) {
                table.add(
                        group.provider(),
                        group.endpointType(),
                        group.entries().size(),
                        String.join(" ", domains(group)));
            }
            out.write("\n" + table);
        }
        List<ProviderGroup> rejected = answer.groups(false);
        if (!rejected.isEmpty()) {
            out.write("\n" + rejections(rejected));
        }
        out.write("\n" + Prose.hanging("note: ", Answer.LIMITS));
    }

    private static TextTable rejections(List<ProviderGroup> groups) {
        TextTable table = new TextTable("rejected", "endpoint", "entries", "by hint", "because it");
        for (ProviderGroup group : groups) {
            Unmet first = group.rejections().getFirst();
            table.add(group.provider(), group.endpointType(), group.entries().size(), first.hint(), first.reason());
            group.rejections().stream()
                    .skip(1)
                    .forEach(further -> table.add("", "", "", further.hint(), further.reason()));
        }
        return table;
    }

    private static List<String> domains(ProviderGroup group) {
        return group.entries().stream()
                .map(Entry::domain)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    @Override
    public Record view() {
        record AnswerView(
                Optional<?> preset,
                Map<?, ?> hints,
                int fiGetinfo,
                Stream<?> matches,
                Stream<?> rejected,
                List<?> notes) {}
        return new AnswerView(
                Optional.ofNullable(preset),
                answer.hints().describe(),
                answer.isNoData() ? Answer.NO_DATA : 0,
                answer.groups(true).stream().map(ProviderReport::view),
                answer.groups(false).stream().map(ProviderReport::view),
                List.of(Answer.LIMITS));
    }

    private static Record view(ProviderGroup group) {
        record GroupView(String provider, String epType, List<?> domains, Stream<?> lines, Optional<?> rejectedBy) {}
        Map<?, ?> unmet = Json.object(group.rejections(), Unmet::hint, Unmet::reason);
        Stream<?> lines = group.entries().stream().map(Entry::line);
        return new GroupView(
                group.provider(), group.endpointType(), domains(group), lines, Json.when(!unmet.isEmpty(), unmet));
    }
}
