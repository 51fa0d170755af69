/** Allgather and allgatherv. Where the two send the same messages, one class serves both. */
@NullMarked
package org.collsim.algorithm.allgather;

import org.jspecify.annotations.NullMarked;
