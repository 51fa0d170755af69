package org.collsim.check;

import org.collsim.catalogue.KnownFault;

/**
 * A bug of Open MPI itself, with the smallest call found that meets it.
 *
 * @param message the call, how it fails, and why
 */
public record FaultCase(KnownFault fault, Witness witness, String message) {}
