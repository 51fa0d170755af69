package org.collsim.tune.search;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.mpi.Collective;
import org.collsim.rules.Block;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.Draft;
import org.collsim.rules.JsonEditor;
import org.collsim.rules.JsonEditor.NewBlock;
import org.collsim.rules.JsonEditor.NewRule;
import org.collsim.rules.Partition;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.Section;
import org.collsim.rules.syntax.Matching;
import org.collsim.tune.search.RankRules.SizeRule;

/** Lays new rules over a site's JSON file: in a block that serves no other ranks, and else in a new one before it. */
record JsonUpdate(RuleFile file, JsonEditor editor) {
    /** The offset of what is not in the file. */
    private static final int NOWHERE = -1;

    private static final Block NONE = new Block(0, Integer.MAX_VALUE, Distribution.ANY, List.of(), NOWHERE);

    /** Ranks that have one block and get the same new rules, if any. */
    private record RankRange(int min, int max, Block old, List<NewRule> rules) {}

    static RuleText apply(RuleFile file, Map<Collective, List<RankRules>> changes) {
        JsonUpdate update = new JsonUpdate(file, new JsonEditor(file));
        changes.forEach(update::edit);
        return update.editor.apply();
    }

    private void edit(Collective collective, List<RankRules> spans) {
        List<RankRange> all = cut(file.section(collective).orElse(new Section(0, List.of(), 0)), spans);
        for (RankRange ranks : all) {
            if (ranks.rules.isEmpty()) {
                continue;
            }
            List<Rule> remaining = remaining(ranks);
            if (keepsItsBlock(ranks, all)) {
                List<Rule> hidden = new ArrayList<>(serving(ranks.old.rules()));
                hidden.removeAll(remaining);
                editor.change(ranks.old, ranks.rules, hidden);
            } else {
                editor.add(collective, new NewBlock(ranks.min, ranks.max, ranks.rules, remaining));
            }
        }
    }

    /** If all of a block's ranks change, the last of them keep it. */
    private static boolean keepsItsBlock(RankRange ranks, List<RankRange> all) {
        List<RankRange> ofBlock =
                all.stream().filter(each -> each.old.equals(ranks.old)).toList();
        return !ranks.old.equals(NONE)
                && ofBlock.stream().noneMatch(each -> each.rules.isEmpty())
                && ranks.equals(ofBlock.getLast());
    }

    private List<RankRange> cut(Section section, List<RankRules> spans) {
        Partition served = Matching.blocks(file, section, Distribution.SINGLE_NODE);
        NavigableMap<Long, Block> starts = new TreeMap<>();
        Stream.concat(
                        IntStream.range(0, served.pieces()).mapToObj(served::first),
                        spans.stream().map(span -> (long) span.fromRanks()))
                .filter(from -> from < Integer.MAX_VALUE)
                .map(from -> Math.max(2, from))
                .forEach(from ->
                        starts.put(from, served.find(section.blocks(), from).orElse(NONE)));
        List<RankRange> all = new ArrayList<>();
        starts.forEach((from, old) -> {
            int max = (int) (requireNonNullElse(starts.higherKey(from), 1L << 31) - 1);
            List<NewRule> rules = differing(old, RankRules.on(spans, from));
            boolean joins = !all.isEmpty()
                    && all.getLast().old.equals(old)
                    && all.getLast().rules.equals(rules);
            all.add(new RankRange(joins ? all.removeLast().min : from.intValue(), max, old, rules));
        });
        return all;
    }

    private List<NewRule> differing(Block old, List<SizeRule> changes) {
        Partition sizes = Matching.rules(file, old);
        List<NewRule> rules = new ArrayList<>();
        for (int i = 0; i < changes.size(); i++) {
            SizeRule change = changes.get(i);
            long max = i + 1 < changes.size() ? changes.get(i + 1).fromBytes() - 1 : Long.MAX_VALUE;
            if (change.choice() != null) {
                Draft.Step step =
                        new Draft.Step(change.fromBytes(), change.choice().choice(), change.comment());
                if (sizes.entries(step.fromBytes(), max)
                        .anyMatch(index -> index == Partition.NO_ENTRY
                                ? step.choice() != null
                                : !step.choosesAs(old.rules().get(index), file.release()))) {
                    rules.add(new NewRule(step, max));
                }
            }
        }
        return rules;
    }

    /** The old rules that still serve some sizes with the new ones in front. */
    private List<Rule> remaining(RankRange ranks) {
        List<Rule> both = new ArrayList<>();
        ranks.rules.forEach(rule -> both.add(new Rule(rule.step().fromBytes(), rule.maxBytes(), 0, 0, 0, 0, NOWHERE)));
        both.addAll(ranks.old.rules());
        return serving(both).stream().filter(rule -> rule.offset() != NOWHERE).toList();
    }

    private List<Rule> serving(List<Rule> rules) {
        Partition sizes = Matching.rules(file, new Block(0, 0, Distribution.ANY, rules, NOWHERE));
        return sizes.entries(0, Long.MAX_VALUE)
                .filter(index -> index != Partition.NO_ENTRY)
                .sorted()
                .distinct()
                .mapToObj(rules::get)
                .toList();
    }
}
