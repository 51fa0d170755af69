package org.collsim.sim.engine;

/** All that the engine knows of a message besides its size, packed into one long so that it travels in its event. */
final class Envelope {
    /** What a message is: a whole eager one, or one of the three that make a rendezvous. */
    static final int EAGER = 0;

    static final int READY_TO_SEND = 1;
    static final int DATA = 2;
    static final int FINISHED = 3;

    /** Where it is: at the sender's port, at the receiver's, or at the rank. */
    static final int LEAVING = 0;

    static final int ARRIVING = 1;
    static final int DELIVERED = 2;

    private static final int RANK_MASK = (1 << 24) - 1;
    private static final int TARGET = 24;
    private static final int TAG = 48;
    private static final int SEND_GROUP = 54;
    private static final int RECEIVE_GROUP = 56;
    private static final int KIND = 58;
    private static final int STAGE = 60;
    private static final long CROSSES_NODES = 1L << 62;

    private Envelope() {}

    /** An eager message that is leaving. */
    static long of(int source, int target, int tag, int sendGroup, boolean crossesNodes) {
        return source
                | (long) target << TARGET
                | (long) tag << TAG
                | (long) sendGroup << SEND_GROUP
                | (crossesNodes ? CROSSES_NODES : 0);
    }

    static int source(long envelope) {
        return (int) envelope & RANK_MASK;
    }

    static int target(long envelope) {
        return (int) (envelope >>> TARGET) & RANK_MASK;
    }

    static int tag(long envelope) {
        return (int) (envelope >>> TAG) & 63;
    }

    static int sendGroup(long envelope) {
        return twoBits(envelope, SEND_GROUP);
    }

    static int receiveGroup(long envelope) {
        return twoBits(envelope, RECEIVE_GROUP);
    }

    static int kind(long envelope) {
        return twoBits(envelope, KIND);
    }

    static int stage(long envelope) {
        return twoBits(envelope, STAGE);
    }

    static boolean crossesNodes(long envelope) {
        return (envelope & CROSSES_NODES) != 0;
    }

    static long withReceiveGroup(long envelope, int group) {
        return withTwoBits(envelope, RECEIVE_GROUP, group);
    }

    static long withKind(long envelope, int kind) {
        return withTwoBits(envelope, KIND, kind);
    }

    static long withStage(long envelope, int stage) {
        return withTwoBits(envelope, STAGE, stage);
    }

    private static int twoBits(long envelope, int shift) {
        return (int) (envelope >>> shift) & 3;
    }

    private static long withTwoBits(long envelope, int shift, int value) {
        return (envelope & ~(3L << shift)) | (long) value << shift;
    }
}
