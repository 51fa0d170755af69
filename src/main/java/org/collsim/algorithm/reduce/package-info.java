/** Reduce. */
@NullMarked
package org.collsim.algorithm.reduce;

import org.jspecify.annotations.NullMarked;
