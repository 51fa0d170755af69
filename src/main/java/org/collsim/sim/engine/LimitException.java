package org.collsim.sim.engine;

import org.collsim.io.InputException;

/** A simulation that is too large. A ranking or a sweep lists it as skipped and goes on. */
public final class LimitException extends InputException {
    private static final long serialVersionUID = 1L;

    public LimitException(String message) {
        super(message);
    }
}
