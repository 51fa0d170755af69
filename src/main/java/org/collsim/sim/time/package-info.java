/** What is asked of the simulator, and the times that it predicts. */
@NullMarked
package org.collsim.sim.time;

import org.jspecify.annotations.NullMarked;
