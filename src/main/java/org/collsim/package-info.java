/** The entry point of the library: start with {@link org.collsim.Collsim}. */
@NullMarked
package org.collsim;

import org.jspecify.annotations.NullMarked;
