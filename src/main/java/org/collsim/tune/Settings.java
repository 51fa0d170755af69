package org.collsim.tune;

/**
 * How hard the tuner resists noise.
 *
 * @param price what a rule must gain to be written, as a sum of logarithms of speed-ups: 0.1 is about 10% in one cell,
 *     or 1% in each of ten
 * @param neighbourWeight what each neighbouring rank count counts for, beside 1 for the rank count itself
 */
public record Settings(double price, double neighbourWeight) {}
