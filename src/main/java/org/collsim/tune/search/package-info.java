/** The search for the cheapest rules over rank counts and sizes, and its cross-validation. */
@NullMarked
package org.collsim.tune.search;

import org.jspecify.annotations.NullMarked;
