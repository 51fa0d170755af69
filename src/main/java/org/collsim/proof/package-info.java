/** Whether a rule file is in force on a real library, told from the messages that {@code pml_monitoring} counts. */
@NullMarked
package org.collsim.proof;

import org.jspecify.annotations.NullMarked;
