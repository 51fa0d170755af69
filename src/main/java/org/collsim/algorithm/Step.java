package org.collsim.algorithm;

/** The kinds of step in a {@link Program}. */
public enum Step {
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
    /** A nested collective begins. Only in programs opened with data. */
    ENTER,
    /** It ends. Only in programs opened with data. */
    LEAVE,
    /** The rank stops here. */
    FAIL,
    DONE
}
