/** What the author of a classic rule file meant, read from its lines, and where Open MPI reads otherwise. */
@NullMarked
package org.collsim.rules.outline;

import org.jspecify.annotations.NullMarked;
