package org.collsim.io.files;

import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;

/** Where a table's header stands, counted from 1, and what separates its fields. */
public record TableHeader(long line, char separator) {
    /** How far into a file the header may stand. */
    private static final int START_CHARS = 4096;

    /** The first line that one of the separators cuts into a header's fields. The text is left unread. */
    public static Optional<TableHeader> find(Reader text, String separators, Predicate<Stream<String>> isHeader)
            throws IOException {
        char[] start = new char[START_CHARS];
        text.mark(START_CHARS);
        List<String> lines =
                new String(start, 0, IOUtils.read(text, start)).lines().toList();
        text.reset();
        for (int i = 0; i < lines.size(); i++) {
            for (int at = 0; at < separators.length(); at++) {
                char separator = separators.charAt(at);
                if (isHeader.test(Stream.of(StringUtils.split(lines.get(i), separator)))) {
                    return Optional.of(new TableHeader(i + 1, separator));
                }
            }
        }
        return Optional.empty();
    }
}
