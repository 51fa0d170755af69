/** What is known of han's algorithms without running them: their sub-calls, set-up and faults. */
@NullMarked
package org.collsim.catalogue.han;

import org.jspecify.annotations.NullMarked;
