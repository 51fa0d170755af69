/** Runs plan, tune, check, prove and deploy in a row, on the real library. */
@NullMarked
package org.collsim.autotune;

import org.jspecify.annotations.NullMarked;
