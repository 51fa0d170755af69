package org.collsim.mpi;

import java.util.Locale;
import org.collsim.io.InputException;

/** The memory in which a call's buffers lie. {@link #toString()} is the word of {@code --buffers}. */
public enum BufferKind {
    HOST,
    GPU;

    public static BufferKind parse(String word) {
        return switch (word.strip().toLowerCase(Locale.ROOT)) {
            case "host", "cpu" -> HOST;
            case "gpu", "device", "cuda" -> GPU;
            default -> throw new InputException("buffers are in host or gpu memory, not in '" + word + "'");
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
