package org.collsim.check;

import org.collsim.mpi.Call;
import org.collsim.mpi.Outcome;

/**
 * The smallest call that shows a finding, with the configuration as it is.
 *
 * @param executed whether collsim ran the call's messages to confirm it; a very large one rests on the catalogue
 */
public record Witness(Call call, Outcome outcome, boolean executed) {}
