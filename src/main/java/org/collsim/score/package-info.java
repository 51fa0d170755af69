/** Rates a configuration against timings. */
@NullMarked
package org.collsim.score;

import org.jspecify.annotations.NullMarked;
