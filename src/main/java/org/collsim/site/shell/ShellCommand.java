package org.collsim.site.shell;

/** A parsed command, simple or compound. */
interface ShellCommand {
    Truth run(Shell shell);

    /** A branch of {@code if} or {@code case}. */
    record GuardedCommand(ShellCommand test, ShellCommand body) {}

    /** @param operator {@code >}, {@code >>}, or {@code <<} with the text that follows it in {@code document} */
    record Redirection(String operator, ShellWord target, StringBuilder document) {}
}
