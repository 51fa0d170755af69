/** The collective calls that an application makes, as a table of calls or mpiP's report gives them. */
@NullMarked
package org.collsim.profile;

import org.jspecify.annotations.NullMarked;
