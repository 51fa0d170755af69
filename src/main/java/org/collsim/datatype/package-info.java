/** Derived datatypes: their size and bounds, and packing that can start and stop at any byte. */
@NullMarked
package org.collsim.datatype;

import org.jspecify.annotations.NullMarked;
