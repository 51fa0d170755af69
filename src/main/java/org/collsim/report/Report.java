package org.collsim.report;

import java.io.IOException;
import java.io.Writer;
import org.collsim.io.text.Json;
import org.collsim.io.text.Prose;
import org.collsim.io.text.Words;

/** A result that can be written for a person or for a program. Both forms begin with the answer. */
public interface Report {
    /** The answer, in one sentence that is short enough for one line. */
    String verdict();

    /** The evidence and the next step. */
    void details(TextPage out);

    /** The other fields of the JSON form. */
    Record view();

    default void text(Writer out) throws IOException {
        out.write(Prose.paragraph(verdict()) + "\n");
        TextPage.fill(out, this::details);
    }

    default void json(Writer out) throws IOException {
        record WithVerdict(String verdict, Record viewFields) {}
        Json.write(out, new WithVerdict(Words.printable(verdict()), view()));
    }

    default void write(Writer out, boolean asJson) throws IOException {
        if (asJson) {
            json(out);
        } else {
            text(out);
        }
    }
}
