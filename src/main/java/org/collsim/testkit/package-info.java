/**
 * For your own tests: {@link org.collsim.testkit.Any} has jqwik arbitraries, and {@link
 * org.collsim.testkit.CollsimAssertions} has AssertJ assertions. Add whichever of the two libraries you use.
 */
@NullMarked
package org.collsim.testkit;

import org.jspecify.annotations.NullMarked;
