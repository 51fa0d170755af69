/** GOAL schedules: written from an algorithm, read from a file and timed under the LogGOPS model. */
@NullMarked
package org.collsim.sim.goal;

import org.jspecify.annotations.NullMarked;
