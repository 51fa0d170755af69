/** Tables of calls in, tables of answers out, in the forms of the probe. */
@NullMarked
package org.collsim.batch;

import org.jspecify.annotations.NullMarked;
