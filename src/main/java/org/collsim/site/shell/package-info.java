/** Follows a shell script without running it. What only a run would show is marked as unknown. */
@NullMarked
package org.collsim.site.shell;

import org.jspecify.annotations.NullMarked;
