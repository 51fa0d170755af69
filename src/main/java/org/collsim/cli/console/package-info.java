/** What a command sees of its process, and its progress bars. */
@NullMarked
package org.collsim.cli.console;

import org.jspecify.annotations.NullMarked;
