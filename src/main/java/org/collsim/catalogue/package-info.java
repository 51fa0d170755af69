/** What is known of each algorithm without running it. */
@NullMarked
package org.collsim.catalogue;

import org.jspecify.annotations.NullMarked;
