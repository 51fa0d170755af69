/** The searches behind check, and the repairs of --fix. */
@NullMarked
package org.collsim.check.search;

import org.jspecify.annotations.NullMarked;
