/** Bcast. */
@NullMarked
package org.collsim.algorithm.bcast;

import org.jspecify.annotations.NullMarked;
