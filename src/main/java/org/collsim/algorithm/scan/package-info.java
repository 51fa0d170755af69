/** Scan and exscan. Both of their algorithms keep rank order. */
@NullMarked
package org.collsim.algorithm.scan;

import org.jspecify.annotations.NullMarked;
