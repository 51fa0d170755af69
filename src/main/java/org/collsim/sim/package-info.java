/** Runs the steps of the algorithms: what each rank executes, then matching, verification and timing. */
@NullMarked
package org.collsim.sim;

import org.jspecify.annotations.NullMarked;
