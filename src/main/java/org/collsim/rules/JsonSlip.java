package org.collsim.rules;

/** Something in a JSON rule file that loads, but not as it was meant. */
public record JsonSlip(SlipKind kind, int offset, String message, String remedy) {

    /** What the reader does with it. */
    public enum SlipKind {
        UNKNOWN_KEY,
        REPEATED_KEY,
        COMM_MAX_INF,
        TRUNCATED,
        RULE_WITHOUT_ALG,
        BAD_ALG
    }
}
