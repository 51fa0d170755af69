/** Barrier. Every message is empty. */
@NullMarked
package org.collsim.algorithm.barrier;

import org.jspecify.annotations.NullMarked;
