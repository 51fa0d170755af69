/** Helpers for collections. */
@NullMarked
package org.collsim.io.collect;

import org.jspecify.annotations.NullMarked;
