/** Tables of calls, datatypes and transports, answered row by row. */
@NullMarked
package org.collsim.batch.table;

import org.jspecify.annotations.NullMarked;
