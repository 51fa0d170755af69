/** What one rank does in a collective call, as steps that are expanded when the rank reaches them. */
@NullMarked
package org.collsim.algorithm;

import org.jspecify.annotations.NullMarked;
