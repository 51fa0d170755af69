/** The check of a launch, as a job script or a command line makes it. */
@NullMarked
package org.collsim.check.launch;

import org.jspecify.annotations.NullMarked;
