/** The algorithms that coll/basic does not share with tuned. */
@NullMarked
package org.collsim.algorithm.basic;

import org.jspecify.annotations.NullMarked;
