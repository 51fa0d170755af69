package org.collsim.transport;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import org.collsim.transport.Btl.Limits;

/**
 * How messages reach one kind of peer.
 *
 * @param peer where the receiver is
 * @param carriers the transports that share the traffic: usually one, and none if the peer cannot be reached
 * @param losers the other built transports that are made for such a peer
 */
public record Route(Peer peer, List<Btl> carriers, List<Loser> losers) {
    /** A transport that is not used, and the reason, such as {@code is excluded by btl=^tcp}. */
    public record Loser(String name, String reason) {}

    /** {@code tcp}, {@code vader+tcp} or {@code none}. */
    public String label() {
        return carriers.isEmpty() ? "none" : carriers.stream().map(Btl::name).collect(joining("+"));
    }

    /** The limits of the carrier with the smallest eager limit; empty without a carrier, or if a device sets them. */
    public Optional<Limits> limits() {
        return carriers.stream().allMatch(btl -> btl.limits().isPresent())
                ? carriers.stream().flatMap(btl -> btl.limits().stream()).min(comparingLong(Limits::eagerLimitBytes))
                : Optional.empty();
    }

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
}
