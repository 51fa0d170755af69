/** From timings to rules: scoring a rule file, and finding a short and safe one. */
@NullMarked
package org.collsim.tune;

import org.jspecify.annotations.NullMarked;
