/** What a machine's messages, reductions and copies cost, and the file that says so. */
@NullMarked
package org.collsim.sim.machine;

import org.jspecify.annotations.NullMarked;
