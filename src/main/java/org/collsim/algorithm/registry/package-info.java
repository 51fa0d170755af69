/** Which class runs each algorithm of the catalogue. */
@NullMarked
package org.collsim.algorithm.registry;

import org.jspecify.annotations.NullMarked;
