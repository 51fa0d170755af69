/** Vocabulary: collectives, a call as each rank makes it, and ranks on nodes. */
@NullMarked
package org.collsim.mpi;

import org.jspecify.annotations.NullMarked;
