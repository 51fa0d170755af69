/** Gather. Only the root's receive arguments count; the other ranks go by their send arguments. */
@NullMarked
package org.collsim.algorithm.gather;

import org.jspecify.annotations.NullMarked;
