package org.collsim.io.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.samskivert.mustache.Mustache;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;

/** Scripts from Mustache templates. Nothing is escaped, so the caller quotes users' text. */
public final class Templates {
    private Templates() {}

    /** Fills the template of that name, which lies beside the class. */
    public static String fill(Class<?> beside, String name, Map<String, ?> values) {
        try (Reader template = new InputStreamReader(Objects.requireNonNull(beside.getResourceAsStream(name)), UTF_8)) {
            return Mustache.compiler()
                    .escapeHTML(false)
                    .emptyStringIsFalse(true)
                    .compile(template)
                    .execute(values);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
