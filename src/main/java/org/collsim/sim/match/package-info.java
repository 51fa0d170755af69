/** MPI's rules for which message meets which receive. */
@NullMarked
package org.collsim.sim.match;

import org.jspecify.annotations.NullMarked;
