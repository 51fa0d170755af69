package org.collsim.rules;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.collsim.io.files.JsonValue;
import org.collsim.mpi.Collective;

/** Changes a JSON file that loads. The first match wins there, so what is new goes in front; every other byte stays. */
public final class JsonEditor {
    /** A rule up to that size, where {@link Long#MAX_VALUE} is no end. */
    public record NewRule(Draft.Step step, long maxBytes) {}

    /** A block that has the new rules, and behind them copies of some of another block's. */
    public record NewBlock(int minRanks, int maxRanks, List<NewRule> rules, List<Rule> copied) {}

    private static final String INDENT = "  ";

    private final RuleFile file;
    private final RuleText text;
    private final JsonValue collectives;
    private final List<Edit> edits = new ArrayList<>();
    private final Map<Collective, List<NewBlock>> newBlocks = new EnumMap<>(Collective.class);

    public JsonEditor(RuleFile file) {
        this.file = file;
        text = file.text();
        collectives = JsonValue.parse(text.name(), text.latin1())
                .member("collectives")
                .orElseThrow();
    }

    public void add(Collective collective, NewBlock block) {
        newBlocks.computeIfAbsent(collective, _ -> new ArrayList<>()).add(block);
    }

    /** Puts rules in front of a block's, and removes some of those. One that has a comment stays as a comment. */
    public void change(Block block, List<NewRule> rules, List<Rule> removed) {
        JsonValue listed = collectives.at(block.offset()).member("rules").orElseThrow();
        List<JsonValue> gone =
                removed.stream().map(rule -> listed.at(rule.offset())).toList();
        List<String> kept = gone.stream()
                .filter(rule -> rule.children().stream().anyMatch(member -> JsonRulesReader.isComment(member.key())))
                .map(rule -> "replaced: " + source(rule).replaceAll("\\s+", " "))
                .toList();
        List<String> items = new ArrayList<>();
        for (NewRule rule : rules) {
            items.add(JsonRulesWriter.line(file.release(), rule, items.isEmpty() ? kept : List.of()));
        }
        List<JsonValue> old = listed.children();
        for (int i = 1; i < old.size(); i++) {
            if (gone.contains(old.get(i))) {
                edits.add(new Edit(old.get(i - 1).end(), old.get(i).end(), ""));
            }
        }
        if (old.isEmpty()) {
            // Open MPI takes an empty object for an empty array.
            edits.add(new Edit(listed.offset(), listed.end(), "\"rules\": " + array(items, lead(listed))));
        } else if (gone.contains(old.getFirst())) {
            edits.add(new Edit(
                    old.getFirst().offset(), old.getFirst().end(), String.join("," + lead(old.getFirst()), items)));
        } else {
            prepend(listed, items);
        }
    }

    public RuleText apply() {
        List<String> sections = new ArrayList<>();
        newBlocks.forEach((collective, blocks) -> {
            Optional<JsonValue> section = file.section(collective).map(own -> collectives.at(own.offset()));
            String lead = section.map(this::leadWithin).orElse(leadWithin(collectives) + INDENT);
            List<String> items =
                    blocks.stream().map(block -> write(block, lead)).toList();
            section.ifPresentOrElse(
                    own -> prepend(own, items),
                    () -> sections.add("\"" + collective + "\": " + array(items, leadWithin(collectives))));
        });
        if (!sections.isEmpty()) {
            prepend(collectives, sections);
        }
        return Edit.apply(text, edits);
    }

    private String write(NewBlock block, String lead) {
        List<String> rules = Stream.concat(
                        block.rules.stream().map(rule -> JsonRulesWriter.line(file.release(), rule, List.of())),
                        block.copied.stream().map(rule -> source(collectives.at(rule.offset()))))
                .toList();
        return "{\"comm_size_min\": " + block.minRanks
                + (block.maxRanks == Integer.MAX_VALUE ? "" : ", \"comm_size_max\": " + block.maxRanks)
                + ", \"rules\": " + array(rules, lead) + "}";
    }

    private void prepend(JsonValue container, List<String> items) {
        String lead = leadWithin(container);
        String joined = String.join("," + lead, items);
        boolean empty = container.children().isEmpty();
        int at = empty ? container.end() - 1 : container.children().getFirst().offset();
        edits.add(new Edit(at, at, empty ? lead + joined : joined + "," + lead));
    }

    private static String array(List<String> items, String lead) {
        return "[" + lead + INDENT + String.join("," + lead + INDENT, items) + lead + "]";
    }

    /** A line end, and the indentation of the line on which a value starts. */
    private String lead(JsonValue value) {
        return text.lineEndStyle() + SyntaxLine.at(text, value.offset()).indent();
    }

    private String leadWithin(JsonValue container) {
        return container.children().isEmpty()
                ? lead(container) + INDENT
                : lead(container.children().getFirst());
    }

    private String source(JsonValue value) {
        return text.slice(value.offset(), value.end());
    }
}
