package org.collsim.check;

import org.collsim.mpi.Call;
import org.collsim.profile.ProfiledCalls;

/**
 * A row of a profile whose calls fail because of the settings.
 *
 * @param call one that fails, with its layout if that matters
 * @param code the finding that explains it
 * @param severity a warning if only a rarer kind of call fails, which the profile does not rule out
 */
public record BrokenCalls(ProfiledCalls row, Call call, Code code, Severity severity) {}
