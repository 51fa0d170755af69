/** What a configuration gains or loses on timings. */
@NullMarked
package org.collsim.score;

import org.jspecify.annotations.NullMarked;
