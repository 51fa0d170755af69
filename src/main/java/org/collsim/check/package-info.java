/** Finds where a configuration fails, with a call that proves it. */
@NullMarked
package org.collsim.check;

import org.jspecify.annotations.NullMarked;
