/** Predicts how long a collective takes, by running its steps on a machine. */
@NullMarked
package org.collsim.sim.time;

import org.jspecify.annotations.NullMarked;
