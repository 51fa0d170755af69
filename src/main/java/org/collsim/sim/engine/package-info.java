/** The discrete-event simulator that predicts times. */
@NullMarked
package org.collsim.sim.engine;

import org.jspecify.annotations.NullMarked;
