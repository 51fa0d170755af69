/** The search for short and safe rules. */
@NullMarked
package org.collsim.tune.search;

import org.jspecify.annotations.NullMarked;
