package org.collsim.rules;

import org.collsim.rules.RuleFile.Rejection;

/** Unwinds a reader where Open MPI gives up. It has no stack trace, because it never leaves this package. */
final class NotLoaded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final transient Rejection rejection;

    NotLoaded(Rejection.Cause cause, int offset, String message, Rejection.Crash crash) {
        super(null, null, false, false);
        rejection = new Rejection(cause, offset, message, crash);
    }
}
