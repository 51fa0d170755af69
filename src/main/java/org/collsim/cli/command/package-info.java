/** One class for each command: its own options, a call of the library, and the output. */
@NullMarked
package org.collsim.cli.command;

import org.jspecify.annotations.NullMarked;
