package org.collsim.catalogue;

/** A tuning argument that an algorithm may be given: a column of a rule, or an MCA parameter. */
public enum Knob {
    FANOUT("fanout"),
    SEGMENT_SIZE("segment size"),
    MAX_REQUESTS("max requests");

    private final String words;

    Knob(String words) {
        this.words = words;
    }

    @Override
    public String toString() {
        return words;
    }
}
