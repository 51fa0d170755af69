package org.collsim.plan;

import java.util.Map;
import org.collsim.io.text.Templates;
import org.collsim.io.text.Words;

/** The small C programs that ship with collsim. The site's own mpicc compiles them, so that they fit its Open MPI. */
public enum CProgram {
    BENCHMARK,
    VERIFY,
    COUNT_CALLS;

    /** Defines the bash function {@code build FILE}, which compiles the program to that file or ends the script with status 2. */
    public String shellFunction() {
        String source = Templates.text(CProgram.class, Words.lowerCase(this) + ".c")
                .replace("#include \"calls.h\"\n", Templates.text(CProgram.class, "calls.h"));
        return Templates.fill(
                CProgram.class, "build.mustache", Map.of("source", source.strip(), "library", this == COUNT_CALLS));
    }
}
