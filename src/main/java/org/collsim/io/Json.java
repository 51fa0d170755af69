package org.collsim.io;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.Writer;

/** Writes JSON in the one layout that every command uses. */
public final class Json {
    private static final JsonFactory FACTORY = new JsonFactory().disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);

    private Json() {}

    /** Writes one document and a line end, and leaves {@code out} open. */
    public static void write(Writer out, AtomicFile.Producer<JsonGenerator> document) throws IOException {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("");
        try (JsonGenerator json = FACTORY.createGenerator(out)) {
            json.setPrettyPrinter(
                    new DefaultPrettyPrinter(separators).withObjectIndenter(new DefaultIndenter("  ", "\n")));
            document.writeTo(json);
        }
        out.write('\n');
    }

    /** Writes a field that holds each item's {@code toString()}. */
    public static void strings(JsonGenerator json, String field, Iterable<?> items) throws IOException {
        json.writeArrayFieldStart(field);
        for (Object item : items) {
            json.writeString(item.toString());
        }
        json.writeEndArray();
    }
}
