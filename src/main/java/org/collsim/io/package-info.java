/** How the library reports bad input and progress. */
@NullMarked
package org.collsim.io;

import org.jspecify.annotations.NullMarked;
