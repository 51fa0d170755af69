package org.collsim.check.compare;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.io.files.JsonValue;
import org.collsim.io.files.JsonValue.Shape;
import org.collsim.mpi.Collective;
import org.collsim.rules.Block;
import org.collsim.rules.Draft;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.Section;
import org.collsim.rules.SyntaxLine;
import org.collsim.rules.ids.CollectiveIds;

/**
 * A file's comments, by the offset of the section, block or rule that each stands above or beside. Only ruled lines are
 * dropped, and the words that the writer adds by itself, which would pile up with each conversion.
 */
final class Comments {
    /** Begins the lines that a conversion adds to the header, and the next one replaces. */
    static final String OWN_MARK = "collsim: ";

    private static final int HEADER = -1;
    private static final int TRAILER = Integer.MAX_VALUE;
    private static final Pattern OWN_LINE =
            Pattern.compile(OWN_MARK + "(converted from|rules marked|made for|assumes that) .*");
    private static final Pattern WRITERS_LABEL = Pattern.compile(
            "collectives|blocks|ranks \\d+ (and up|to \\d+)|rules(: size, algorithm, fanout, segment size(, max requests)?)?");
    private static final Pattern SILENCE = Pattern.compile("collsim:\\s*(?=ignore|disable)");

    private final RuleText text;
    private final Map<Integer, List<String>> above = new TreeMap<>();
    private final Map<Integer, String> besideRule = new HashMap<>();
    private final Set<Integer> taken = new HashSet<>();
    private int nextLine = 1;
    private int previous = HEADER;
    private boolean inHeader = true;

    private Comments(RuleText text) {
        this.text = text;
    }

    static Comments of(RuleFile file) {
        Comments comments = new Comments(file.text());
        if (file.format() == RuleFile.Format.JSON) {
            comments.readJson(comments.json(file.text().latin1()), HEADER);
            return comments;
        }
        for (Section section : file.sections()) {
            String name = CollectiveIds.names(file.release()).get(section.id());
            List<String> algorithms = new ArrayList<>(List.of("default"));
            Collective.find(name)
                    .ifPresent(collective -> TunedAlgorithm.of(file.release(), collective)
                            .forEach(algorithm -> algorithms.add(algorithm.nameIn(file.release()))));
            comments.readUpTo(section.offset(), name, false);
            for (Block block : section.blocks()) {
                comments.readUpTo(block.offset(), "", false);
                for (Rule rule : block.rules()) {
                    boolean known = rule.algorithm() >= 0 && rule.algorithm() < algorithms.size();
                    comments.readUpTo(rule.offset(), known ? algorithms.get(rule.algorithm()) : "", true);
                }
            }
        }
        comments.readUpTo(TRAILER, "", false);
        return comments;
    }

    List<String> header() {
        return take(HEADER).stream()
                .filter(OWN_LINE.asMatchPredicate().negate())
                .toList();
    }

    /** The comments of a section or block. They are given once, since a block may be written for a thousand sizes. */
    List<String> take(int offset) {
        return taken.add(offset) ? lines(offset) : List.of();
    }

    /** The same for a rule, as {@link Draft.Step#comment()} has them. */
    String takeForRule(int offset) {
        List<String> lines = take(offset);
        return String.join("\n", lines) + (lines.isEmpty() || besideRule.containsKey(offset) ? "" : "\n");
    }

    /** What closes the file: the comments of entries that were merged or left out, and then its own last ones. */
    List<String> notIn(Collection<List<Draft.Band>> sections) {
        Set<String> written = new HashSet<>();
        for (Draft.Band band : sections.stream().flatMap(List::stream).toList()) {
            written.addAll(band.steps().isEmpty() ? List.of() : band.comments());
            band.steps().forEach(step -> step.comment().lines().forEach(written::add));
        }
        List<String> rest = new ArrayList<>();
        for (int offset : above.keySet()) {
            for (String line : lines(offset)) {
                if (offset == TRAILER) {
                    rest.add(line);
                } else if (offset != HEADER && !written.contains(line)) {
                    rest.add("from line " + text.line(offset) + " of the source: " + defused(line));
                }
            }
        }
        return rest;
    }

    private List<String> lines(int offset) {
        return Stream.concat(above.getOrDefault(offset, List.of()).stream(), Stream.ofNullable(besideRule.get(offset)))
                .toList();
    }

    /** Reads the lines up to and including that of an offset, whose comment may begin with the writer's label. */
    private void readUpTo(int offset, String label, boolean isRule) {
        for (; nextLine <= text.lineCount() && text.lineStart(nextLine) <= offset; nextLine++) {
            SyntaxLine line = new SyntaxLine(text, nextLine);
            boolean numbers = line.numbersEnd() > line.start();
            inHeader &= !numbers || line.isVersionHeader();
            String comment = StringUtils.strip(text.slice(line.numbersEnd(), line.end()), "# \t\ufeff");
            if (numbers
                    && (comment.equals(label) || WRITERS_LABEL.matcher(comment).matches())) {
                continue;
            }
            if (!numbers) {
                add(inHeader ? HEADER : offset, comment);
            } else if (offset >= line.end()) {
                // A count belongs to the entry before it.
                add(offset == TRAILER ? TRAILER : previous, defused(comment));
            } else if (isRule) {
                addBeside(offset, comment.startsWith(label + ": ") ? comment.substring(label.length() + 2) : comment);
            } else {
                add(offset, defused(comment));
            }
        }
        previous = offset;
    }

    /** On a line of its own, a comment that silenced a finding for one line would silence it everywhere. */
    private static String defused(String comment) {
        return SILENCE.matcher(comment).replaceAll("for its line only: ");
    }

    /** JSON has no comments, but the reader passes over a {@code "comment"} key. */
    private void readJson(JsonValue value, int offset) {
        for (JsonValue child : value.children()) {
            if (child.key().equals("comment")) {
                // The tree has a character for each byte, so the comment is read again as UTF-8.
                JsonValue comment = json("{" + text.slice(child.offset(), child.end()) + "}")
                        .children()
                        .getFirst();
                for (String line : textLines(comment.type() == Shape.ARRAY ? comment.children() : List.of(comment))) {
                    if (offset == HEADER || comment.type() == Shape.ARRAY) {
                        add(offset, line);
                    } else {
                        addBeside(offset, line);
                    }
                }
            }
            readJson(child, child.offset());
        }
    }

    private JsonValue json(String chars) {
        return JsonValue.parse(text.name(), chars);
    }

    private static List<String> textLines(List<JsonValue> values) {
        return values.stream()
                .filter(value -> value.type() == Shape.STRING)
                .flatMap(value -> value.text().lines())
                .toList();
    }

    private void add(int offset, String comment) {
        if (saysSomething(comment)) {
            above.computeIfAbsent(offset, _ -> new ArrayList<>()).add(comment);
        }
    }

    private void addBeside(int offset, String comment) {
        if (saysSomething(comment)) {
            above.computeIfAbsent(offset, _ -> new ArrayList<>());
            besideRule.merge(offset, comment, (first, second) -> first + "; " + second);
        }
    }

    /** A line of dashes or the like belongs to the old layout. */
    private static boolean saysSomething(String comment) {
        return comment.codePoints().anyMatch(Character::isLetterOrDigit);
    }
}
