package org.collsim.tune;

/** Where the times of a rank count come from. */
public enum Basis {
 MEASURED("measured"), INTERPOLATED("interpolated"), EXTRAPOLATED("predicted by the calibrated model"), SIMULATED("predicted by simulation alone");
 private final String words;
 Basis(String words) { this.words = words; }
 @Override public String toString() { return words; }
}