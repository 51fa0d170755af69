package org.collsim.io.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** Scripts from Mustache templates. Nothing is escaped, so the caller quotes users' text. */
public final class Templates {
    private Templates() {}

    /** Fills the template of that name, which lies beside the class. */
    public static String fill(Class<?> beside, String name, Map<String, ?> values) {
        return Mustache.compiler()
                .escapeHTML(false)
                .emptyStringIsFalse(true)
                .compile(text(beside, name))
                .execute(values);
    }

    /** The resource of that name, which lies beside the class. */
    public static String text(Class<?> beside, String name) {
        return Uncheck.get(() -> IOUtils.toString(requireNonNull(beside.getResource(name)), UTF_8));
    }
}
