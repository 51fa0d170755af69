/** Where parameters come from, and what is wrong with them. */
@NullMarked
package org.collsim.mca.source;

import org.jspecify.annotations.NullMarked;
