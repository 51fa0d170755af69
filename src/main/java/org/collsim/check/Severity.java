package org.collsim.check;

import java.util.Locale;

/** How much a finding matters, worst first. */
public enum Severity {
    /** The file is dropped or never consulted, or a plain call aborts, hangs, crashes or is wrong. */
    ERROR,
    /** That happens only to a legal but rarer call, or a rule is dead or does not say what it seems to. */
    WARNING,
    NOTE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
