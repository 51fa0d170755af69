/** Times that were not measured: of other rank counts, of the slowest rank, or from simulation alone. */
@NullMarked
package org.collsim.estimate;

import org.jspecify.annotations.NullMarked;
