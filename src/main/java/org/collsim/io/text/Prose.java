package org.collsim.io.text;

import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/** Sentences for a terminal. Each result ends with a line break. */
public final class Prose {
    public static final int COLUMNS = 120;

    private Prose() {}

    public static String paragraph(String text) {
        return hanging("", text);
    }

    /** An entry of a list. */
    public static String item(String text) {
        return hanging("  - ", text);
    }

    /** The text after a label, with its further lines indented as far. */
    public static String hanging(String label, String text) {
        return hanging(label, text, label.length());
    }

    private static String hanging(String label, String text, int indent) {
        String whole = label + Words.printable(text);
        return (whole.length() <= COLUMNS
                        ? whole
                        : label
                                + WordUtils.wrap(
                                        Words.printable(text),
                                        COLUMNS - Math.max(indent, label.length()),
                                        "\n" + " ".repeat(indent),
                                        false))
                + "\n";
    }

    /** A line that goes on, if it must, further to the right than it began. */
    public static String line(String text) {
        int margin = text.length() - text.stripLeading().length();
        return hanging(" ".repeat(margin), text.substring(margin), margin + 4);
    }

    /** A command after a label. It is broken only before an option, and so that it can still be pasted. */
    public static String command(String label, String command) {
        StringBuilder text = new StringBuilder(label);
        for (String part : Words.printable(command).split("(?= --(?:[^']*'[^']*')*[^']*$)", -1)) {
            text.append(
                            text.length() - text.lastIndexOf("\n") + part.length() >= COLUMNS
                                            && text.length() > label.length()
                                    ? " \\\n     "
                                    : "")
                    .append(part);
        }
        return text + "\n";
    }

    /** With a capital letter and a full stop. */
    public static String sentence(String clause) {
        return StringUtils.capitalize(clause) + ".";
    }
}
