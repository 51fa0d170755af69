/** MCA parameters: their values, sources and precedence, from options, files and pasted dumps. */
@NullMarked
package org.collsim.mca;

import org.jspecify.annotations.NullMarked;
