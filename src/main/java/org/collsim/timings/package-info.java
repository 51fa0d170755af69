/** Benchmark results, read from OSU, IMB, ompi-collectives-tuning and CSV files. */
@NullMarked
package org.collsim.timings;

import org.jspecify.annotations.NullMarked;
