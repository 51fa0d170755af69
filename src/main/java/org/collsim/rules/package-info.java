/** Rule files as each release reads them, with source positions, and their writers. */
@NullMarked
package org.collsim.rules;

import org.jspecify.annotations.NullMarked;
