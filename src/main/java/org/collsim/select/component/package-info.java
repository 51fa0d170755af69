/** How each coll component selects, compiled into one tree of decisions. */
@NullMarked
package org.collsim.select.component;

import org.jspecify.annotations.NullMarked;
