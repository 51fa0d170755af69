/** What is asked of the tuner, and what it answers. */
@NullMarked
package org.collsim.tune;

import org.jspecify.annotations.NullMarked;
