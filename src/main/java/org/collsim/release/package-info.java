/** What differs between Open MPI releases, as tables of named traits. */
@NullMarked
package org.collsim.release;

import org.jspecify.annotations.NullMarked;
