package org.collsim.tune.search;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.collsim.mpi.Collective.REDUCE_SCATTER;
import static org.collsim.select.Measure.TOTAL_BYTES;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm.Knob;
import org.collsim.io.InputException;
import org.collsim.mpi.Collective;
import org.collsim.release.trait.SelectionTrait;
import org.collsim.rules.Block;
import org.collsim.rules.Block.Distribution;
import org.collsim.rules.Draft;
import org.collsim.rules.Edit;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.Section;
import org.collsim.rules.SyntaxLine;
import org.collsim.rules.ids.CollectiveIds;
import org.collsim.rules.syntax.Editor;
import org.collsim.rules.syntax.Editor.NewNode;
import org.collsim.rules.syntax.Matching;
import org.collsim.rules.syntax.Matching.ServedRanks;
import org.collsim.rules.syntax.SyntaxNode;
import org.collsim.select.Interval;
import org.collsim.select.MessageSize;
import org.collsim.timings.TimedChoice;
import org.collsim.tune.search.RankRules.SizeRule;
import org.jspecify.annotations.Nullable;

/** Lays new rules over a site's classic file. Blocks are split where a change ends, and every other byte stays. */
final class Update {
    private static final int NEW = -1;

    /** @param old the index of the block's rule that it carries on, or {@link #NEW} */
    private record Laid(long fromBytes, int old, String columns, String comment) {
        NewNode node() {
            return NewNode.rule(fromBytes + " " + columns, comment);
        }
    }

    private final RuleFile file;
    private final Editor editor;
    private final List<SyntaxNode> retired = new ArrayList<>();

    private Update(RuleFile file) {
        this.file = file;
        editor = new Editor(file.text());
    }

    static void requireEditable(RuleFile file) {
        file.rejection().ifPresent(why -> {
            throw new InputException(file.text().place(why.offset()) + ": Open MPI " + file.release()
                    + " drops this file (" + why.message() + "); fix it first, with 'collsim check'");
        });
    }

    /** Why a section is left alone: what an unsorted one was meant for is not clear, nor which layouts timings speak to. */
    static Optional<String> whyNotEdited(RuleFile file, Collective collective) {
        List<Block> blocks = file.section(collective).map(Section::blocks).orElse(List.of());
        if (file.format() == RuleFile.Format.JSON) {
            return Optional.of("its blocks go by comm_rank_distribution")
                    .filter(why -> blocks.stream().anyMatch(block -> block.distribution() != Distribution.ANY));
        }
        boolean sorted = file.section(collective).stream().allMatch(Section::blocksAscend)
                && blocks.stream().allMatch(Block::rulesAscend);
        return sorted ? Optional.empty() : Optional.of("its blocks or rules do not ascend; see 'collsim check'");
    }

    /** Whether its rules may name max requests. */
    static boolean hasFifthColumn(RuleFile file) {
        return file.format() == RuleFile.Format.JSON
                || file.text().latin1().matches("(?s)rule-file-version-(?![01]\\b).*");
    }

    static RuleText apply(RuleFile file, Map<Collective, List<RankRules>> changes) {
        if (file.format() == RuleFile.Format.JSON) {
            return JsonUpdate.apply(file, changes);
        }
        Update update = new Update(file);
        SyntaxNode root = SyntaxNode.of(file);
        changes.forEach((collective, spans) -> {
            Section section = file.section(collective).orElse(null);
            if (spans.isEmpty()) {
                return;
            }
            if (section == null) {
                String id = "" + CollectiveIds.of(file.release(), collective);
                update.editor.insert(
                        root,
                        root.children().size(),
                        new NewNode(id, collective.toString(), update.newBlocks(collective, spans)));
            } else {
                update.edit(
                        collective, section, root.children().get(file.sections().indexOf(section)), spans);
            }
        });
        return Edit.apply(file.text(), update.edits());
    }

    private List<NewNode> newBlocks(Collective collective, List<RankRules> spans) {
        NavigableMap<Long, List<Laid>> pieces = pieces(List.of(), 2, Integer.MAX_VALUE, spans);
        return pieces.keySet().stream()
                .map(from -> block(collective, pieces, from, Integer.MAX_VALUE))
                .toList();
    }

    private void edit(Collective collective, Section section, SyntaxNode blocks, List<RankRules> spans) {
        if (section.blocks().isEmpty()) {
            newBlocks(collective, spans).forEach(block -> editor.insert(blocks, 0, block));
            return;
        }
        for (ServedRanks served : Matching.served(file, section)) {
            Interval ranks = new Interval(served.min(), served.max()).intersect(new Interval(2, Integer.MAX_VALUE - 1));
            if (ranks.isEmpty()) {
                continue;
            }
            int index = served.index();
            Block block = served.block();
            SyntaxNode node = blocks.children().get(index);
            long end = ranks.max() + 1;
            NavigableMap<Long, List<Laid>> pieces = pieces(block.rules(), ranks.min(), end, spans);
            // The block stays with the ranks that its own number names, since its comments speak of those.
            long home = pieces.floorKey(isShifted() ? ranks.min() : Math.max(ranks.min(), block.minRanks()));
            for (long from : pieces.keySet()) {
                if (from != home) {
                    editor.insert(blocks, from < home ? index : index + 1, block(collective, pieces, from, end));
                }
            }
            if (home != (isShifted() ? pieces.lastKey() : pieces.firstKey())
                    && key(pieces, home, end) != block.minRanks()) {
                editor.replace(node.key(), key(pieces, home, end));
            }
            rewrite(block.rules(), node, pieces.floorEntry(home).getValue());
        }
    }

    /** The rules that each part of a range of ranks is to have. */
    private NavigableMap<Long, List<Laid>> pieces(List<Rule> old, long from, long end, List<RankRules> spans) {
        NavigableMap<Long, List<Laid>> pieces = new TreeMap<>(Map.of(from, overlay(old, RankRules.on(spans, from))));
        for (RankRules span : spans) {
            List<Laid> rules = overlay(old, span.rules());
            if (span.fromRanks() > from
                    && span.fromRanks() < end
                    && !rules.equals(pieces.lastEntry().getValue())) {
                pieces.put((long) span.fromRanks(), rules);
            }
        }
        return pieces;
    }

    private List<Laid> overlay(List<Rule> old, List<SizeRule> changes) {
        NavigableMap<Long, Laid> below = new TreeMap<>(Map.of(0L, new Laid(0, NEW, columns(null), "default")));
        for (int i = 0; i < old.size(); i++) {
            Rule rule = old.get(i);
            String columns = Stream.of(rule.algorithm(), rule.fanout(), rule.segmentBytes())
                            .map(Integer::toUnsignedString)
                            .collect(joining(" "))
                    + (rule.maxRequests() == Rule.NO_FIFTH_COLUMN ? "" : " " + rule.maxRequests());
            below.put(rule.minBytes(), new Laid(rule.minBytes(), i, columns, "as before"));
        }
        NavigableMap<Long, SizeRule> above = new TreeMap<>();
        changes.forEach(change -> above.put(change.fromBytes(), change));
        TreeSet<Long> starts = new TreeSet<>(below.keySet());
        starts.addAll(above.keySet());
        List<Laid> rules = new ArrayList<>();
        for (long start : starts) {
            Laid was = below.floorEntry(start).getValue();
            SizeRule change = above.floorEntry(start).getValue();
            TimedChoice option = change.choice();
            Laid next = option == null || columns(option.choice()).equals(was.columns)
                    ? new Laid(start, was.old, was.columns, was.comment)
                    : new Laid(
                            start,
                            NEW,
                            columns(option.choice()),
                            (option.choice() == null
                                            ? "default"
                                            : option.choice().nameIn(file.release())) + ": " + change.comment());
            Laid last = rules.isEmpty() ? null : rules.getLast();
            boolean bothOld = last != null && last.old != NEW && next.old > last.old;
            if (last == null || !last.columns.equals(next.columns) || bothOld) {
                rules.add(next);
            }
        }
        // A rule of the site's that repeats the one before it stays only as long as it serves what it served.
        for (int i = rules.size() - 1; i > 0; i--) {
            Laid rule = rules.get(i);
            long end = i + 1 < rules.size() ? rules.get(i + 1).fromBytes : Long.MAX_VALUE;
            if (rule.columns.equals(rules.get(i - 1).columns)
                    && (rule.old != rules.get(i - 1).old + 1
                            || end > requireNonNullElse(below.higherKey(rule.fromBytes), Long.MAX_VALUE))) {
                rules.remove(i);
            }
        }
        return rules;
    }

    private String columns(@Nullable Choice choice) {
        Draft.Step step = new Draft.Step(0, choice, "");
        return step.columns(file.release(), step.column(Knob.MAX_REQUESTS, file.release()) != 0);
    }

    private NewNode block(Collective collective, NavigableMap<Long, List<Laid>> pieces, long from, long end) {
        long last = requireNonNullElse(pieces.higherKey(from), end) - 1;
        List<Laid> rules = pieces.floorEntry(from).getValue();
        // Where the bytes of all ranks are looked up, no call on this many meets a rule that ends below their number.
        long least = MessageSize.forRules(file.release(), collective).measure() == TOTAL_BYTES
                        && collective != REDUCE_SCATTER
                ? from
                : 0;
        List<NewNode> met = new ArrayList<>();
        String columns = "";
        for (int i = 0; i < rules.size(); i++) {
            if ((i == 0 || i + 1 == rules.size() || rules.get(i + 1).fromBytes > least)
                    && !rules.get(i).columns.equals(columns)) {
                met.add(rules.get(i).node());
                columns = rules.get(i).columns;
            }
        }
        return new NewNode(
                "" + key(pieces, from, end),
                "ranks " + from + (last + 1 == Integer.MAX_VALUE ? " and up" : last == from ? "" : " to " + last),
                met);
    }

    private long key(NavigableMap<Long, List<Laid>> pieces, long from, long end) {
        return isShifted() ? requireNonNullElse(pieces.higherKey(from), end) : from;
    }

    private boolean isShifted() {
        return file.release().has(SelectionTrait.CLASSIC_BLOCKS_SHIFTED);
    }

    private void rewrite(List<Rule> old, SyntaxNode node, List<Laid> rules) {
        if (old.isEmpty() && rules.size() == 1 && rules.getFirst().columns.equals(columns(null))) {
            return;
        }
        int next = 0;
        for (Laid rule : rules) {
            // A comment would no longer be true of a rule that starts elsewhere.
            if (rule.old < next
                    || (rule.fromBytes != old.get(rule.old).minBytes()
                            && hasComment(node.children().get(rule.old)))) {
                editor.insert(node, next, rule.node());
                continue;
            }
            retire(node, next, rule.old);
            if (rule.fromBytes != old.get(rule.old).minBytes()) {
                editor.replace(node.children().get(rule.old).key(), rule.fromBytes);
            }
            next = rule.old + 1;
        }
        retire(node, next, old.size());
    }

    private void retire(SyntaxNode block, int from, int end) {
        for (int i = from; i < end; i++) {
            editor.remove(block, i);
            retired.add(block.children().get(i));
        }
    }

    private boolean hasComment(SyntaxNode rule) {
        return lines(rule).anyMatch(line -> !line.comment().isEmpty());
    }

    private Stream<SyntaxLine> lines(SyntaxNode rule) {
        RuleText text = file.text();
        return IntStream.rangeClosed(text.line(rule.key().from()), text.line(rule.end() - 1))
                .mapToObj(number -> new SyntaxLine(text, number));
    }

    /** A rule that goes and has a comment is itself made a comment, so that no word of the site's is lost. */
    private List<Edit> edits() {
        List<Edit> edits = new ArrayList<>(editor.edits());
        for (SyntaxNode rule : retired) {
            int from = rule.key().from();
            int end = SyntaxLine.at(file.text(), rule.end() - 1).end();
            if (hasComment(rule)
                    && edits.removeIf(edit -> edit.from() < from
                            && edit.to() == end
                            && edit.replacement().isEmpty())) {
                lines(rule)
                        .map(line -> line.start() + line.indent().length())
                        .forEach(start -> edits.add(new Edit(start, start, "# replaced: ")));
            }
        }
        return edits;
    }
}
