/** The numbers by which rule files name collectives. */
@NullMarked
package org.collsim.rules.ids;

import org.jspecify.annotations.NullMarked;
