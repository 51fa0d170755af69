package org.collsim.cli.console;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.Map;

/**
 * All that a command sees of its process, so that tests can supply another.
 *
 * @param out for results; unlike a {@code PrintWriter} it throws when the reader has gone
 * @param err for everything else
 * @param terminal whether a person is watching, which allows colour and progress bars
 */
public record Console(InputStream in, Writer out, PrintWriter err, Map<String, String> environment, boolean terminal) {

    public boolean colour() {
        return terminal && !environment.containsKey("NO_COLOR") && !"dumb".equals(environment.get("TERM"));
    }

    /** Tells the user something that is not the result. */
    public void note(String message) {
        err.println("collsim: " + message);
        err.flush();
    }
}
