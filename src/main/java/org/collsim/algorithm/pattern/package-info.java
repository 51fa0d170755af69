/** The trees, rings and pairings that several algorithms share. */
@NullMarked
package org.collsim.algorithm.pattern;

import org.jspecify.annotations.NullMarked;
