package org.collsim.tune.calibrate;

/** Hears how far a long job has come. It may be called from any thread. */
@FunctionalInterface
public interface Phases {
    Phases SILENT = (phase, done, total) -> {};

    /** Each phase counts from 0 to its own total. */
    void update(String phase, long done, long total);
}
