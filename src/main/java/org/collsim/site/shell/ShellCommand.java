package org.collsim.site.shell;

/** A parsed command, simple or compound. */
interface ShellCommand {
    Truth run(Shell shell);

    /** A branch of {@code if} or {@code case}. */
    record GuardedCommand(ShellCommand test, ShellWord condition, ShellCommand body) {}

    /** A pipeline, which runs if those before it gave what it {@code needs}. */
    record Joined(Truth needs, ShellCommand command, ShellWord text) {}

    /** @param operator {@code >}, {@code >>}, or {@code <<} with the text that follows it in {@code document} */
    record Redirection(String operator, ShellWord target, StringBuilder document) {}
}
