/** The checks of MCA parameters, and of the components that they select. */
@NullMarked
package org.collsim.check.settings;

import org.jspecify.annotations.NullMarked;
