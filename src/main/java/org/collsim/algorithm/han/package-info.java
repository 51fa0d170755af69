/** Han's algorithms, which split a call into sub-calls within and across nodes. */
@NullMarked
package org.collsim.algorithm.han;

import org.jspecify.annotations.NullMarked;
