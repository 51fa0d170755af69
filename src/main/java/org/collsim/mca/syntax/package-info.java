/** How Open MPI reads the value of a parameter. */
@NullMarked
package org.collsim.mca.syntax;

import org.jspecify.annotations.NullMarked;
