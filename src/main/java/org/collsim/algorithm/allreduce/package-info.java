/** Allreduce. */
@NullMarked
package org.collsim.algorithm.allreduce;

import org.jspecify.annotations.NullMarked;
