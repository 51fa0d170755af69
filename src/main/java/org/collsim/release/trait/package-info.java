/** What differs between releases, as one table for each layer. */
@NullMarked
package org.collsim.release.trait;

import org.jspecify.annotations.NullMarked;
