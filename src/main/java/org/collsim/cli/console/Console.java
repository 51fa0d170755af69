package org.collsim.cli.console;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.collsim.io.text.Prose;

/**
 * All that a command sees of its process, so that tests can supply another.
 *
 * @param out for results; unlike a {@code PrintWriter} it throws when the reader has gone
 * @param err for everything else
 * @param terminal whether a person is watching, which allows colour and progress bars
 */
public record Console(
        InputStream in,
        Writer out,
        PrintWriter err,
        Map<String, String> environment,
        boolean terminal,
        List<String> notes) {
    public Console(InputStream in, Writer out, PrintWriter err, Map<String, String> environment, boolean terminal) {
        this(in, out, err, environment, terminal, new ArrayList<>());
    }

    public boolean colour() {
        return terminal && !environment.containsKey("NO_COLOR") && !"dumb".equals(environment.get("TERM"));
    }

    /** Tells the user something that is not the result. It is held back, so that the answer comes first, and its control characters are hidden. */
    public void note(String message) {
        notes.add(message);
    }

    public void writeNotes() {
        notes.forEach(note -> err.print(Prose.line("collsim: " + note)));
        notes.clear();
        err.flush();
    }

    /** Says something at once, such as a step that begins or an error. */
    public void tell(String message) {
        writeNotes();
        err.println("collsim: " + message);
        err.flush();
    }
}
