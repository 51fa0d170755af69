/** Which transport carries a message, and its limits. */
@NullMarked
package org.collsim.transport;

import org.jspecify.annotations.NullMarked;
