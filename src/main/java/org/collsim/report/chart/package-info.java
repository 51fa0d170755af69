/** Gathers measured and predicted times into sweeps over size. */
@NullMarked
package org.collsim.report.chart;

import org.jspecify.annotations.NullMarked;
