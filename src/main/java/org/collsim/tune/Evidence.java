package org.collsim.tune;

import org.collsim.tune.timings.Cell;

/** A cell of measured or estimated times. All cells of one collective and rank count have the same basis. */
record Evidence(Cell cell, Basis basis) {}
