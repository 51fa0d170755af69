package org.collsim.sim.engine;

import java.util.Locale;

/** What a rank's processor does. Between two activities it waits. */
public enum Activity {
    /** Enters the collective. */
    ENTER,
    /** Sends an eager message, or the header of a rendezvous. */
    SEND,
    /** Takes in an eager message, or the header of a rendezvous. */
    RECEIVE,
    /** Fetches the data of a rendezvous: starts the NIC on it, or within a node copies it. */
    FETCH,
    /** Sends or takes in the word that a rendezvous is over. */
    FINISH,
    COPY,
    REDUCE,
    /** Builds a derived datatype. */
    DATATYPE;

    /** Hears of every activity, each rank's in order of time. */
    @FunctionalInterface
    public interface Listener {
        /** The peer is -1 where there is none. */
        void record(int rank, Activity activity, long startNanos, long endNanos, int peer, long bytes);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
