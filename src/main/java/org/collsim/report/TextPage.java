package org.collsim.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;
import org.collsim.io.text.Prose;

/** The text form of a report while it is written. Apart from {@link #write}, each method wraps as {@link Prose} does. */
public record TextPage(Writer out) {
    /** Writes a page. A write that fails is thrown unchecked inside {@code content}, and as it was from here. */
    public static void fill(Writer out, Consumer<TextPage> content) throws IOException {
        try {
            content.accept(new TextPage(out));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    public void write(String text) {
        Uncheck.run(() -> out.write(text));
    }

    public void line(String text) {
        write(Prose.line(text));
    }

    public void paragraph(String text) {
        write(Prose.paragraph(text));
    }

    /** A paragraph after an empty line. */
    public void section(String text) {
        write("\n" + Prose.paragraph(text));
    }

    public void item(String text) {
        write(Prose.item(text));
    }

    public void hanging(String label, String text) {
        write(Prose.hanging(label, text));
    }

    public void note(String text) {
        hanging("note: ", text);
    }
}
