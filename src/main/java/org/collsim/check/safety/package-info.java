/** Whether a change of settings breaks any legal call. */
@NullMarked
package org.collsim.check.safety;

import org.jspecify.annotations.NullMarked;
