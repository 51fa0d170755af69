/** The whole decision as ranks against size, and the pieces that comparing two decisions shares with it. */
@NullMarked
package org.collsim.check.map;

import org.jspecify.annotations.NullMarked;
