/** What another release does to a configuration. */
@NullMarked
package org.collsim.check.upgrade;

import org.jspecify.annotations.NullMarked;
