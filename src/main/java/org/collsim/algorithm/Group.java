package org.collsim.algorithm;

/** Requests that are waited for together. No algorithm needs to tell the requests of one group apart. */
public enum Group {
    FIRST(0),
    SECOND(1),
    THIRD(2);

    final int index;

    Group(int index) {
        this.index = index;
    }

    /** The first two groups in turn, for waiting on one receive while the next is already posted. */
    public static Group alternating(long turn) {
        return (turn & 1) == 0 ? FIRST : SECOND;
    }
}
