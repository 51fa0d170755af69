/** The collectives of which only the component is known. */
@NullMarked
package org.collsim.select.other;

import org.jspecify.annotations.NullMarked;
