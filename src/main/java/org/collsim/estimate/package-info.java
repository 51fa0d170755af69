/** The statistical model of timings, and the price of a configuration by it. */
@NullMarked
package org.collsim.estimate;

import org.jspecify.annotations.NullMarked;
