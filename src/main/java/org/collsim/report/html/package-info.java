/** One HTML page that works offline and shows a configuration: maps, findings, differences and times. */
@NullMarked
package org.collsim.report.html;

import org.jspecify.annotations.NullMarked;
