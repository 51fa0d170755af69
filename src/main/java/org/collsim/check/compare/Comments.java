package org.collsim.check.compare;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.mpi.Collective;
import org.collsim.rules.Block;
import org.collsim.rules.CollectiveIds;
import org.collsim.rules.Rule;
import org.collsim.rules.RuleFile;
import org.collsim.rules.RuleText;
import org.collsim.rules.Section;

/**
 * A file's comments, by the offset of the section, block or rule that each stands above or beside. Those beside a
 * count are dropped, and so are the words that the writer adds by itself, which would pile up with each conversion.
 */
final class Comments {
    /** Begins the lines that a conversion adds to the header, and the next one replaces. */
    static final String OWN_MARK = "collsim: ";

    private static final int HEADER = -1;
    private static final Pattern WRITERS_RANKS = Pattern.compile("ranks \\d+ (and up|to \\d+)");

    private final RuleText text;
    private final Map<Integer, List<String>> byOffset = new HashMap<>();
    private int nextLine = 1;
    private boolean inHeader = true;

    private Comments(RuleText text) {
        this.text = text;
    }

    static Comments of(RuleFile file) {
        Comments comments = new Comments(file.text());
        if (file.format() == RuleFile.Format.JSON) {
            comments.readJson();
            return comments;
        }
        for (Section section : file.sections()) {
            String name = CollectiveIds.names(file.release()).get(section.id());
            List<String> algorithms = new ArrayList<>(List.of("default"));
            for (TunedAlgorithm algorithm : Collective.find(name)
                    .map(collective -> TunedAlgorithm.of(file.release(), collective))
                    .orElse(List.of())) {
                algorithms.add(algorithm.nameIn(file.release()));
            }
            comments.readUpTo(section.offset(), name);
            for (Block block : section.blocks()) {
                comments.readUpTo(block.offset(), "");
                for (Rule rule : block.rules()) {
                    boolean known = rule.algorithm() >= 0 && rule.algorithm() < algorithms.size();
                    comments.readUpTo(rule.offset(), known ? algorithms.get(rule.algorithm()) : "");
                }
            }
        }
        return comments;
    }

    List<String> header() {
        List<String> lines = new ArrayList<>(take(HEADER));
        lines.removeIf(line -> line.startsWith(OWN_MARK));
        return lines;
    }

    /** The comments of one place. They are given once, since a block may be written for a thousand sizes. */
    List<String> take(int offset) {
        List<String> lines = byOffset.remove(offset);
        return lines == null ? List.of() : lines;
    }

    /** Reads the lines up to and including that of an offset, whose comment may begin with the writer's label. */
    private void readUpTo(int offset, String label) {
        for (; nextLine <= text.lineCount() && text.lineStart(nextLine) <= offset; nextLine++) {
            int end = text.lineEnd(nextLine);
            int hash = text.lineStart(nextLine);
            boolean numbers = false;
            for (; hash < end && text.byteAt(hash) != '#'; hash++) {
                numbers |= Character.isDigit(text.byteAt(hash));
            }
            // The version header is a line of its own, before the file's own header.
            inHeader &= !numbers || (nextLine == 1 && text.byteAt(0) == 'r');
            if (hash == end || (numbers && offset >= end)) {
                continue;
            }
            String comment = trimmed(text.slice(hash, end));
            if (numbers && comment.startsWith(label + ": ")) {
                comment = comment.substring(label.length() + 2);
            }
            if (!numbers
                    || !(comment.equals(label) || WRITERS_RANKS.matcher(comment).matches())) {
                add(inHeader ? HEADER : offset, comment);
            }
        }
    }

    /** JSON has no comments, but the reader passes over a {@code "comment"} key. */
    private void readJson() {
        JsonFactory dialect = JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                .build();
        Deque<Integer> objects = new ArrayDeque<>();
        try (JsonParser json = dialect.createParser(text.bytes())) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    objects.push(
                            objects.isEmpty()
                                    ? HEADER
                                    : (int) json.currentTokenLocation().getByteOffset());
                } else if (token == JsonToken.END_OBJECT) {
                    objects.pop();
                } else if (token == JsonToken.VALUE_STRING && isComment(json)) {
                    add(objects.element(), json.getText());
                }
            }
        } catch (IOException expected) {
            // Open MPI's dialect is wider than this one; the comments before that point are kept.
        }
    }

    private static boolean isComment(JsonParser json) throws IOException {
        return "comment"
                .equals(
                        json.getParsingContext().inArray()
                                ? json.getParsingContext().getParent().getCurrentName()
                                : json.currentName());
    }

    /** A line of dashes or the like belongs to the old layout. */
    private void add(int offset, String comment) {
        for (int i = 0; i < comment.length(); i++) {
            if (Character.isLetterOrDigit(comment.charAt(i))) {
                byOffset.computeIfAbsent(offset, unused -> new ArrayList<>()).add(comment);
                return;
            }
        }
    }

    private static String trimmed(String comment) {
        int start = 0;
        int end = comment.length();
        while (start < end && comment.charAt(start) == '#') {
            start++;
        }
        while (start < end && comment.charAt(end - 1) == '#') {
            end--;
        }
        return comment.substring(start, end).strip();
    }
}
