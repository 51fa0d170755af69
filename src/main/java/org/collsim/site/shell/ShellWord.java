package org.collsim.site.shell;

import org.collsim.mca.Setting;

/** A word of a command, as written or once expanded, and the line that it stands on. */
public record ShellWord(String text, int line) {
    public boolean isKnown() {
        return isKnown(text);
    }

    public static boolean isKnown(String text) {
        return !text.contains(Setting.UNKNOWN);
    }

    /** For a message. */
    public static String shown(String text) {
        return text.replace(Setting.UNKNOWN, "");
    }

    /** Another text on the same line. */
    ShellWord with(String other) {
        return new ShellWord(other, line);
    }

    /** Stands for a variable whose value only running the script would show. */
    static String unknown(String name) {
        return Setting.UNKNOWN + "$" + name;
    }
}
