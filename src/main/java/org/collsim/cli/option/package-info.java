/** The options that several commands share. */
@NullMarked
package org.collsim.cli.option;

import org.jspecify.annotations.NullMarked;
