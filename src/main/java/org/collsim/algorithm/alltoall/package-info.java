/** Alltoall and alltoallv. */
@NullMarked
package org.collsim.algorithm.alltoall;

import org.jspecify.annotations.NullMarked;
