package org.collsim.transport;

/** Where the receiver of a message is. */
public enum Peer {
    SELF("self"),
    SAME_NODE("same node"),
    OTHER_NODE("other nodes");

    private final String words;

    Peer(String words) {
        this.words = words;
    }

    @Override
    public String toString() {
        return words;
    }
}
