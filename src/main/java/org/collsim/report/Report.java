package org.collsim.report;

import java.io.IOException;
import java.io.Writer;

/** A result that can be written for a person or for a program. */
public interface Report {
    void text(Writer out) throws IOException;

    void json(Writer out) throws IOException;

default void write(Writer out, boolean asJson) throws IOException {
 if (asJson) { json(out); } else { text(out); }
}
}
