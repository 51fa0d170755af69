/** The schedules of coll/libnbc. Each round is posted in the first group, and waited for as a whole. */
@NullMarked
package org.collsim.algorithm.nbc;

import org.jspecify.annotations.NullMarked;
