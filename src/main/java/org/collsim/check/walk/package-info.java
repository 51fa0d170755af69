/** Walks over the regions of a configuration, for maps and differences. */
@NullMarked
package org.collsim.check.walk;

import org.jspecify.annotations.NullMarked;
