package org.collsim.algorithm;

/** The kinds of step in a {@link Program}. */
public enum StepKind {
    /** Posts a send and waits for it. */
    SEND,
    /** Posts a receive and waits for it. */
    RECV,
    /** Posts a send in a group. */
    ISEND,
    /** Posts a receive in a group. */
    IRECV,
    /** Blocks until a group has no more than the allowed number of requests pending. */
    WAIT,
    /** Blocks until {@link Program#wake} says true. */
    WAIT_ANY,
    COPY,
    REDUCE,
    /** A nested collective begins. Without data, only if it may be {@linkplain Program#abandon abandoned}. */
    ENTER,
    /** It ends. */
    LEAVE,
    /** {@link Program#started} goes on beside this program. Only in programs opened as overlapping. */
    START,
    /** Blocks until all that were started are done. Likewise. */
    WAIT_STARTED,
    /** Builds and frees a derived datatype, of as many blocks as {@link Program#bytes} says. Likewise. */
    DATATYPE,
    /** The rank stops here. */
    FAIL,
    DONE,
    /** A loop ends of which rounds were left out. Only in programs opened as overlapping, and never recorded. */
    CUT
}
