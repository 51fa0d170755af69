/** Benchmark campaigns: what to time, and the scripts that time it. */
@NullMarked
package org.collsim.plan;

import org.jspecify.annotations.NullMarked;
