/** Runs a call with symbolic data, to show that its result is right or to find where it goes wrong or stops. */
@NullMarked
package org.collsim.sim.verify;

import org.jspecify.annotations.NullMarked;
