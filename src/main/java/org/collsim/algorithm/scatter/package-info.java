/** Scatter. Only the root's send arguments count; the other ranks go by their receive arguments. */
@NullMarked
package org.collsim.algorithm.scatter;

import org.jspecify.annotations.NullMarked;
