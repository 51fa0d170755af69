/** Fits a machine model to timings, and says how far it can be trusted. */
@NullMarked
package org.collsim.calibrate;

import org.jspecify.annotations.NullMarked;
