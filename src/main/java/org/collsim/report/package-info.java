/** Renders results as text, JSON, SARIF and HTML. */
@NullMarked
package org.collsim.report;

import org.jspecify.annotations.NullMarked;
