/** Bounded reading and safe writing of files. */
@NullMarked
package org.collsim.io.files;

import org.jspecify.annotations.NullMarked;
