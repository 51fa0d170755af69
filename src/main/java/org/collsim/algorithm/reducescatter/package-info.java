/** Reduce_scatter and reduce_scatter_block. Where the two send the same messages, one class serves both. */
@NullMarked
package org.collsim.algorithm.reducescatter;

import org.jspecify.annotations.NullMarked;
