package org.collsim.transport.provider;

import java.nio.file.Path;
import java.util.List;
import org.collsim.io.InputException;
import org.collsim.io.InputFiles;

/**
 * The saved output of {@code fi_info -v}, run without hints.
 *
 * @param entries its records in order
 */
public record Listing(List<Entry> entries) {
    public Listing {
        entries = List.copyOf(entries);
    }

    /** Reads a file; throws {@link InputException} with the line if it is malformed. */
    public static Listing read(Path file) {
        return parse(file.toString(), InputFiles.text(file));
    }

    /** Reads text; {@code name} stands in error messages. */
    public static Listing parse(String name, String text) {
        return new Listing(new ListingReader(name).read(text));
    }

    /** Judges every entry. */
    public Answer query(Hints hints) {
        return new Answer(
                hints,
                entries.stream()
                        .map(entry -> new Answer.Judgement(entry, hints.rejections(entry)))
                        .toList());
    }
}
