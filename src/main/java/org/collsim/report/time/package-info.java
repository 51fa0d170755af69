/** Shows simulated times. */
@NullMarked
package org.collsim.report.time;

import org.jspecify.annotations.NullMarked;
