/** A rule file's text as lines and as a tree, and an editor for it. Both point into the bytes, so nothing is lost. */
@NullMarked
package org.collsim.rules.syntax;

import org.jspecify.annotations.NullMarked;
