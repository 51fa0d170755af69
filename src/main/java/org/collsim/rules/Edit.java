package org.collsim.rules;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;

import java.io.ByteArrayOutputStream;
import java.util.Collection;
import java.util.List;

/** Replaces the bytes from one offset up to another; everything else in the file stays as it is. */
public record Edit(int from, int to, String replacement) {

    /** Makes a line the file's first. */
    public static Edit prepend(RuleText text, String line) {
        return new Edit(0, 0, line + text.lineEndStyle());
    }

    /** Applies edits in order of place. One that overlaps an earlier one is left out. */
    public static RuleText apply(RuleText text, Collection<Edit> edits) {
        List<Edit> ordered = edits.stream()
                .distinct()
                .sorted(comparingInt(Edit::from).thenComparingInt(Edit::to))
                .toList();
        byte[] bytes = text.bytes;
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
