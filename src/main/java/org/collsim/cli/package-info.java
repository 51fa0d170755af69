/** The command line: argument handling, with no logic of its own. */
@NullMarked
package org.collsim.cli;

import org.jspecify.annotations.NullMarked;
