/** What differs between two configurations, and rule files converted from one release to another. */
@NullMarked
package org.collsim.check.compare;

import org.jspecify.annotations.NullMarked;
