/** Shows one call: its explanation and its trace. */
@NullMarked
package org.collsim.report.call;

import org.jspecify.annotations.NullMarked;
