/** Benchmark campaigns: what to time, and the scripts that time it. */
@NullMarked
package org.collsim.tune.plan;

import org.jspecify.annotations.NullMarked;
