/** What tuned chooses for a call, why, and the regions in which the answer is constant. */
@NullMarked
package org.collsim.select;

import org.jspecify.annotations.NullMarked;
