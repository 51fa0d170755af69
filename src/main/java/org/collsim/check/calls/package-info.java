/** The checks that look for failing calls, and give each a witness. */
@NullMarked
package org.collsim.check.calls;

import org.jspecify.annotations.NullMarked;
