/** What is asked of a check, and what it finds. */
@NullMarked
package org.collsim.check;

import org.jspecify.annotations.NullMarked;
