package org.collsim.testkit;

/** What an arbitrary rule file may suffer from, now and then, if it is allowed to. */
public enum Flaw {
    /** A block has no rules: {@code n_msg_sizes == 0}. */
    ZERO_RULES,
    /** In JSON, a block that has no rules also lacks the key for them. */
    RULES_KEY_MISSING,
    /** A collective has no blocks. */
    ZERO_BLOCKS,
    /** The file has no collectives. */
    ZERO_COLLECTIVES,
    /** A collective has two sections. */
    REPEATED_COLLECTIVE,
    /** Blocks or rules are out of order, or a block is for 0 ranks. */
    DISORDER,
    /** A rule names an algorithm that the release does not have. */
    UNKNOWN_ALGORITHM,
    /** A block's first rule is not for size 0, which drops a classic file. */
    FIRST_RULE_ABOVE_0,
    /** The text has up to three {@link Slip}s. */
    SLIPS;

    /** Those with which a classic file still loads, and has something in it. */
    public static Flaw[] careless() {
        return new Flaw[] {ZERO_RULES, DISORDER, UNKNOWN_ALGORITHM};
    }
}
