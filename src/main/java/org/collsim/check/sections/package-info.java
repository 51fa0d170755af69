/** The checks of what the sections, blocks and rules of tuned's file say, short of failing calls. */
@NullMarked
package org.collsim.check.sections;

import org.jspecify.annotations.NullMarked;
