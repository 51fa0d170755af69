package org.collsim.rules.outline;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.collsim.rules.RuleText;

/** Replaces the bytes from one offset up to another; everything else in the file stays as it is. */
public record Edit(int from, int to, String replacement) {

    /** Inserts whole lines above the one that holds an offset, with that line's indentation and the file's line end. */
    public static Edit insertAbove(RuleText text, int offset, String... lines) {
        int start = text.lineStart(text.line(offset));
        String before = text.slice(start, offset);
        String separator = text.lineEndStyle() + (before.isBlank() ? before : "");
        return new Edit(offset, offset, String.join(separator, lines) + separator);
    }

    /** Applies edits in order of place. One that overlaps an earlier one is left out. */
    public static RuleText apply(RuleText text, Collection<Edit> edits) {
        List<Edit> ordered = edits.stream()
                .distinct()
                .sorted(Comparator.comparingInt(Edit::from).thenComparingInt(Edit::to))
                .toList();
        byte[] bytes = text.bytes();
        ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length);
        int done = 0;
        for (Edit edit : ordered) {
            if (edit.from >= done) {
                out.write(bytes, done, edit.from - done);
                out.writeBytes(edit.replacement.getBytes(UTF_8));
                done = edit.to;
            }
        }
        out.write(bytes, done, bytes.length - done);
        return RuleText.of(text.name(), out.toByteArray());
    }
}
