/** Users' files and words: bounded reading, safe writing, sizes and errors with a place. */
@NullMarked
package org.collsim.io;

import org.jspecify.annotations.NullMarked;
